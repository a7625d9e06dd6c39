#include "host/subtraction/blocks/means.hpp"

#include <algorithm>

#include "host/subtraction/blocks/cursor.hpp"
#include "host/subtraction/blocks/regions.hpp"

namespace nimbit::blocks {
namespace {

float mean_of(const std::vector<Value>& values, std::span<const float> weights) {
  double sum = 0;
  for (const Value value : values) sum += static_cast<double>(weights[value]);
  return static_cast<float>(sum / static_cast<double>(values.size()));
}

class BlockMeans {
 public:
  BlockMeans(const Tree& tree, Regions& regions, std::span<const float> weights)
      : tree_(tree), regions_(regions), weights_(weights) {}

  float of(Id block, Id region) {
    const u64 key = key_of(block, region);
    const auto known = index_.find(mix(0, key), [&](Id id) { return means_[id].first == key; });
    return known ? means_[*known].second : find_new(block, region);
  }

 private:
  float find_new(Id block, Id region) {
    regions_.spend(index_.bytes() + means_.capacity() * sizeof(means_[0]));
    double mean = 0;
    if (tree_.block(block).height == 0) {
      mean = static_cast<double>(mean_of(regions_.values(region, block), weights_));
    } else {
      const auto [parts, lower_share] = regions_.halves(region);
      for (const std::size_t half : {0U, 1U}) {
        if (const auto part = parts[half]) {
          mean += (half == 0 ? lower_share : 1 - lower_share) *
                  static_cast<double>(of(tree_.block(block).halves[half], *part));
        }
      }
    }
    index_.add(mix(0, key_of(block, region)));
    return means_.emplace_back(key_of(block, region), static_cast<float>(mean)).second;
  }

  const Tree& tree_;
  Regions& regions_;
  std::span<const float> weights_;
  Index index_;
  std::vector<std::pair<u64, float>> means_;  // with their keys
};

// One side of the picture, for a run along an axis. The patch of a pixel is the interval around its
// middle that has the length `patch` and starts at a multiple of that. As it is no shorter than the
// pixel, every cell shows in some pixel.
class Side {
 public:
  Side(const Selection& cells, std::size_t run)
      : cells_(cells), run_(run), pixels_(cells.runs[run].count) {
    const LongPoint& step = cells.runs[run].step;
    axis = static_cast<std::size_t>(std::ranges::max_element(step) - step.begin());
    for (; pixels_.run > 1 && patch < pixels_.run * stride();) patch *= 2;
  }

  [[nodiscard]] const mpz_class& stride() const { return cells_.runs[run_].step[axis]; }

  // Sorts the patches into kinds, by their places in blocks of this length.
  void place_patches(const Cursor& cursor, const mpz_class& block_side) {
    const mpz_class& origin = cells_.origin[axis];
    const mpz_class& count = cells_.runs[run_].count;
    const auto indexes_below = [&](const mpz_class& coordinate) {
      return std::clamp<mpz_class>((coordinate - origin + stride() - 1) / stride(), 0, count);
    };
    std::map<std::pair<mpz_class, mpz_class>, std::size_t> numbers;
    for (u64 pixel = 0; pixel < pixels_.pixels; ++pixel) {
      const mpz_class middle = std::min<mpz_class>(pixels_.run * (2 * pixel + 1) / 2, count - 1);
      const mpz_class start = (origin + middle * stride()) / patch * patch;
      const mpz_class index = indexes_below(start);
      const mpz_class first = origin + index * stride();
      const auto [kind, is_new] = numbers.try_emplace(
          {first % block_side, indexes_below(start + patch) - index}, kinds.size());
      if (is_new) kinds.push_back(kind->first);
      patches.emplace_back(cursor.split(axis, first), kind->second);
    }
  }

  std::size_t axis = 0;
  mpz_class patch = 1;
  std::vector<std::pair<mpz_class, mpz_class>> kinds;       // the first coordinate, and the count
  std::vector<std::pair<Coordinate, std::size_t>> patches;  // by pixel: its start, and its kind

 private:
  const Selection& cells_;
  std::size_t run_;
  PixelRuns pixels_;
};

// Returns false if the regions would be too many.
bool average_blocks(const Tree& tree, const Selection& cells, std::span<const float> weights,
                    const Limits& limits, PixelMeans& picture) {
  constexpr u64 kLongPatch = 1 << 12;
  constexpr std::size_t kFewKinds = 64;
  constexpr std::size_t kMostMeans = 1 << 24;
  std::vector<Side> sides;
  sides.reserve(cells.runs.size());
  for (std::size_t run = 0; run < cells.runs.size(); ++run) sides.emplace_back(cells, run);
  // The cursor moves in long steps only in the outer loop. In a thin box, a longer patch than this
  // would only add regions.
  const std::size_t outer = sides.back().patch > sides.front().patch ? 1 : 0;
  const std::size_t inner = sides.size() - 1 - outer;
  while (outer != inner && sides[outer].patch > sides[inner].patch &&
         sides[outer].patch > kLongPatch * sides[outer].stride())
    sides[outer].patch /= 2;
  u32 height = 0;
  for (const Side& side : sides) {
    while (height < tree.height() && tree.side(height, side.axis) < side.patch) ++height;
  }

  Cursor cursor(tree);
  cursor.seek(cells.origin);
  for (Side& side : sides) side.place_patches(cursor, tree.side(height, side.axis));
  const std::size_t inner_kinds = outer == inner ? 1 : sides[inner].kinds.size();
  const std::size_t kinds = sides[outer].kinds.size() * inner_kinds;
  const auto blocks = static_cast<std::size_t>(std::ranges::count_if(
      tree.parts().blocks, [&](const Block& block) { return block.height <= height; }));
  if (kinds > kFewKinds && kinds * blocks > kMostMeans) return false;

  Regions regions(tree, cells, limits);
  Selection patch = cells;
  for (std::size_t axis = 0; axis < patch.origin.size(); ++axis)
    patch.origin[axis] %= tree.side(height, axis);
  std::vector<Id> region_of_kind;
  for (std::size_t kind = 0; kind < kinds; ++kind) {
    for (const std::size_t run : {inner, outer}) {
      std::tie(patch.origin[sides[run].axis], patch.runs[run].count) =
          sides[run].kinds[run == outer ? kind / inner_kinds : kind % inner_kinds];
    }
    region_of_kind.push_back(regions.number(height, patch));
  }

  BlockMeans means(tree, regions, weights);
  const std::array<u64, 2> apart{picture.height, 1};
  for (u64 i = 0; i < sides[outer].patches.size(); ++i) {
    const auto& [start, kind] = sides[outer].patches[i];
    cursor.seek(sides[outer].axis, start);
    if (outer == inner) picture.means[i] = means.of(cursor.block(height), region_of_kind[kind]);
    for (u64 j = 0; outer != inner && j < sides[inner].patches.size(); ++j) {
      const auto& [inner_start, inner_kind] = sides[inner].patches[j];
      cursor.seek(sides[inner].axis, inner_start);
      picture.means[i * apart[outer] + j * apart[inner]] =
          means.of(cursor.block(height), region_of_kind[kind * inner_kinds + inner_kind]);
    }
    limits.deadline.check();
  }
  return true;
}

// Where blocks do not help, neighbouring pixels form a tile, which shows a few cells that are read.
void average_tiles(const Tree& tree, const Selection& cells, std::span<const float> weights,
                   const Limits& limits, PixelMeans& picture) {
  const bool is_strip = cells.runs.size() == 1;
  const u64 most_cells = is_strip ? 4096 : 32;  // along each side of a tile
  const std::array<PixelRuns, 2> sides{PixelRuns(cells.runs[0].count),
                                       PixelRuns(is_strip ? 1 : cells.runs[1].count)};
  const auto tile_of = [&](const PixelRuns& side) -> u64 {
    return is_strip ? 1 : divide_up(side.pixels, 256);
  };
  const std::array<u64, 2> tile{tile_of(sides[0]), tile_of(sides[1])};
  for (u64 x = 0; x < picture.width; x += tile[0]) {
    for (u64 y = 0; y < picture.height; y += tile[1]) {
      Selection patch = cells;
      for (std::size_t run = 0; run < cells.runs.size(); ++run) {
        const mpz_class first = sides[run].run * (run == 0 ? x : y);
        patch.narrow(run, first,
                     std::min<mpz_class>(
                         {cells.runs[run].count - first, sides[run].run * tile[run], most_cells}));
      }
      const float mean = mean_of(read_values(tree, patch, 0, patch.cells().get_ui()), weights);
      for (u64 column = x; column < std::min(x + tile[0], picture.width); ++column) {
        std::fill_n(&picture.means[column * picture.height + y],
                    std::min(tile[1], picture.height - y), mean);
      }
      limits.deadline.check();
    }
  }
}

}  // namespace

PixelMeans average(const Tree& tree, const Selection& cells, std::span<const float> weights,
                   const Limits& limits) {
  PixelMeans picture(cells.counts());
  const auto is_along_an_axis = [](const Selection::Run& run) {
    return std::ranges::count(run.step, 0) + 1 == std::ssize(run.step) &&
           std::ranges::max(run.step) > 0;
  };
  if (!std::ranges::all_of(cells.runs, is_along_an_axis) ||
      !average_blocks(tree, cells, weights, limits, picture))
    average_tiles(tree, cells, weights, limits, picture);
  return picture;
}

}  // namespace nimbit::blocks
