#include "kernels/table/cpu/wavefront.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "kernels/table/cpu/row_schedule.hpp"
#include "kernels/table/cpu/unskew.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::cpu {
namespace {

double real(u64 n) { return static_cast<double>(n); }

// A wide band spreads the cost of a level over more cells. But more of its rows are idle in its
// first and last levels, and its recent levels should stay in the L1 cache.
std::size_t choose_width(const Geometry& geometry, bool keep_cells, unsigned threads) {
  const u64 cached = tuning::kRingBytesInCache / geometry.depth / std::min(geometry.planes(), 6U);
  const u64 rows_in_slice = geometry.rows / geometry.sizes[0];
  const u64 slant = std::max<u64>(geometry.columns / 8, 1) * rows_in_slice / 8;
  u64 width = std::max(std::min(std::max<u64>(cached, 512), slant), 2 * geometry.halo_rows);
  if (threads > 1) width = std::min(width, std::max<u64>(geometry.rows / 8 / threads / 2, 128));
  // The *carry* is the last rows of a band, kept for the next band. It grows with the length of a
  // row. If it is too large, use one band, which needs none.
  const double carry =
      real(geometry.columns) * real(geometry.halo_rows + kShortHalo) * geometry.planes() / 8;
  if (carry > tuning::kMostCarryBytes && geometry.rows < geometry.columns / 64)
    width = geometry.rows;
  if (keep_cells) {
    width = std::min(
        width, static_cast<u64>(tuning::kBandCellBytes) / geometry.columns / geometry.digits());
  }
  width = std::clamp<u64>(width, 1, tuning::kWidestEighth);
  // Make the bands equal in size, so that the last is not mostly empty.
  return divide_up(geometry.rows, 8 * divide_up(geometry.rows, 8 * width));
}

// The carry's byte for the row `rows_back` before the next band. The cell is its bit level % 8.
u8& carry_byte(const BandLayout& layout, u32 plane, u64 rows_back, u64 level) {
  const u64 group = plane * layout.carry_groups + level / 8 % layout.carry_groups;
  return layout.carry[(group + 1) * layout.halo - rows_back];
}

// The carry's bits for that row in the 64 levels from `level` on.
u64 carried_bits(const BandLayout& layout, u32 plane, u64 rows_back, u64 level) {
  const u8* bytes = &carry_byte(layout, plane, rows_back, 0);
  u64 group = level / 8 % layout.carry_groups;
  u128 bits = 0;
  for (u32 shift = 0; shift <= 64; shift += 8) {
    bits |= u128{bytes[group * layout.halo]} << shift;
    if (++group == layout.carry_groups) group = 0;
  }
  return low_word(bits >> level % 8);
}

class Fill final : public BandFill {
 public:
  Fill(const Geometry& geometry, const WavefrontPlan& plan, const Band& band, BandLayout shared)
      : geometry_(geometry),
        band_(band),
        schedule_(geometry, band, plan.width),
        sources_(geometry.moves.size()),
        ring_(shared.planes * shared.depth * shared.pitch()),
        open_(plan.width),
        layout_(shared),
        level_(band.levels.first) {
    for (const auto& move : geometry.moves) {
      moves_.push_back({move.rows, move.levels, schedule_.serves(moves_.size())});
    }
    layout_.moves = moves_;
    layout_.sources = sources_.data();
    layout_.ring = ring_.data();
    layout_.alive = schedule_.alive();
    layout_.playable = schedule_.playable();
    layout_.open = open_.data();
    if (plan.keep_cells) unskewer_.emplace(geometry, band, plan.width);
  }

  void advance(u64 end_level) override {
    if (level_ >= end_level) return;
    fill_levels(layout_, {level_, end_level}, schedule_, unskewer_ ? &*unskewer_ : nullptr,
                totals_);
    level_ = end_level;
  }

  void read(std::span<const LevelCell> cells, u32* values) override {
    const u32 planes = layout_.used_planes->load();
    for (const LevelCell cell : cells) {
      const u64 row = cell.row - band_.first_row;
      const auto has = [&](u32 plane) {
        const u8* bytes = layout_.level_bytes(plane, cell.level % layout_.depth);
        return (bytes[row % layout_.width] >> (row / layout_.width) & 1) != 0;
      };
      u32 plane = 0;
      while (plane < planes && !has(plane)) ++plane;
      *values++ = layout_.grundy ? plane : 1 - plane;
    }
  }

  TableTotals take_totals() override { return std::exchange(totals_, {}); }

  CellBlock take_cells() override { return unskewer_.value().finish(); }

  Halo halo() override {
    return gather_halo(geometry_, band_.end_row, [this](u32 plane, u64 row, u64 level) {
      return carried_bits(layout_, plane, band_.end_row - row, level);
    });
  }

 private:
  const Geometry& geometry_;
  Band band_;
  RowSchedule schedule_;
  std::vector<BandMove> moves_;
  std::vector<const u8*> sources_;
  ZeroedArray<u8> ring_;
  ZeroedArray<u8> open_;
  BandLayout layout_;
  std::optional<Unskewer> unskewer_;
  u64 level_;
  TableTotals totals_;
};

class Bands final : public Wavefront {
 public:
  Bands(const Geometry& geometry, const WavefrontPlan& plan)
      : geometry_(geometry),
        plan_(plan),
        carry_(geometry.planes() * plan.carry_groups * plan.halo) {
    shared_.width = plan.width;
    shared_.halo = plan.halo;
    shared_.depth = geometry.depth;
    shared_.planes = geometry.planes();
    shared_.grundy = geometry.grundy;
    shared_.carry = carry_.data();
    shared_.carry_groups = plan.carry_groups;
    shared_.used_planes = &used_planes_;
    if (geometry.before == nullptr) return;
    shared_.carried = geometry.halo_levels(geometry.first_row());
    u32 used = 1;
    scatter_halo(geometry, [&](u32 plane, u64 row, u64 level) {
      carry_byte(shared_, plane, geometry.first_row() - row, level) |=
          static_cast<u8>(1U << level % 8);
      used = std::max(used, plane + 1);
    });
    used_planes_ = used;
  }

  [[nodiscard]] u64 band_count() const override {
    return divide_up(geometry_.rows - geometry_.first_row(), 8 * plan_.width);
  }

  // A band also runs through its halo rows' levels, to pass those rows from eighth to eighth.
  [[nodiscard]] Band band(u64 index) const override {
    const u64 first = geometry_.first_row() + index * 8 * plan_.width;
    const u64 end = std::min(first + 8 * plan_.width, geometry_.rows);
    return {first, end, geometry_.levels_of(minus_or_zero(first, geometry_.halo_rows), end)};
  }

  [[nodiscard]] u64 slab_levels() const override { return plan_.slab_levels; }
  [[nodiscard]] unsigned most_open() const override { return plan_.most_open; }

  [[nodiscard]] std::unique_ptr<BandFill> open(u64 index) override {
    BandLayout shared = shared_;
    if (index > 0) shared.carried = band(index - 1).levels;
    return std::make_unique<Fill>(geometry_, plan_, band(index), shared);
  }

 private:
  const Geometry& geometry_;
  WavefrontPlan plan_;
  ZeroedArray<u8> carry_;
  std::atomic<u32> used_planes_ = 1;
  BandLayout shared_{};
};

}  // namespace

WavefrontPlan plan_wavefront(const Geometry& geometry, TableTiling tiling, bool keep_cells,
                             unsigned threads) {
  WavefrontPlan plan;
  plan.keep_cells = keep_cells;
  plan.width = round_up(tiling.band_rows != 0 ? divide_up(tiling.band_rows, 8)
                                              : choose_width(geometry, keep_cells, threads),
                        kWidthGrain);
  plan.halo =
      geometry.halo_rows <= kShortHalo ? kShortHalo : round_up(geometry.halo_rows, kWidthGrain);
  const u64 band_rows = std::min(8 * plan.width, geometry.rows);
  const u64 bands = divide_up(geometry.rows, band_rows);

  // One block is being written while the open bands fill theirs.
  const double block =
      keep_cells ? real(band_rows) * real(geometry.columns) * geometry.digits() / 8 : 0;
  plan.most_open = static_cast<unsigned>(std::min<u64>(threads, bands));
  while (plan.most_open > 2 && block * (plan.most_open + 1) > tuning::kAllBandCellBytes)
    --plan.most_open;

  // With a single band, nothing reads the carry.
  plan.carry_groups =
      bands == 1 && geometry.before == nullptr
          ? 1
          : geometry.most_levels((plan.most_open + 1) * band_rows + geometry.halo_rows) / 8 + 2;
  plan.slab_levels = round_up(
      tiling.slab_levels != 0 ? tiling.slab_levels : std::max<u64>((1 << 19) / plan.width, 1),
      kLevelGrain);
  const u64 levels = geometry.most_levels(band_rows + geometry.halo_rows);
  if (tiling.slab_levels == 0) {
    plan.slab_levels = std::min(plan.slab_levels, round_up(levels / 8 / threads + 1, kLevelGrain));
  }

  const double moves = real(geometry.moves.size());
  const double ring = real(geometry.depth) * real(plan.width + plan.halo) * geometry.planes();
  plan.bytes =
      real(plan.carry_groups) * real(plan.halo) * geometry.planes() +
      plan.most_open *
          (ring + real(plan.width) * (moves + 512 + (keep_cells ? 2200 : 0) * geometry.digits())) +
      block * real(std::min<u64>(plan.most_open + 1, bands));
  const double level = 30 + 2 * moves + real(plan.width) * (moves + 2) / 40 + real(plan.halo) / 10 +
                       (keep_cells ? 30 + real(plan.width) / 2 : 0);
  plan.cycles = real(bands) * real(levels) * level + real(geometry.rows) * 15;
  return plan;
}

std::unique_ptr<Wavefront> make_wavefront(const Geometry& geometry, const WavefrontPlan& plan) {
  return std::make_unique<Bands>(geometry, plan);
}

}  // namespace nimbit::cpu
