// Go on a 1 x n board, where Black always plays the leftmost legal point and White the rightmost.
#pragma once

#include <cstdint>

namespace nimbit::reference {

// The period of that play from the empty board, in moves, for n >= 2.
std::uint64_t go_period(std::uint64_t n);

}  // namespace nimbit::reference
