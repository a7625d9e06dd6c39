// A bitmap that also tells a bit's *rank*: how many set bits come before it. Data about the set
// bits can then lie in arrays without gaps.
#pragma once

#include <span>

#include "kernels/base/integers.hpp"
#include "kernels/numbers/cpu/buffer.hpp"

namespace nimbit::cpu {

class RankedBits {
 public:
  // Gives every bit the value. `spare` more bytes past the end may be written too.
  void reset(u32 size, bool value, u32 spare = 0);

  [[nodiscard]] u32 size() const { return size_; }
  [[nodiscard]] const u32* words() const { return words_.data(); }
  [[nodiscard]] u8* bytes() { return reinterpret_cast<u8*>(words_.data()); }

  [[nodiscard]] bool test(u32 bit) const { return (words_[bit / 32] >> bit % 32 & 1) != 0; }
  void set(u32 bit) { words_[bit / 32] |= 1U << bit % 32; }
  void clear(u32 bit) { words_[bit / 32] &= ~(1U << bit % 32); }

  // Lists the set bits in `buffer`, updates the ranks, and clears a vector's worth past the end.
  std::span<u32> list(Buffer<u32>& buffer);

  // As of the last list(), for a bit up to size().
  [[nodiscard]] u32 rank(u32 bit) const {
    return ranks_[bit / 32] + count_ones(words_[bit / 32] & ((1U << bit % 32) - 1));
  }

  // Sets out[rank(bits[i])] = values[i].
  void arrange(std::span<const u32> bits, const u64* values, u64* out) const;

 private:
  u32 size_ = 0;
  Buffer<u32> words_;
  Buffer<u32> ranks_;  // of each word's first bit
};

}  // namespace nimbit::cpu
