#include "host/games/subtraction/blocks/means.hpp"

#include <algorithm>

#include "host/games/subtraction/blocks/cursor.hpp"
#include "host/games/subtraction/blocks/regions.hpp"

namespace nimbit::blocks {
namespace {

class BlockMeans {
 public:
  BlockMeans(const Tree& tree, const Selection& cells, std::span<const float> weights,
             const Deadline& deadline)
      : tree_(tree), regions_(tree, cells, deadline), weights_(weights) {}

  // The region of cells that lie in one block of this height.
  Id region_of(u32 height, Selection cells) {
    for (std::size_t axis = 0; axis < cells.origin.size(); ++axis)
      cells.origin[axis] %= tree_.side(height, axis);
    return regions_.number(height, cells);
  }

  double of(Id block, Id region) {
    const u64 key = key_of(block, region);
    const auto known = index_.find(mix(0, key), [&](Id id) { return means_[id].first == key; });
    return known ? means_[*known].second : find_new(block, region);
  }

 private:
  double find_new(Id block, Id region) {
    regions_.spend(index_.bytes() + means_.capacity() * sizeof(means_[0]));
    double mean = 0;
    if (tree_.block(block).height == 0) {
      const std::vector<Value> values = regions_.values(region, block);
      for (const Value value : values) mean += static_cast<double>(weights_[value]);
      mean /= static_cast<double>(values.size());
    } else {
      const auto [parts, lower_share] = regions_.halves(region);
      for (const std::size_t half : {0U, 1U}) {
        if (const auto part = parts[half])
          mean += (half == 0 ? lower_share : 1 - lower_share) *
                  of(tree_.block(block).halves[half], *part);
      }
    }
    index_.add(mix(0, key_of(block, region)));
    return means_.emplace_back(key_of(block, region), mean).second;
  }

  const Tree& tree_;
  Regions regions_;
  std::span<const float> weights_;
  Index index_;
  std::vector<std::pair<u64, double>> means_;  // with their keys
};

// How many cells from `coordinate` on, in steps of `step`, come before a multiple of `length` is
// crossed. The step must not be 0.
mpz_class cells_before_edge(const mpz_class& coordinate, const mpz_class& step,
                            const mpz_class& length) {
  const mpz_class offset = coordinate % length;
  return (step > 0 ? length - 1 - offset : offset) / abs(step) + 1;
}

// Consecutive indexes of a run.
struct Patch {
  mpz_class first;
  mpz_class count;
  double share;  // of the run's indexes
};

// One side of the picture, which shows one run of the selection. Its patches end where the
// coordinate on the axis of the run's longest step passes a multiple of `span`.
struct PictureSide {
  PictureSide(const Selection& cells, std::size_t run_number)
      : run(cells.runs[run_number]), pixels(run.count) {
    const auto is_shorter = [](const mpz_class& a, const mpz_class& b) { return abs(a) < abs(b); };
    axis =
        static_cast<std::size_t>(std::ranges::max_element(run.step, is_shorter) - run.step.begin());
    origin = cells.origin[axis];
    stride = abs(run.step[axis]);
    if (pixels.run > 1) widen_to(pixels.run * stride);
    mpz_class length = 0;
    for (const mpz_class& entry : run.step) length += abs(entry);
    // A power of 2 that divides the step also divides the side of a large block.
    mp_bitcnt_t twos = kMaxU64;
    for (const mpz_class& entry : run.step) twos = std::min(twos, mpz_scan1(entry.get_mpz_t(), 0));
    phases = std::min<mpz_class>(length >> twos, kMaxU32).get_d();
    if (std::ranges::count(run.step, 0) + 2 < std::ssize(run.step)) phases *= phases;
  }

  void widen_to(const mpz_class& length) {
    span = mpz_class(1) << mpz_sizeinbase(mpz_class(length - 1).get_mpz_t(), 2);
  }

  [[nodiscard]] double patch_count() const {
    return mpz_class(run.count * stride / std::max(span, stride) + 1).get_d();
  }

  // An estimate of how many regions the patches make in blocks with this side on `axis`.
  [[nodiscard]] double regions_in(const mpz_class& block_side) const {
    const double places =
        std::min(std::clamp<mpz_class>(block_side / span, 1, kMaxU32).get_d(), patch_count());
    return span == 1 ? places : places * phases;
  }

  [[nodiscard]] std::vector<Patch> patches() const {
    std::vector<Patch> all;
    for (mpz_class first = 0; first < run.count; first += all.back().count) {
      const mpz_class& step = run.step[axis];
      const mpz_class count = std::min<mpz_class>(
          cells_before_edge(origin + first * step, step, span), run.count - first);
      all.push_back({first, count, mpq_class(count, run.count).get_d()});
    }
    return all;
  }

  // For each pixel, the number of the patch at its middle.
  [[nodiscard]] std::vector<std::size_t> patches_shown(const std::vector<Patch>& all) const {
    std::vector<std::size_t> shown;
    for (std::size_t patch = 0; shown.size() < pixels.pixels; shown.push_back(patch)) {
      const mpz_class first = pixels.run * shown.size();
      const mpz_class middle = first + std::min<mpz_class>(pixels.run, run.count - first) / 2;
      while (patch + 1 < all.size() && all[patch + 1].first <= middle) ++patch;
    }
    return shown;
  }

  const Selection::Run& run;
  PixelRuns pixels;
  std::size_t axis = 0;
  mpz_class origin;    // on that axis
  mpz_class stride;    // the size of the step on that axis
  mpz_class span = 1;  // a power of 2
  double phases = 1;   // about how many ways the run has of entering a large block
};

// The height of the lowest blocks that are as long as a patch on each side.
u32 height_of_patches(const Tree& tree, std::span<const PictureSide> sides) {
  u32 height = 0;
  for (const PictureSide& side : sides) {
    while (height < tree.height() && tree.side(height, side.axis) < side.span) ++height;
  }
  return height;
}

// Whether the regions, and their pairs with blocks, are few enough to take about a second or to be
// a small multiple of the tree itself.
bool is_affordable(const Tree& tree, std::span<const PictureSide> sides) {
  constexpr double kMostRegions = 1 << 16;
  constexpr double kMostPairs = 1 << 22;
  constexpr double kFewRegionsAtAHeight = 64;
  std::vector<double> blocks(tree.height() + 1);
  for (const Block& block : tree.parts().blocks) ++blocks[block.height];
  double all_regions = 0;
  double pairs = 0;
  double most_at_a_height = 0;
  for (u32 height = height_of_patches(tree, sides) + 1; height-- > 0;) {
    double regions = 1;
    for (const PictureSide& side : sides) regions *= side.regions_in(tree.side(height, side.axis));
    all_regions += regions;
    pairs += regions * blocks[height];
    most_at_a_height = std::max(most_at_a_height, regions);
  }
  return most_at_a_height <= kFewRegionsAtAHeight ||
         (all_regions <= kMostRegions && pairs <= kMostPairs);
}

// A slanting run may leave a block within a patch, so a patch is taken in pieces.
void average_line(const Tree& tree, const Selection& cells, const PictureSide& side, u32 height,
                  BlockMeans& means, ExactMeans& found) {
  Cursor cursor(tree);
  const std::vector<Patch> patches = side.patches();
  std::vector<double> patch_means;
  for (const Patch& patch : patches) {
    double& mean = patch_means.emplace_back(0);
    for (mpz_class done = 0; done < patch.count;) {
      Selection piece = cells;
      piece.narrow(0, patch.first + done, patch.count - done);
      mpz_class& count = piece.runs[0].count;
      for (std::size_t axis = 0; axis < piece.origin.size(); ++axis) {
        if (const mpz_class& step = side.run.step[axis]; step != 0)
          count =
              std::min(count, cells_before_edge(piece.origin[axis], step, tree.side(height, axis)));
      }
      cursor.seek(piece.origin);
      mean += mpq_class(count, patch.count).get_d() *
              means.of(cursor.block(height), means.region_of(height, piece));
      done += count;
    }
    found.of_all_cells += patch.share * mean;
  }
  std::ranges::transform(side.patches_shown(patches), found.picture.means.begin(),
                         [&](std::size_t patch) { return static_cast<float>(patch_means[patch]); });
}

// The patches of a side that runs along an axis. Two patches are of one *kind* if they have the
// same place and length in their blocks.
struct PlacedPatches {
  PlacedPatches(const PictureSide& side, const Cursor& cursor, const mpz_class& block_side)
      : patches(side.patches()), shown(side.patches_shown(patches)) {
    std::map<std::pair<mpz_class, mpz_class>, std::size_t> numbers;
    for (const Patch& patch : patches) {
      const mpz_class start = side.origin + patch.first * side.stride;
      const auto [kind, is_new] =
          numbers.try_emplace({start % block_side, patch.count}, examples.size());
      if (is_new) examples.push_back(patch);
      starts.push_back(cursor.split(side.axis, start));
      kinds.push_back(kind->second);
    }
  }

  std::vector<Patch> patches;
  std::vector<std::size_t> shown;  // as PictureSide::patches_shown() gives it
  std::vector<Coordinate> starts;  // of each patch
  std::vector<std::size_t> kinds;  // of each patch
  std::vector<Patch> examples;     // one of each kind
};

// Both runs of a picture of two dimensions rise along an axis.
void average_plane(const Tree& tree, const Selection& cells, std::span<const PictureSide> sides,
                   u32 height, BlockMeans& means, const Deadline& deadline, ExactMeans& found) {
  Cursor cursor(tree);
  cursor.seek(cells.origin);
  const PlacedPatches across(sides[0], cursor, tree.side(height, sides[0].axis));
  const PlacedPatches up(sides[1], cursor, tree.side(height, sides[1].axis));
  std::vector<Id> regions;  // for each pair of kinds
  for (const Patch& x : across.examples) {
    for (const Patch& y : up.examples) {
      Selection patch = cells;
      patch.narrow(0, x.first, x.count);
      patch.narrow(1, y.first, y.count);
      regions.push_back(means.region_of(height, std::move(patch)));
    }
  }
  PixelMeans& picture = found.picture;
  std::vector<double> column(up.patches.size());
  for (u64 i = 0, x = 0; i < across.patches.size(); ++i) {
    cursor.seek(sides[0].axis, across.starts[i]);
    const Id* const regions_here = &regions[across.kinds[i] * up.examples.size()];
    double column_mean = 0;
    for (std::size_t j = 0; j < column.size(); ++j) {
      cursor.seek(sides[1].axis, up.starts[j]);
      column[j] = means.of(cursor.block(height), regions_here[up.kinds[j]]);
      column_mean += up.patches[j].share * column[j];
    }
    found.of_all_cells += across.patches[i].share * column_mean;
    for (; x < picture.width && across.shown[x] == i; ++x) {
      for (u64 y = 0; y < picture.height; ++y)
        picture.means[x * picture.height + y] = static_cast<float>(column[up.shown[y]]);
    }
    deadline.check();
  }
}

}  // namespace

std::optional<ExactMeans> exact_means(const Tree& tree, const Selection& cells,
                                      std::span<const float> weights, const Deadline& deadline) {
  NIMBIT_ASSERT(cells.runs.size() <= 2);
  constexpr double kFewestPatches = 128;
  std::vector<PictureSide> sides;
  sides.reserve(cells.runs.size());
  for (std::size_t run = 0; run < cells.runs.size(); ++run) sides.emplace_back(cells, run);
  // In a thin box, one block holds many patches of the short side, and each is a region of its own.
  // Wider patches there lose some sharpness, and keep the means exact.
  PictureSide& short_side = *std::ranges::min_element(sides, {}, &PictureSide::span);
  while (!is_affordable(tree, sides)) {
    if (short_side.patch_count() < 2 * kFewestPatches) return std::nullopt;
    short_side.widen_to(2 * std::max(short_side.span, short_side.stride));
  }
  const u32 height = height_of_patches(tree, sides);
  BlockMeans means(tree, cells, weights, deadline);
  ExactMeans found{PixelMeans(cells.counts())};
  if (sides.size() == 1) {
    average_line(tree, cells, sides[0], height, means, found);
  } else {
    average_plane(tree, cells, sides, height, means, deadline, found);
  }
  return found;
}

}  // namespace nimbit::blocks
