// The result for one game of a census.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit {

// value(x + period) = value(x) for all x >= preperiod. A period of 0 means that none was found.
struct alignas(8) Cycle {
  u32 period;
  u32 preperiod;

  bool operator==(const Cycle&) const = default;
};

// The largest move for which a game's state fits one word. A jump to the next P-position may be one
// longer than that move, and has to stay a valid shift count.
template <class Word>
inline constexpr u32 kLargestInWord = 8 * sizeof(Word) - 2;

}  // namespace nimbit
