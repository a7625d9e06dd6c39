// What a file is claimed to hold, and what checking it has found.
#pragma once

#include "host/cells/stream.hpp"
#include "host/include/nimbit/check.hpp"

namespace nimbit {

struct Claim {
  std::string path;                  // as the user gave it; "-" is standard input
  std::string a_number{};            // if empty, the file has to say
  std::optional<TableMaker> game{};  // instead of a sequence
  bool grundy = false;               // the game's table holds Grundy values
  std::vector<u64> sizes{};          // of that table; if empty, the file has to show them
  bool packed = false;
  bool form_only = false;
  bool all = false;          // go on past the first difference
  bool partial = false;      // the file may start late
  u64 most_terms = kMaxU64;  // later terms of a sequence are not read
};

// Runs a computation that calls add_difference() where the file differs, and keeps its report.
void run_comparison(Verdict& verdict, const std::function<Report()>& compute);

// Ends that computation, unless the claim asks for all differences.
void add_difference(Verdict& verdict, const Claim& claim, Difference difference);

// The same, for a cell of a table. `place` is the file's name, with its line if it has lines.
void add_cell(Verdict& verdict, const Claim& claim, const std::string& place,
              const std::vector<u64>& sizes, u64 cell, Difference difference);

}  // namespace nimbit
