#include "kernels/table/cpu/ray_wavefront.hpp"

#include <algorithm>

#include "kernels/table/block_totals.hpp"
#include "kernels/table/cpu/ray_slab.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::cpu {
namespace {

u64 marks_in_a_band(const Geometry& geometry) {
  return geometry.moves.empty() ? 0 : u64{1} << geometry.digits();
}

class CpuRayBands final : public RayBands {
 public:
  CpuRayBands(const Geometry& geometry, const RayPlan& plan)
      : RayBands(geometry, plan.band_rows),
        plan_(plan),
        layout_(geometry, plan.band_rows * plan.most_open, kGroupWords),
        pitch_(round_up(geometry.columns, 64) + 80),
        sets_(low_word(layout_.lines) * layout_.line_words),
        values_(layout_.value_rows * pitch_),
        marks_(plan.most_open * marks_in_a_band(geometry)) {
    if (geometry.before == nullptr) return;
    layout_.restore(
        [&](u64 first, std::span<const u64> words) { std::ranges::copy(words, &sets_[first]); });
    geometry.before->cells.for_each_block([&](const CellBlock& block) {
      for (u64 cell = block.first(); cell < block.end(); ++cell)
        values_of(cell / geometry.columns)[cell % geometry.columns] = block.value(cell);
    });
  }

  [[nodiscard]] u64 slab_levels() const override { return plan_.slab_columns; }
  [[nodiscard]] unsigned most_open() const override { return plan_.most_open; }

  [[nodiscard]] std::unique_ptr<BandFill> open(u64 index) override {
    u64* const marks = &marks_[index % plan_.most_open * marks_in_a_band(geometry_)];
    return std::make_unique<Fill>(*this, band(index), marks);
  }

 private:
  class Fill final : public RayBandFill {
   public:
    Fill(const CpuRayBands& bands, const Band& band, u64* marks)
        : RayBandFill(bands.geometry_, band),
          bands_(bands),
          marks_(marks),
          lines_(bands.layout_.shapes.size()) {
      const RayLines& layout = bands.layout_;
      const BandRows facts = layout.describe(band);
      moves_.reserve(facts.serves.size());  // rows_ holds spans into it
      auto ray = facts.rays.begin();
      auto serves = facts.serves.begin();
      for (u64 row = band.first_row; row < band.end_row; ++row) {
        const std::size_t at = rows_.size();
        for (std::size_t i = 0; i < lines_.size(); ++i) {
          const auto [first_line, phase, continues_from, fed_from] = *ray++;
          const RayShape& shape = layout.shapes[i];
          lines_[i].set.at(at) = (first_line + phase) * layout.line_words;
          lines_[i].begin.at(at) = first_line * layout.line_words;
          lines_[i].continues_from.at(at) = continues_from;
          lines_[i].fed.at(at) = {bands.values_of(minus_or_zero(row, shape.offset_rows)),
                                  shape.offset_columns, fed_from};
          plain_ = plain_ && shape.offset_rows == 0 && shape.offset_columns == 0;
        }
        const std::size_t first_move = moves_.size();
        for (const Geometry::Move& move : geometry_.moves) {
          if (*serves++ != 0)
            moves_.push_back({bands.values_of(row - move.rows), move.columns, move.columns});
        }
        rows_.push_back({bands.values_of(row), row * geometry_.columns,
                         facts.first_playable[rows_.size()],
                         std::span(moves_).subspan(first_move)});
      }
    }

    void advance(u64 end_column) override {
      fill_slab({bands_.layout_, rows_, lines_, bands_.sets_.data(), marks_,
                 plain_ && moves_.empty(), column_, end_column});
      for (u64 i = 0; i < rows_.size(); ++i) {
        pack_values(rows_[i].values + column_, end_column - column_, cells_,
                    cells_.first() + i * geometry_.columns + column_);
      }
      column_ = end_column;
    }

    Halo halo() override {
      const auto read = [sets = bands_.sets_.data()](u64 first, std::span<u64> out) {
        std::copy_n(sets + first, out.size(), out.begin());
      };
      return {{}, bands_.layout_.save(end_row_, read)};
    }

    CellBlock* cells_so_far() override { return geometry_.rows == 1 ? &cells_ : nullptr; }

    void assume(u64 end_column) override {
      const RayLines& layout = bands_.layout_;
      u32* const values = rows_[0].values;
      for (; column_ < end_column; ++column_) values[column_] = cells_.value(column_);
      layout.assume_row({values, column_}, bands_.sets_.data());
      for (std::size_t i = 0; i < lines_.size(); ++i)
        lines_[i].set[0] =
            lines_[i].begin[0] + column_ % layout.shapes[i].period * layout.line_words;
    }

   private:
    const CpuRayBands& bands_;
    u64* marks_;
    u64 column_ = 0;
    bool plain_ = true;
    std::vector<RaySlab::Row> rows_;
    std::vector<RaySlab::Lines> lines_;
    std::vector<RaySlab::Source> moves_;
  };

  [[nodiscard]] u32* values_of(u64 row) const {
    return &values_[row % layout_.value_rows * pitch_];
  }

  RayPlan plan_;
  RayLines layout_;
  u64 pitch_;
  ZeroedArray<u64> sets_;
  ZeroedArray<u32> values_;
  ZeroedArray<u64> marks_;
};

}  // namespace

RayPlan plan_rays(const Geometry& geometry, TableTiling tiling, unsigned threads) {
  RayPlan plan;
  plan.band_rows =
      tiling.band_rows != 0
          ? tiling.band_rows
          : std::clamp<u64>(tuning::kMostRayBandCells / geometry.columns, 1, tuning::kRayBandRows);
  plan.band_rows = std::min({plan.band_rows, geometry.rows, kMostSlabRows});
  plan.slab_columns = tiling.slab_levels != 0
                          ? tiling.slab_levels
                          : tuning::kRaySlabColumns * tuning::kRayBandRows / plan.band_rows;
  // A band follows the one before it at the distance of a slab or two.
  plan.most_open =
      static_cast<unsigned>(std::min({u64{threads}, divide_up(geometry.rows, plan.band_rows),
                                      divide_up(geometry.columns, plan.slab_columns)}));
  const auto band_cells = static_cast<double>(plan.band_rows * geometry.columns);
  plan.bytes = RayLines(geometry, plan.band_rows * plan.most_open, kGroupWords).bytes() +
               (plan.most_open + 1) * band_cells * geometry.digits() / 8;
  plan.mark_bytes = 8.0 * plan.most_open * static_cast<double>(marks_in_a_band(geometry));
  return plan;
}

std::unique_ptr<Wavefront> make_ray_wavefront(const Geometry& geometry, const RayPlan& plan) {
  return std::make_unique<CpuRayBands>(geometry, plan);
}

}  // namespace nimbit::cpu
