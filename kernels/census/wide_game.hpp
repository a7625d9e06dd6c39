// Finds the cycle of a game with moves of any length, 64 positions at a time. Plane v of the
// history marks the positions of Grundy value v; outcomes need only plane 0. The latest values that
// a move can reach decide all later ones, so the game cycles once they recur. The history begins
// with padding that is in no plane, so moves that leave the heap need no special case.
#pragma once

#include "kernels/census/engine.hpp"
#include "kernels/census/history.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit {

// The number of scratch words that a game needs for `budget` words of positions.
NIMBIT_HD inline u64 wide_game_words(Ranking ranking, bool grundy, u64 budget) {
  const u64 planes = grundy ? ranking.most_moves() : 1;
  return ranking.most_moves() + planes * (ranking.largest / 64 + 2 + budget);
}

template <u32 kStride>
class WideGame {
 public:
  NIMBIT_HD WideGame(Ranking ranking, u64 rank, bool grundy, bool misere, u64* scratch)
      : moves_(scratch) {
    ranking.for_each_move(rank, [this](u32 amount) {
      moves_[count_++ * kStride] = amount;
      if (amount >= 64) ++long_moves_;
    });
    // With K moves the largest value is K. It needs no plane, since no mex depends on it.
    history_ = {scratch + count_ * kStride, grundy ? count_ : 1};
    window_ = move(0) / 64 + 1;
    for (u32 index = 0; index < window_; ++index) {
      for (u32 plane = 0; plane < history_.planes; ++plane) history_.word(index, plane) = 0;
    }
    if (misere) give_terminal_positions_an_option();
  }

  // Gives up after `budget` words of positions.
  NIMBIT_HD Cycle solve(u32 budget) {
    u32 filled = 0;
    for (u32 goal = 3 * window_; filled < budget; goal *= 2) {
      for (; filled < lesser(goal, budget); ++filled) fill(window_ + filled);
      // Searching costs more than filling and most periods are short, so only the last looks far.
      const u32 reach = filled < budget ? 2 * window_ + filled / 8 : filled;
      const u32 end = window_ + filled;
      const u32 period = history_.recurrence(end, window_, reach);
      if (period != 0) return {period, history_.preperiod(window_, end * 64 - period, period)};
    }
    return {.period = 0, .preperiod = 0};
  }

 private:
  // The moves are stored in descending order.
  [[nodiscard]] NIMBIT_HD u32 move(u32 i) const { return static_cast<u32>(moves_[i * kStride]); }

  // Marks padding as value 0 where the largest move reaches it from a terminal position.
  NIMBIT_HD void give_terminal_positions_an_option() {
    const u32 first = window_ * 64 - move(0);
    const u32 end = first + move(count_ - 1);
    for (u32 index = 0; index * 64 < end; ++index) {
      history_.word(index, 0) =
          low_bits(end - index * 64) & ~low_bits(minus_or_zero(first, index * 64));
    }
  }

  NIMBIT_HD void fill(u32 index) {
    u64 open = kMaxU64;
    for (u32 plane = 0; plane < history_.planes; ++plane) {
      const u64 taken = open != 0 ? take(index, plane, open) : 0;
      history_.word(index, plane) = taken;
      open ^= taken;
    }
  }

  // Returns the positions of `open` that have no option in the plane, and so get its value.
  [[nodiscard]] NIMBIT_HD u64 take(u32 index, u32 plane, u64 open) const {
    for (u32 i = 0; i < long_moves_; ++i) open &= ~history_.bits(index * 64 - move(i), plane);
    if (long_moves_ == count_) return open;
    const u64 previous = history_.word(index - 1, plane);
    for (u32 i = long_moves_; i < count_; ++i) open &= ~(previous >> (64 - move(i)));
    // Positions that are closer than the least move do not depend on each other.
    const u64 span = low_bits(move(count_ - 1));
    u64 taken = 0;
    while (open != 0) {
      const u64 group = open & (open & (0 - open)) * span;
      taken |= group;
      open ^= group;
      for (u32 i = long_moves_; i < count_; ++i) open &= ~(group << move(i));
    }
    return taken;
  }

  u64* moves_;
  u32 count_ = 0;
  u32 long_moves_ = 0;  // the number of moves of 64 or more
  u32 window_ = 0;      // the words of padding, which cover the largest move
  History<u64, kStride> history_{};
};

}  // namespace nimbit
