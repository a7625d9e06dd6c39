// The P-positions of Wythoff's game, from its rules alone.
#pragma once

#include <cstdint>
#include <deque>
#include <utility>

namespace nimbit::reference {

// A position is P when no earlier P-position shares its row, its column or its diagonal, and the
// rules treat the two heaps alike. So a row that is the column of an earlier P-position has the
// mirror image of that one, and any other row has its P-position on the first free diagonal.
class WythoffRows {
 public:
  static constexpr double kBytesForARow = 8;

  // The y for which (x,y) is a P-position, for x = 0, 1, 2, ... in turn.
  std::uint64_t next() {
    const std::uint64_t x = row_++;
    if (!mirrored_.empty() && mirrored_.front().first == x) {
      const std::uint64_t y = mirrored_.front().second;
      mirrored_.pop_front();
      return y;
    }
    const std::uint64_t y = x + free_diagonal_++;
    if (y > x) mirrored_.emplace_back(y, x);
    return y;
  }

 private:
  std::uint64_t row_ = 0;
  std::uint64_t free_diagonal_ = 0;
  std::deque<std::pair<std::uint64_t, std::uint64_t>> mirrored_;  // in later rows
};

}  // namespace nimbit::reference
