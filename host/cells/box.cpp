#include "host/cells/box.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/base/errors.hpp"

namespace nimbit {

u64 count_cells(const std::vector<u64>& sizes) {
  u128 cells = 1;
  for (const u64 size : sizes) {
    cells *= size;
    if (cells > kMostCells) {
      throw Refusal(
          fmt::format("a box of {} is too big: the limit is 2^60 cells", fmt::join(sizes, "x")));
    }
  }
  return low_word(cells);
}

}  // namespace nimbit
