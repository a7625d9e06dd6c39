// Numbers the move sets of a census in the order of their masks, where move m is bit m - 1.
//
// Among sets of any size, a set's rank is its mask. Among those of K moves m1 < m2 < ..., it is
// C(m1 - 1, 1) + C(m2 - 1, 2) + ..., which counts the sets that come before it. Sets that are
// *listed* are ranked by their place in the list.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "kernels/base/window.hpp"

namespace nimbit {

// What a kernel needs to turn a rank into a set.
struct Ranking {
  u32 moves;             // the number of moves in each set; 0 for any number
  u32 largest;           // the largest move of any set
  const u64* binomials;  // C(n, k) at n * moves + k - 1, for n < largest

  // If true, `binomials` holds the sets themselves, each descending and padded with 0 to `moves`.
  bool listed = false;

  // Calls visit(move) for each move of the set with this rank, from the largest down.
  template <class Visit>
  NIMBIT_HD void for_each_move(u64 rank, Visit visit) const {
    if (listed) {
      const u64* set = binomials + rank * moves;
      for (u32 i = 0; i < moves && set[i] != 0; ++i) visit(static_cast<u32>(set[i]));
      return;
    }
    for (; moves == 0 && rank != 0; rank ^= u64{1} << highest_bit(rank)) {
      visit(highest_bit(rank) + 1);
    }
    u32 past = largest;
    for (u32 k = moves; k > 0; --k) {
      u32 n = 0;
      for (u32 range = past; range > 1; range -= range / 2) {
        n += binomials[(n + range / 2) * moves + k - 1] <= rank ? range / 2 : 0;
      }
      rank -= binomials[n * moves + k - 1];
      visit(n + 1);
      past = n;
    }
  }

  // The mask of the set with this rank, which must have no move above 64.
  [[nodiscard]] NIMBIT_HD u64 mask(u64 rank) const {
    if (moves == 0) return rank;
    u64 bits = 0;
    for_each_move(rank, [&bits](u32 move) { bits |= u64{1} << (move - 1); });
    return bits;
  }

  // The mask of the next set, given the rank and the mask of one. For K moves it is Gosper's hack.
  [[nodiscard]] u64 mask_after(u64 rank, u64 bits) const {
    if (moves == 0) return bits + 1;
    if (listed) return mask(rank + 1);
    const u64 carried = bits + (bits & (0 - bits));
    return carried | (bits ^ carried) >> 2 >> lowest_bit(bits);
  }

  [[nodiscard]] NIMBIT_HD u32 most_moves() const { return moves != 0 ? moves : largest; }
};

class MoveSets {
 public:
  // Covers the ranks up to `last`.
  MoveSets(u32 moves, u64 last);

  // Each list ascends, and none is empty.
  explicit MoveSets(std::span<const std::vector<u32>> lists);

  // The rank of the first set with a move above `largest`; kMaxU64 if that does not fit.
  static u64 rank_past(u32 moves, u32 largest);

  [[nodiscard]] Ranking ranking() const {
    return {moves_, largest_, binomials_.data(), listed_ > 0};
  }
  [[nodiscard]] Window listed() const { return {0, listed_}; }  // the ranks of a list
  [[nodiscard]] std::span<const u64> binomials() const { return binomials_; }

  [[nodiscard]] std::vector<u32> set(u64 rank) const;  // its moves, ascending
  [[nodiscard]] u32 largest_move(u64 rank) const { return set(rank).back(); }

  [[nodiscard]] std::string name(u64 rank) const;  // such as "2,5,7"

 private:
  u32 moves_;
  u32 largest_ = 0;
  u64 listed_ = 0;
  std::vector<u64> binomials_;
};

}  // namespace nimbit
