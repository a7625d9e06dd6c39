// Computes the outcomes or Grundy values of a lattice game by a memoised depth-first search. A rule
// with a negative entry can lead out of any box, so a box cannot be filled in order. Instead,
// linear programming bounds all that play can reach, and the search follows every move.
#pragma once

#include <functional>
#include <optional>

#include "host/base/deadline.hpp"
#include "host/games/lattice/game.hpp"
#include "host/run/journal.hpp"
#include "kernels/base/zeroed_array.hpp"

namespace nimbit::lattice {

// Bounds on the positions that play can reach from a box. A count above 2^62 becomes infinity.
struct Reach {
  Vec sizes;            // of a box that holds them all
  double cells = 0;     // an upper bound on their number
  bool sparse = false;  // they fill so little of that box that a hash table is smaller
  double bytes = 0;
  double seconds = 0;  // an estimate for all of `cells`, on the low side
};

// Play may start from any position that is at most `corner` along each axis.
Reach reach_from(const FiniteRules& game, const Vec& corner);

class Evaluator {
 public:
  // The caller must have checked that reach.bytes fit in memory.
  Evaluator(const FiniteRules& game, const Reach& reach);

  // x must be within reach. A defeated position has the cell 0, which among outcomes means N.
  u32 table_cell(const Vec& x, const Deadline& deadline = Deadline());
  Outcome outcome(const Vec& x, const Deadline& deadline);

  // The table cell, if it has been computed already. A defeated position has none.
  [[nodiscard]] std::optional<u32> known(const Vec& x) const;

  void for_each_known(const std::function<void(const Vec&)>& visit) const;
  [[nodiscard]] u64 count_known() const { return known_; }

  // Saves the positions that are known, or restores them into a new evaluator.
  void list(Archive& archive);

 private:
  // A position is stored as kUnknown, as kDefeated, or as kValues plus its table cell.
  enum Code : u32 { kUnknown, kDefeated, kValues };

  struct Slot {
    u64 cell;
    u64 code;
  };

  [[nodiscard]] std::size_t slot_of(u64 cell) const;
  [[nodiscard]] u32 load(u64 cell) const;
  void store(u64 cell, u32 code);
  [[nodiscard]] bool allows(const SparseRule& rule) const;
  std::optional<u32> settle(u64 cell);

  std::vector<SparseRule> rules_;
  std::vector<u64> offsets_;  // how many cells back each rule leads, modulo 2^64
  Vec sizes_;
  Play play_;
  bool wide_;        // a code takes two bytes
  u64 dense_words_;  // 0 if sparse
  ZeroedArray<u64> words_;
  u8* dense_;                // the bytes of words_
  std::vector<Slot> slots_;  // empty unless sparse
  u64 stored_ = 0;
  u64 known_ = 0;

  Vec here_;
  std::vector<u16> path_;  // the rules that led here
  std::vector<u64> seen_;  // for each Grundy value, the last scan that met it
  u64 scan_ = 0;
};

// A box of outcomes in C order.
struct Outcomes {
  Vec sizes;
  std::vector<Outcome> cells;
};

// Returns none if the table would take more than `most_bytes` of memory.
std::optional<Outcomes> fill_outcomes(const FiniteRules& game, const Vec& sizes, double most_bytes,
                                      const Deadline& deadline);

}  // namespace nimbit::lattice
