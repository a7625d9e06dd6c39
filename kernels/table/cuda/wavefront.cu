// Tables on the device: owns the bands' buffers, and plans the launches.
#include <algorithm>
#include <array>
#include <vector>

#include "kernels/table/cuda/band_kernels.cuh"
#include "kernels/table/engine.hpp"

namespace nimbit::cuda {
namespace {

constexpr u64 kMostBandWords = 1 << 26;
constexpr u64 kMostRingLevels = 1 << 30;
constexpr u64 kBlockBytes = 64 << 20;

BandView describe_table(const Geometry& geometry) {
  BandView view{};
  view.outer_axes = static_cast<u32>(geometry.sizes.size() - 2);
  u32 shift = 0;
  for (u32 axis = 0; axis < view.outer_axes; ++axis) {
    view.outer_sizes[axis] = geometry.sizes[view.outer_axes - 1 - axis];
    view.outer_shifts[axis] = shift;
    shift += highest_bit(view.outer_sizes[axis] - 1) + 1;
    if (shift >= 64)
      throw KernelError("the box has too many lines for the device", KernelError::kTooBig);
    view.guards |= u64{1} << shift++;
  }
  view.line_rows = static_cast<i64>(geometry.sizes[view.outer_axes]);
  view.line_words = divide_up(geometry.sizes[view.outer_axes], 32);
  view.columns = static_cast<i64>(geometry.columns);
  view.planes = geometry.planes();
  view.grundy = geometry.grundy;
  view.misere = geometry.misere;
  if (!geometry.misere) return view;
  view.playable = {
      .row = view.line_rows,
      .column = view.columns,
      .corner_levels = view.outer_axes == 0 ? geometry.halo_rows + geometry.depth : kMaxU64};
  for (const Geometry::Move& move : geometry.moves) {
    view.playable.row = lesser(view.playable.row, static_cast<i64>(move.rows));
    view.playable.column = lesser(view.playable.column, static_cast<i64>(move.columns));
  }
  return view;
}

WordMove describe_move(const BandView& view, const Geometry::Move& move) {
  const u64 along = move.delta[view.outer_axes];
  const u64 lines = move.rows / static_cast<u64>(view.line_rows);
  u64 outer = 0;
  for (u32 axis = 0; axis < view.outer_axes; ++axis) {
    outer |= move.delta[view.outer_axes - 1 - axis] << view.outer_shifts[axis];
  }
  return {.levels = static_cast<u32>(move.levels),
          .shift = static_cast<u32>(along % 32),
          .outer = outer,
          .words = static_cast<i64>(lines * view.line_words + along / 32),
          .line_rows = static_cast<i64>(along),
          .columns = static_cast<i64>(move.columns)};
}

// How a table is cut into bands for the device, and how large their buffers are.
class DeviceBands : public Wavefront {
 public:
  // Throws kTooBig if no band fits the device's free memory.
  DeviceBands(const Geometry& geometry, TableTiling tiling, bool keep_cells)
      : geometry_(geometry),
        keep_cells_(keep_cells),
        kernel_((tiling.compiled ? game_kernel : general_kernel)(geometry, tiling)),
        batch_levels_(kernel_.levels == 1 && keep_cells ? kWarp : kernel_.levels),
        view_(describe_table(geometry)),
        all_words_(geometry.rows / static_cast<u64>(view_.line_rows) * view_.line_words),
        first_word_(word_of(geometry.first_row())) {
    if (geometry.depth > kMostRingLevels)
      throw KernelError("a move is too long for the device", KernelError::kTooBig);
    view_.ring_levels = static_cast<u32>(geometry.depth + batch_levels_);
    for (const auto& move : geometry.moves) {
      word_moves_.push_back(describe_move(view_, move));
      // A checkpoint takes all of the halo's rows, which may span the padding at a line's end.
      view_.halo_words =
          std::max(view_.halo_words, word_moves_.back().words + (view_.outer_axes == 0 ? 1 : 2));
    }
    choose_band_words(tiling.band_rows);
  }

  [[nodiscard]] u64 band_count() const override {
    return divide_up(all_words_ - first_word_, band_words_);
  }

  [[nodiscard]] Band band(u64 index) const override {
    const u64 first = row_of(first_word_ + index * band_words_);
    const u64 end = row_of(std::min(first_word_ + (index + 1) * band_words_, all_words_));
    return {first, end, geometry_.levels_of(first, end)};
  }

 protected:
  [[nodiscard]] u32 bit_of(u64 row) const {
    return 1U << row % static_cast<u64>(view_.line_rows) % 32;
  }

  // A cell's word in the carry for the band at `next_row`. `level` counts from the carry's first.
  [[nodiscard]] u64 carry_index(u64 next_row, u64 row, u64 level, u32 plane) const {
    return (level * view_.planes + plane + 1) * static_cast<u64>(view_.halo_words) -
           (word_of(next_row) - word_of(row));
  }

  [[nodiscard]] u128 carry_words() const {
    if (band_count() == 1 && first_word_ == 0) return 0;
    return u128{geometry_.most_levels(most_band_rows())} * view_.planes *
           static_cast<u64>(view_.halo_words);
  }

  [[nodiscard]] u128 block_words() const {
    if (!keep_cells_) return 0;
    return u128{CellBlock::plane_words(most_band_rows() * geometry_.columns)} * 2 *
           geometry_.digits();
  }

  const Geometry& geometry_;
  bool keep_cells_;
  LevelKernel kernel_;
  u32 batch_levels_;  // the levels that are filled before their cells are taken out of the ring
  BandView view_;     // the parts that all bands share
  std::vector<WordMove> word_moves_;
  u64 all_words_;
  u64 first_word_;
  u64 band_words_ = 0;

 private:
  [[nodiscard]] u64 row_of(u64 word) const {
    return word / view_.line_words * static_cast<u64>(view_.line_rows) +
           word % view_.line_words * 32;
  }

  [[nodiscard]] u64 word_of(u64 row) const {
    const auto line_rows = static_cast<u64>(view_.line_rows);
    return row / line_rows * view_.line_words + row % line_rows / 32;
  }

  [[nodiscard]] u64 most_band_rows() const { return std::min(32 * band_words_, geometry_.rows); }

  [[nodiscard]] u128 bytes() const {
    const u128 ring = u128{view_.ring_levels} * view_.planes * band_words_;
    return (ring + kernel_.scratch_words(band_words_) + 2 * carry_words() + block_words()) *
           sizeof(u32);
  }

  // A level crosses only so many slices of the first axis, so in a much taller band most threads
  // would have no cell.
  [[nodiscard]] u64 useful_words() const {
    constexpr u64 kLeast = 32;
    const u64 slices = std::min(4 * geometry_.most_levels(1), geometry_.sizes[0]);
    return std::max(kLeast, view_.outer_axes == 0 ? divide_up(slices, 32)
                                                  : all_words_ / geometry_.sizes[0] * slices);
  }

  // Makes bands as large as fits, and never shorter than the halo, which one band must supply.
  void choose_band_words(u64 band_rows) {
    const u64 least = std::clamp<u64>(static_cast<u64>(view_.halo_words), 1, all_words_);
    u64 most = band_rows != 0 ? divide_up(band_rows, 32) : std::min(useful_words(), kMostBandWords);
    if (keep_cells_)
      most = std::min(most, kBlockBytes / 4 / geometry_.columns / geometry_.digits());
    band_words_ = std::clamp(most, least, all_words_);
    const u64 room = spare_device_memory();
    while (bytes() > room && band_words_ > least) band_words_ = std::max(band_words_ / 2, least);
    require_room(bytes(), room);
  }
};

class Bands final : public DeviceBands {
 public:
  Bands(const Geometry& geometry, TableTiling tiling, bool keep_cells)
      : DeviceBands(geometry, tiling, keep_cells) {
    for (auto& carry : carries_) carry = DeviceArray<u32>(static_cast<u64>(carry_words()));
    view_.moves = upload(stream_, word_moves_, moves_);
    view_.ring = ring_.all();
    view_.totals = totals_.all();
    view_.scratch = scratch_.all();
    if (geometry.before != nullptr) resume();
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
      // Launches leave out the rows that have not begun, and moves have to read zeros there.
      clear(stream_, view_.ring);
      clear(stream_, view_.outgoing.words);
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
        for (u64 level = batch.first; level < batch.end; level += bands_.kernel_.levels)
          launch_levels({level, std::min(batch.end, level + bands_.kernel_.levels)});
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
      const auto entries = download(stream_, view_.totals);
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

    Halo halo() override {
      const auto carry = download(stream_, view_.outgoing.words);
      return gather_halo(bands_.geometry_, band_.end_row, [&](u32 plane, u64 row, u64 level) {
        const u64 first = bands_.carry_index(band_.end_row, row, level - band_.levels.first, plane);
        const u64 pitch = view_.planes * static_cast<u64>(view_.halo_words);
        const u32 bit = bands_.bit_of(row);
        u64 bits = 0;
        for (u64 i = 0; i < lesser<u64>(64, band_.levels.end - level); ++i)
          bits |= u64{(carry[first + i * pitch] & bit) != 0} << i;
        return bits;
      });
    }

   private:
    void launch_levels(LevelRange levels) {
      const Geometry& geometry = bands_.geometry_;
      u64 first = 0;
      auto end = static_cast<u64>(view_.words);
      if (view_.outer_axes == 0) {
        // Only the rows in (level - columns, level] have a cell in a level.
        const u64 first_row = minus_or_zero(levels.first + 1, geometry.columns);
        first = minus_or_zero(first_row / 32, view_.first_word);
        end = std::min(end, divide_up(levels.end, 32) - view_.first_word);
      }
      const u64 count = levels.end - levels.first;
      const u64 unkept = bands_.keep_cells_ ? 0 : minus_or_zero(count, geometry.depth);
      bands_.kernel_.fill(stream_, view_,
                          {.first = levels.first,
                           .count = static_cast<u32>(count),
                           .first_slot = static_cast<u32>(levels.first % view_.ring_levels),
                           .keep_from = static_cast<u32>(unkept),
                           .first_word = static_cast<i64>(first)},
                          end - first);
    }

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

  // A band's incoming *carry* holds the last rows before it, which its moves reach. This builds the
  // carry of a resumed table's first band from the saved cells.
  void resume() {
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
  DeviceArray<u32> ring_{u64{view_.ring_levels} * view_.planes * band_words_};
  DeviceArray<u32> scratch_{kernel_.scratch_words(band_words_)};
  std::array<DeviceArray<u32>, 2> carries_;
  DeviceArray<u32> block_{static_cast<u64>(block_words())};
  DeviceArray<DeviceTotals> totals_{BandView::kTotalsEntries};
  DeviceArray<LevelCell> cells_{kMostCellsRead};
  DeviceArray<u32> values_{kMostCellsRead};
};

}  // namespace

u64 levels_in_a_launch(const Geometry& geometry) { return general_kernel(geometry, {}).levels; }

std::unique_ptr<Wavefront> make_wavefront(const Geometry& geometry, TableTiling tiling,
                                          bool keep_cells) {
  return std::make_unique<Bands>(geometry, tiling, keep_cells);
}

}  // namespace nimbit::cuda
