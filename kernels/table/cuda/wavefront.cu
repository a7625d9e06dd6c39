// Tables on the device: owns the bands' buffers, and plans the launches.
#include <algorithm>
#include <array>

#include "kernels/table/cuda/device_bands.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {
namespace {

class Bands final : public DeviceBands {
 public:
  Bands(const Geometry& geometry, TableTiling tiling, bool keep_cells)
      : DeviceBands(geometry, tiling, keep_cells) {
    moves_ = DeviceArray<WordMove>(word_moves_.size());
    ring_ = DeviceArray<u32>(u64{view_.ring_levels} * view_.planes * band_words_);
    for (auto& carry : carries_) carry = DeviceArray<u32>(static_cast<u64>(carry_words()));
    block_ = DeviceArray<u32>(static_cast<u64>(block_words()));
    view_.moves = upload(stream_, word_moves_, moves_.all());
    view_.ring = ring_.all();
    view_.totals = totals_.all();
    if (geometry.before != nullptr) take_up();
  }

  // The host waits after each slab, which keeps progress reports exact and the launch queue short.
  [[nodiscard]] u64 slab_levels() const override { return u64{256} * batch_levels_; }
  [[nodiscard]] unsigned most_open() const override { return 1; }

  [[nodiscard]] std::unique_ptr<BandFill> open(u64 index) override {
    return std::make_unique<Fill>(*this, index);
  }

 private:
  class Fill final : public BandFill {
   public:
    Fill(Bands& bands, u64 index)
        : bands_(bands),
          stream_(bands.stream_),
          band_(bands.band(index)),
          view_(bands.view_),
          level_(band_.levels.first) {
      view_.first_word = bands.first_word_ + index * bands.band_words_;
      view_.words =
          static_cast<i64>(std::min(bands.band_words_, bands.all_words_ - view_.first_word));
      if (index > 0) {
        view_.incoming = {bands.carries_[(index - 1) % 2].all(), bands.band(index - 1).levels};
      }
      if (index + 1 < bands.band_count()) {
        view_.outgoing = {bands.carries_[index % 2].all(), band_.levels};
      }
      if (bands.tiles_.threads == 0) clear(stream_, view_.ring);
      clear(stream_, view_.totals);
      if (bands.keep_cells_) {
        const u32 digits = bands.geometry_.digits();
        const u64 plane_words = 2 * CellBlock::plane_words(cell_count());
        block_ = {band_.first_row, digits, plane_words, bands.block_.first(digits * plane_words)};
        clear(stream_, block_.words);
      }
    }

    void advance(u64 end_level) override {
      while (level_ < end_level) {
        const LevelRange batch{level_, std::min(end_level, level_ + bands_.batch_levels_)};
        if (bands_.tiles_.threads != 0) {
          fill_tiles(stream_, view_, bands_.tiles_, batch,
                     bands_.keep_cells_ ? 0 : minus_or_zero(batch.end, bands_.geometry_.depth));
        } else {
          for (u64 level = batch.first; level < batch.end; ++level)
            fill_level(stream_, view_, level);
        }
        if (bands_.keep_cells_) unskew_levels(stream_, view_, batch, block_);
        level_ = batch.end;
      }
      stream_.wait();
    }

    void skip_to(u64 level) override { level_ = level; }

    void read(std::span<const LevelCell> cells, u32* values) override {
      const auto found = bands_.values_.first(cells.size());
      read_cells(stream_, view_, upload(stream_, cells, bands_.cells_.all()), found);
      download(stream_, found, values);
    }

    TableTotals take_totals() override {
      std::array<DeviceTotals, BandView::kTotalsEntries> entries{};
      download(stream_, view_.totals, entries.data());
      clear(stream_, view_.totals);
      TableTotals totals;
      for (const DeviceTotals& entry : entries) totals += {entry.p_positions, entry.sum, entry.max};
      return totals;
    }

    CellBlock take_cells() override {
      CellBlock cells(band_.first_row * bands_.geometry_.columns, cell_count(), block_.digits);
      stream_.download(cells.plane(0), block_.words.data(), block_.words.size() * sizeof(u32));
      return cells;
    }

    std::optional<CellBlock> last_rows() override {
      std::vector<u32> carry(view_.outgoing.words.size());
      download(stream_, view_.outgoing.words, carry.data());
      return gather_halo(bands_.geometry_, band_.end_row, [&](u32 plane, u64 row, u64 level) {
        const u64 word = bands_.carry_index(band_.end_row, row, level - band_.levels.first, plane);
        return (carry[word] & bands_.bit_of(row)) != 0;
      });
    }

   private:
    [[nodiscard]] u64 cell_count() const {
      return (band_.end_row - band_.first_row) * bands_.geometry_.columns;
    }

    Bands& bands_;
    Stream& stream_;
    Band band_;
    BandView view_;
    BlockView block_{};
    u64 level_;
  };

  // Builds the incoming carry of a resumed table's first band from the saved cells.
  void take_up() {
    const u64 first_row = geometry_.first_row();
    const LevelRange levels = geometry_.halo_levels(first_row);
    std::vector<u32> carry(carries_[1].size());
    scatter_halo(geometry_, [&](u32 plane, u64 row, u64 level) {
      carry.at(carry_index(first_row, row, level - levels.first, plane)) |= bit_of(row);
    });
    view_.incoming = {upload(stream_, carry, carries_[1].all()), levels};
  }

  Stream stream_;
  DeviceArray<WordMove> moves_;
  DeviceArray<u32> ring_;
  std::array<DeviceArray<u32>, 2> carries_;
  DeviceArray<u32> block_;
  DeviceArray<DeviceTotals> totals_{BandView::kTotalsEntries};
  DeviceArray<LevelCell> cells_{kMostCellsRead};
  DeviceArray<u32> values_{kMostCellsRead};
};

}  // namespace

u64 levels_in_a_launch(const Geometry& geometry) {
  return std::max(plan_tiles(geometry, {}).levels, 1U);
}

std::unique_ptr<Wavefront> make_wavefront(const Geometry& geometry, TableTiling tiling,
                                          bool keep_cells) {
  return std::make_unique<Bands>(geometry, tiling, keep_cells);
}

}  // namespace nimbit::cuda
