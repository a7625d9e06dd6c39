// What a file is claimed to hold, and what checking it has found.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/cells/stream.hpp"
#include "host/run/options.hpp"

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

struct Difference {
  std::string at;  // an index, or a position such as "3,5"
  std::string found;
  std::string expected;
  std::optional<u64> line{};
  std::string text{};  // all of this, as one line
};

struct Verdict {
  enum class Kind : u8 { kRight, kWrong, kUndecided };

  Kind kind = Kind::kRight;
  std::string text;  // one line
  u64 checked = 0;   // values that agree
  std::vector<Difference> differences{};
  std::string sequence{};  // that the file was compared with
  std::vector<std::string> notes{};
  RunReport report{};

  // Runs a computation that calls add() for each difference from the file, and keeps its report.
  void compare(const std::function<RunReport()>& compute);

  // Ends that computation, unless the claim asks for all differences.
  void add(const Claim& claim, Difference difference);

  // The same, for a cell of a table. `place` is the file's name, with its line if it has lines.
  void add_cell(const Claim& claim, const std::string& place, const std::vector<u64>& sizes,
                u64 cell, Difference difference);
};

}  // namespace nimbit
