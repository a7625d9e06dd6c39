// Checks anyone's file: finds out what form it is in, and compares every value in it with nimbit's.
#pragma once

#include "host/cells/stream.hpp"
#include "host/include/nimbit/check.hpp"

namespace nimbit {

// What a file is claimed to hold.
struct Claim {
  std::string path;                  // as the user gave it; "-" is standard input
  std::string a_number{};            // if empty, the file has to say
  std::optional<TableMaker> game{};  // instead of a sequence
  bool grundy = false;               // the game's table holds Grundy values
  std::vector<u64> sizes{};          // of that table; if empty, the file has to show them
  bool packed = false;
  bool form_only = false;
  bool all = false;                           // go on past the first difference
  bool partial = false;                       // the file may start late
  u64 most_terms = kMaxU64;                   // later terms of a sequence are not read
  std::optional<TableMaker> grundy_values{};  // of the game, whatever the file is claimed to hold
};

// A form that cannot be read, or that does not suit the claim, is a Refusal that names it.
Verdict check_file(const Claim& claim, const RunOptions& options);

// Warns if the file's name says that it is a sequence of the catalogue, as b137605.txt does, and
// its first terms are not those of that sequence.
void warn_if_misnamed(const std::string& path, const Warn& warn);

}  // namespace nimbit
