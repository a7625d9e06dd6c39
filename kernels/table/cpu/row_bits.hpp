// Operations on whole rows of bits, on SIMD lanes.
#pragma once

#include <span>

#include "kernels/base/integers.hpp"

namespace nimbit::cpu {

// These clear or set in `row` the bits of `mask` shifted up by `shift`. Both also read mask[-1].
void clear_shifted(std::span<u64> row, const u64* mask, u64 shift);
void add_shifted(std::span<u64> row, const u64* mask, u64 shift);

// The first word from `first` on that is not 0, or `end`.
u64 next_nonzero(const u64* words, u64 first, u64 end);

}  // namespace nimbit::cpu
