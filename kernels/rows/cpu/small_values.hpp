// The quick way to evaluate a formula: in SIMD lanes of doubles, which are exact below 2^52.
#pragma once

#include <functional>
#include <span>

#include "kernels/rows/formula.hpp"

namespace nimbit::cpu {

// The values of an input, or null if they may be negative or pass 64 bits.
using NarrowInput = std::function<const u64*(u32 input)>;

// Returns false if a value is too large, an operation fails, or the formula has an operation that
// lanes lack. `stack` is scratch memory.
bool evaluate_small(const Formula& formula, const NarrowInput& narrow, std::vector<double>& stack,
                    std::span<i128> out);

}  // namespace nimbit::cpu
