#include "kernels/cpu/ray_wavefront.hpp"

#include <algorithm>

#include "kernels/cpu/ray_run.hpp"

namespace nimbit::cpu {
namespace {

class Bands final : public RayBands {
 public:
  Bands(const Geometry& geometry, const RayPlan& plan)
      : RayBands(geometry, plan.band_rows),
        plan_(plan),
        layout_(geometry, plan.band_rows * plan.most_open, kGroupWords),
        pitch_(round_up(geometry.columns, 64) + 16),
        sets_(low_word(layout_.lines) * layout_.line_words),
        values_(layout_.value_rows * pitch_) {}

  [[nodiscard]] u64 slab_levels() const override { return plan_.slab_columns; }
  [[nodiscard]] unsigned most_open() const override { return plan_.most_open; }

  [[nodiscard]] std::unique_ptr<BandFill> open(u64 index) override {
    return std::make_unique<Fill>(*this, band(index));
  }

 private:
  class Fill final : public RayBandFill {
   public:
    Fill(const Bands& bands, const Band& band)
        : RayBandFill(bands.geometry(), band),
          bands_(bands),
          band_(band),
          rows_(bands.layout_.describe(band)) {}

    void advance(u64 end_column) override {
      const u64 columns = bands_.geometry().columns;
      // Whole words only, until the end: the rest of one may hold an earlier row's values.
      const u64 first_packed = column_ / 64 * 64;
      const u64 end_packed = end_column == columns ? columns : end_column / 64 * 64;
      for (u64 row = band_.first_row; row < band_.end_row; ++row) {
        fill_row(row, end_column);
        pack_values(bands_.values_of(row) + first_packed, end_packed - first_packed, cells(),
                    row * columns + first_packed);
      }
      column_ = end_column;
    }

   private:
    void fill_row(u64 row, u64 end_column) {
      const RayLines& layout = bands_.layout_;
      const std::vector<Geometry::Move>& moves = bands_.geometry().moves;
      const u64 i = row - band_.first_row;
      lines_.clear();
      for (const RayShape& shape : layout.shapes) {
        const RayInRow& ray = rows_.rays[i * layout.shapes.size() + lines_.size()];
        u64* begin = &bands_.sets_[ray.first_line * layout.line_words];
        lines_.push_back({begin + (ray.phase + column_) % shape.period * layout.line_words,
                          begin,
                          begin + shape.period * layout.line_words,
                          ray.continues_from,
                          {bands_.values_of(minus_or_zero(row, shape.offset_rows)),
                           shape.offset_columns, ray.fed_from}});
      }
      moves_.clear();
      for (std::size_t m = 0; m < moves.size(); ++m) {
        if (rows_.serves[i * moves.size() + m] == 0 || moves[m].columns >= end_column) continue;
        moves_.push_back(
            {bands_.values_of(row - moves[m].rows), moves[m].columns, moves[m].columns});
      }
      fill_run({layout, lines_, moves_, bands_.values_of(row), column_, end_column,
                rows_.first_playable[i]});
    }

    const Bands& bands_;
    Band band_;
    BandRows rows_;
    u64 column_ = 0;
    std::vector<RayRun::Line> lines_;
    std::vector<RayRun::Source> moves_;
  };

  [[nodiscard]] u32* values_of(u64 row) const {
    return &values_[row % layout_.value_rows * pitch_];
  }

  RayPlan plan_;
  RayLines layout_;
  u64 pitch_;
  ZeroedArray<u64> sets_;
  ZeroedArray<u32> values_;
};

}  // namespace

RayPlan plan_rays(const Geometry& geometry, TableTiling tiling, unsigned threads) {
  constexpr u64 kBandRows = 128;
  constexpr u64 kMostBandCells = 1 << 24;
  constexpr u64 kSlabColumns = 128;
  RayPlan plan;
  plan.band_rows = tiling.band_rows != 0
                       ? tiling.band_rows
                       : std::clamp<u64>(kMostBandCells / geometry.columns, 1, kBandRows);
  plan.band_rows = std::min(plan.band_rows, geometry.rows);
  plan.slab_columns =
      tiling.slab_levels != 0 ? tiling.slab_levels : kSlabColumns * kBandRows / plan.band_rows;
  // A band follows the one before it at the distance of a slab or two.
  plan.most_open =
      static_cast<unsigned>(std::min({u64{threads}, divide_up(geometry.rows, plan.band_rows),
                                      divide_up(geometry.columns, plan.slab_columns)}));
  const auto band_cells = static_cast<double>(plan.band_rows * geometry.columns);
  plan.bytes = RayLines(geometry, plan.band_rows * plan.most_open, kGroupWords).bytes() +
               (plan.most_open + 1) * band_cells * geometry.digits() / 8;
  return plan;
}

std::unique_ptr<Wavefront> make_ray_wavefront(const Geometry& geometry, const RayPlan& plan) {
  return std::make_unique<Bands>(geometry, plan);
}

}  // namespace nimbit::cpu
