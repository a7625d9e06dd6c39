// An octal game or Grundy's game, as the sparse-space method sees it. A value is *common* if an odd
// number of its bits lie in a mask, and otherwise *rare*. The value of a split is the XOR of the
// values of its two parts, so it is common exactly if one part is rare and the other is common.
#pragma once

#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit::cpu {

struct SplitGame {
  std::vector<u64> split_takes{};  // the numbers of beans that a move may take if it splits a heap
  std::vector<u64> plain_takes{};  // the same, for the moves that leave one heap
  bool unequal = false;            // the two parts of a split have to differ
  u32 mask = 0;                    // applies to key(); if it is 0, no value is common

  // Appends a parity bit to the value. If all splits take an even number of beans, or all an odd
  // one, this bit XORs under a split as a value's bits do. Some games are sparse only with that
  // bit.
  [[nodiscard]] u32 key(u64 heap, u32 value) const {
    return 2 * value + static_cast<u32>((heap + split_takes[0]) % 2);
  }

  [[nodiscard]] bool is_common(u64 heap, u32 value) const {
    return mask != 0 && __builtin_parity(key(heap, value) & mask) != 0;
  }

  // The end of the smaller parts of the splits that take `taken` beans from the heap.
  [[nodiscard]] u64 end_of_parts(u64 heap, u64 taken) const {
    return minus_or_zero(heap, taken + (unequal ? 1 : 0)) / 2 + 1;
  }
};

// Searches the splits of the heap whose smaller part is `first` or more, roughly in the order of
// that part. Returns the smaller part of a split with this value, or 0 if there is none.
u64 find_split(const SplitGame& game, const u16* values, u64 heap, u32 value, u64 first);

}  // namespace nimbit::cpu
