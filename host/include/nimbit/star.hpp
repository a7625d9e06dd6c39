// The star operator takes a subtraction game to the one whose moves are its P-positions, without
// the origin. It is iterated until the set of moves no longer changes: for all heaps, with a proof,
// or inside a box.
//
//   nimbit::prove_star({.rules = "2,5,7", .misere = true}).steps
//   nimbit::iterate(nimbit::Star{.rules = "4,9", .size = 72, .misere = true}).steps
#pragma once

#include "table.hpp"

namespace nimbit {

struct Star {
  std::string rules;  // of a subtraction game, as in Game
  Option size{};      // of the box; without it, the sets are proved for all heaps
  bool misere = false;
  bool limit = false;      // with `misere`: finds the limit without the steps to it
  Option steps{};          // takes this many, instead of going on until it settles
  bool all_steps = false;  // keeps every iterate, with the step as first axis
  bool packed = false;     // for write(): npy with eight cells to a byte
  Option window{};         // as in GameTable; the box then ends at its far corner
  Option budget{};         // seconds; unless given, 30 for a proof, and no limit for a box
};

namespace periodic {
struct Iteration;
}

// All of this holds for all heaps.
struct StarProof {
  struct Iterate {
    std::uint64_t preperiod;  // the least ones
    std::uint64_t period;
    std::string moves;  // as a game
  };

  bool proved = false;                   // the sets have settled, or the limit is known
  std::optional<std::uint64_t> steps{};  // where it settled, else how far it went; none for a limit
  std::optional<bool> reflexive{};       // as in Iterates, if the steps that were made show it
  std::vector<Iterate> iterates{};       // from step 0 to `steps`
  std::optional<std::string> limit{};    // the last set as a game, on one heap

  // For a limit, the least numbers for each axis: from the threshold on, whole slices repeat.
  std::vector<std::uint64_t> thresholds{};
  std::vector<std::uint64_t> periods{};

  std::string shortfall{};       // why it ends before the step that was asked for, if it does
  bool lists_all_moves = false;  // to_string() and to_json() then give the moves of each iterate
  Report report{};
  std::shared_ptr<const periodic::Iteration> sets{};  // for certificate_of()
};

// For a job without `size` and `window`: the iterates of one heap, or the limit of up to three. At
// the end of the budget it returns the iterates that are proved, and for a limit throws an Error of
// kind kUndecided.
NIMBIT_API StarProof prove_star(const Star& job, const Settings& settings = {});
NIMBIT_API std::string to_string(const StarProof& proof);
NIMBIT_API std::string to_json(const StarProof& proof);
NIMBIT_API std::string certificate_of(const StarProof& proof);

// With `size`, all of this holds inside the box only.
struct Iterates {
  std::optional<std::uint64_t> steps{};  // where it settled, else how far it went; none for a limit
  std::uint64_t moves = 0;               // of the last set in the window, up to 2^64 - 1
  bool settled_in_box = false;
  bool reflexive = false;  // the given game M has M** = M, or in misere play M* = M
  Table sets{};            // 1 for a move
  Report report{};
  std::optional<std::string> more_moves{};  // the number of moves in decimal, if it passes `moves`
};

// For a job with `size` or `window`. Settings::on_news is told of each iterate.
NIMBIT_API Iterates iterate(const Star& job, const Settings& settings = {});
NIMBIT_API std::string to_json(const Iterates& iterates);

// A file or a table's format gets the sets, and otherwise the rest of Iterates is written.
NIMBIT_API Report write(const Star& job, Destination& destination, const Settings& settings = {});

}  // namespace nimbit
