// Go on a 1 x n board, where Black always plays the leftmost legal point and White the rightmost.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace nimbit::reference {

struct Play {
  std::vector<std::string> boards;  // until one recurs with the same player to move
  std::uint64_t period;             // in moves
};

// From the empty board, for n >= 2. Black is X, White is O, and an empty point is a dot.
Play play_go(std::uint64_t n);

}  // namespace nimbit::reference
