// Estimates the means of a picture. Neighbouring pixels form a *tile*, which shows the mean of a
// few *clusters* of neighbouring cells at random places in it. A cluster evens out the game's short
// periods, and the random places make what is left of any period mere noise, whose size the
// differences between a tile's clusters show.
#include <algorithm>
#include <cmath>
#include <random>

#include "host/games/subtraction/blocks/cursor.hpp"
#include "host/games/subtraction/blocks/means.hpp"

namespace nimbit::blocks {
namespace {

struct SamplePlan {
  u64 tiles;         // along a side
  u64 clusters;      // in a tile
  u64 cluster_side;  // in cells
};

constexpr SamplePlan kLinePlan{.tiles = 128, .clusters = 256, .cluster_side = 128};
constexpr SamplePlan kPlanePlan{.tiles = 128, .clusters = 10, .cluster_side = 16};

// Reads small parts of one selection.
class ClusterReader {
 public:
  ClusterReader(const Tree& tree, const Selection& cells, std::span<const float> weights)
      : cursor_(tree), weights_(weights), steps_(cells.runs.size()) {
    for (std::size_t run = 0; run < steps_.size(); ++run) {
      for (std::size_t axis = 0; axis < cells.origin.size(); ++axis) {
        if (const mpz_class& step = cells.runs[run].step[axis]; step != 0)
          steps_[run].push_back({axis, cursor_.split(axis, step), cursor_.split(axis, -step)});
      }
    }
  }

  // The rows are read forwards and backwards in turn, so that each cell is one step from the last.
  double mean_of(const Selection& cluster) {
    const u64 columns = cluster.runs.back().count.get_ui();
    const u64 rows = cluster.cells().get_ui() / columns;
    cursor_.seek(cluster.origin);
    double sum = 0;
    for (u64 row = 0; row < rows; ++row) {
      if (row > 0) move(steps_.front(), &Step::forwards);
      for (u64 column = 0; column < columns; ++column) {
        if (column > 0) move(steps_.back(), row % 2 == 0 ? &Step::forwards : &Step::backwards);
        sum += static_cast<double>(weights_[cursor_.value()]);
      }
    }
    return sum / static_cast<double>(rows * columns);
  }

 private:
  struct Step {
    std::size_t axis;
    Coordinate forwards;
    Coordinate backwards;
  };

  void move(const std::vector<Step>& steps, Coordinate Step::*direction) {
    for (const Step& step : steps) cursor_.advance(step.axis, step.*direction);
  }

  Cursor cursor_;
  std::span<const float> weights_;
  std::vector<std::vector<Step>> steps_;  // for each run, on each axis along which it moves
};

// The tile is cut into clusters, and one of them is chosen, so every cell is as likely to be read.
Selection random_cluster(Selection tile, u64 side, std::mt19937_64& random) {
  for (std::size_t run = 0; run < tile.runs.size(); ++run) {
    const mpz_class count = tile.runs[run].count;
    const mpz_class first = random_below(count, random) / side * side;
    tile.narrow(run, first, std::min<mpz_class>(count - first, side));
  }
  return tile;
}

}  // namespace

PixelMeans sampled_means(const Tree& tree, const Selection& cells, std::span<const float> weights,
                         const Deadline& deadline) {
  PixelMeans picture(cells.counts());
  const SamplePlan plan = picture.is_line ? kLinePlan : kPlanePlan;
  const std::array tile_pixels{divide_up(picture.width, plan.tiles),
                               divide_up(picture.height, plan.tiles)};
  const auto clusters = static_cast<double>(plan.clusters);
  ClusterReader reader(tree, cells, weights);
  std::mt19937_64 random;
  double variances = 0;
  double tiles = 0;
  for (u64 x = 0; x < picture.width; x += tile_pixels[0]) {
    for (u64 y = 0; y < picture.height; y += tile_pixels[1], ++tiles) {
      Selection tile = cells;
      for (std::size_t run = 0; run < cells.runs.size(); ++run) {
        const mpz_class& count = cells.runs[run].count;
        const mpz_class in_pixel = PixelRuns(count).run;
        const mpz_class first = in_pixel * (run == 0 ? x : y);
        tile.narrow(run, first, std::min<mpz_class>(count - first, in_pixel * tile_pixels[run]));
      }
      double sum = 0;
      double squares = 0;
      for (u64 i = 0; i < plan.clusters; ++i) {
        const double mean = reader.mean_of(random_cluster(tile, plan.cluster_side, random));
        sum += mean;
        squares += mean * mean;
      }
      variances += std::max(squares - sum * sum / clusters, 0.0) / (clusters - 1) / clusters;
      for (u64 column = x; column < std::min(x + tile_pixels[0], picture.width); ++column) {
        std::fill_n(&picture.means[column * picture.height + y],
                    std::min(tile_pixels[1], picture.height - y),
                    static_cast<float>(sum / clusters));
      }
      deadline.check();
    }
  }
  picture.sampling_error = std::sqrt(variances / tiles);
  return picture;
}

}  // namespace nimbit::blocks
