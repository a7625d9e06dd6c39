// The star operator takes a subtraction game to the one whose moves are its P-positions, without
// the origin. It is iterated inside a box, until the set of moves no longer changes.
//
//   nimbit::iterate(nimbit::Star{.rules = "4,9", .size = 72, .misere = true}).steps
#pragma once

#include "table.hpp"

namespace nimbit {

struct Star {
  std::string rules;  // of a subtraction game, as in Game
  Option size;
  bool misere = false;
  bool limit = false;      // with `misere`: builds the limit in one pass
  Option steps{};          // takes this many, instead of going on until it settles
  bool all_steps = false;  // keeps every iterate, with the step as first axis
  bool packed = false;     // for write(): npy with eight cells to a byte
};

// All of this holds inside the box only.
struct Iterates {
  std::optional<std::uint64_t> steps{};  // where it settled, else how far it went; none for a limit
  std::uint64_t moves = 0;               // in the last set
  bool settled_in_box = false;
  bool reflexive = false;  // the given game M has M** = M, or in misere play M* = M
  Table sets{};            // 1 for a move
  Report report{};
};

// Settings::on_news is told the size of each iterate.
NIMBIT_API Iterates iterate(const Star& job, const Settings& settings = {});
NIMBIT_API std::string to_json(const Iterates& iterates);

// A file or a table's format gets the sets, and otherwise the rest of Iterates is written.
NIMBIT_API Report write(const Star& job, Destination& destination, const Settings& settings = {});

}  // namespace nimbit
