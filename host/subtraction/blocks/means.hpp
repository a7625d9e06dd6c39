// The mean value in each pixel of a picture that has too many cells to read. A pixel shows a patch
// of cells that lies in one block, so the mean is found only once for each block and region.
#pragma once

#include <span>

#include "host/cells/picture.hpp"
#include "host/cells/selection.hpp"
#include "host/subtraction/blocks/tree.hpp"

namespace nimbit::blocks {

// The selection has one run or two. A cell with the value v counts as weights[v].
PixelMeans average(const Tree& tree, const Selection& cells, std::span<const float> weights,
                   const Limits& limits);

}  // namespace nimbit::blocks
