// Finds the P-positions of an eventually periodic move set of one heap, 64 heaps at a time. Each
// P-position *strikes* the heaps that have a move to it. The moves below the preperiod are the
// set's *head*, and the others its *tail*. What the tail strikes repeats with its period, so only
// one period is struck, and is then carried on. And it is struck only by the first P-position of
// each residue class, since a later one would add nothing.
#pragma once

#include <utility>

#include "host/games/periodicity/table.hpp"
#include "kernels/table/cell_block.hpp"

namespace nimbit::periodic {

// The bits of a word's heaps from `first` on.
inline u64 heaps_from(u64 first, u64 word) { return ~low_bits(minus_or_zero(first, 64 * word)); }

// The moves as bits, for any number of sieves.
struct MoveBits {
  explicit MoveBits(const Table& moves)
      : preperiod(moves.threshold()),
        period(moves.period()),
        stride(round_up(64, period)),
        head(preperiod / 64 + 3),
        tail(stride / 64 + 3) {
    for (u64 move = 0; move < preperiod + stride; ++move) {
      const bool in_head = move < preperiod;
      const u64 place = 64 + (in_head ? move : move - preperiod);
      (in_head ? head : tail)[place / 64] |= moves.at(move) << place % 64;
    }
  }

  u64 preperiod;
  u64 period;
  u64 stride;  // a multiple of the period that is at least a word long

  // Both begin and end with a word of zeros. The tail has the `stride` moves from the preperiod on.
  std::vector<u64> head;
  std::vector<u64> tail;
};

class HeapSieve {
 public:
  explicit HeapSieve(const MoveBits& moves)
      : moves_(moves), word_(divide_up(moves.stride, 64)), has_struck_(moves.period) {}

  // `open` has a bit for each of the next 64 heaps that may be a P-position. This returns the bits
  // of the open heaps that have no move to a heap that it has returned.
  u64 next(u64 open, const Deadline& deadline) {
    const std::size_t reach = word_ + moves_.head.size() + moves_.tail.size();
    if (reach > by_head_.size()) {
      by_head_.resize(2 * reach);
      by_tail_.resize(2 * reach);
    }
    by_tail_[word_] |= bits_at(by_tail_.data(), 64 * word_ - moves_.stride);
    u64 found = 0;
    std::size_t words_struck = 0;
    for (; (open &= ~(by_head_[word_] | by_tail_[word_])) != 0; open &= open - 1) {
      const u64 place = 64 * word_ + lowest_bit(open);
      found |= u64{1} << place % 64;
      words_struck += strike(moves_.head, place, by_head_);
      if (std::exchange(has_struck_[place % moves_.period], 1) == 0)
        words_struck += strike(moves_.tail, place + moves_.preperiod, by_tail_);
    }
    covered_ = by_tail_[word_++] == kMaxU64 ? covered_ + 64 : 0;
    deadline.spend(8 + words_struck / 2);
    return found;
  }

  // Whether it is known that the tail strikes all later heaps.
  [[nodiscard]] bool is_exhausted() const { return covered_ >= moves_.stride; }

 private:
  // Returns the number of words that it has changed.
  static std::size_t strike(const std::vector<u64>& moves, u64 place, std::vector<u64>& struck) {
    const u64* const from = moves.data();
    u64* const to = &struck[place / 64];
    const std::size_t count = moves.size() - 1;
    const u64 shift = place % 64;
    for (std::size_t i = 0; i < count; ++i)
      to[i] |= from[i + 1] << shift | from[i] >> 1 >> (63 - shift);
    return count;
  }

  const MoveBits& moves_;
  u64 word_;  // the next one. The first heap comes after a stride of bits that are 0
  std::vector<u64> by_head_;
  std::vector<u64> by_tail_;
  std::vector<u8> has_struck_;  // for each residue class: whether one of its heaps struck the tail
  u64 covered_ = 0;             // the tail strikes this many of the latest heaps, all in a row
};

}  // namespace nimbit::periodic
