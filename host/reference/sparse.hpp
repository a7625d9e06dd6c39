// Checks one row of a game of two heaps in which any number may be taken from the second heap. No
// row of such a game has a Grundy value twice, so a table is the column of each value in each row.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace nimbit::reference {

struct SparseGame {
  // The moves (x,y) + k (dx,dy), for 0 <= k < count. Here x is at least 1.
  struct Moves {
    std::uint64_t x;
    std::uint64_t y;
    std::uint64_t dx;
    std::uint64_t dy;
    std::uint64_t count;
  };

  std::vector<Moves> moves;  // if dx is 0, dy is 1
  bool misere;
  std::uint64_t values;  // the table has the values below this one

  // The first column below `end` in which this row has the value, or else `end`. The table holds
  // the columns of all earlier rows, and of the smaller values in this row.
  [[nodiscard]] std::uint64_t column_of(std::uint64_t value, std::uint64_t row, std::uint64_t end,
                                        std::span<const std::uint32_t> table) const {
    // A cell is closed if it has a move to the value, or a smaller value. The last is a spare.
    std::vector<char> closed(end + 1);
    const auto cell = [&](std::uint64_t column) { return closed.data() + std::min(column, end); };
    bool first_is_terminal = true;
    for (const auto [x, y, dx, dy, count] : moves) {
      if (x > row) continue;
      first_is_terminal = first_is_terminal && y > 0;
      const auto reached_by = [&, x = x, y = y, dx = dx, dy = dy](std::uint64_t k) {
        return table[(row - x - k * dx) * values + value] + y + k * dy;
      };
      if (dx == 0) std::fill(cell(reached_by(0)), cell(reached_by(count)), 1);
      const std::uint64_t legal = dx == 0 ? 0 : std::min(count, (row - x) / dx + 1);
      for (std::uint64_t k = 0; k < legal; ++k) *cell(reached_by(k)) = 1;
    }
    for (const std::uint32_t column : table.subspan(row * values, value)) *cell(column) = 1;
    if (misere && value == 0 && first_is_terminal) *cell(0) = 1;
    return static_cast<std::uint64_t>(std::find(cell(0), cell(end), 0) - cell(0));
  }
};

}  // namespace nimbit::reference
