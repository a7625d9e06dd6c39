// The mean value in each pixel of a picture that has too many cells to read.
//
// Each side of the picture is cut into *patches*, which end where blocks end and are one to two
// pixels wide. A patch's exact mean is found only once for each block and region (regions.hpp), and
// a pixel shows the patch at its middle. Where a long step makes the regions too many, the means
// are estimated from cells at scattered places instead. A grid of samples would not do, since it
// beats against the game's periods and draws stripes that the game does not have.
#pragma once

#include <span>

#include "host/cells/picture.hpp"
#include "host/cells/selection.hpp"
#include "host/games/subtraction/blocks/tree.hpp"

namespace nimbit::blocks {

struct ExactMeans {
  PixelMeans picture;
  double of_all_cells = 0;  // the mean of the patches' means, weighted by their sizes
};

// For both functions the selection has one run or two, and a cell with the value v counts as
// weights[v]. The first returns none if the regions would be too many.
std::optional<ExactMeans> exact_means(const Tree& tree, const Selection& cells,
                                      std::span<const float> weights, const Deadline& deadline);

// The places are the same in every run, so the picture is too.
PixelMeans sampled_means(const Tree& tree, const Selection& cells, std::span<const float> weights,
                         const Deadline& deadline);

}  // namespace nimbit::blocks
