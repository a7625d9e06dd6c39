// The ray method (see ray_lines.hpp) on the device. Each row of a band has a thread, which runs one
// column behind the row before it, so the cells of a step are independent and take one launch.
// Outcomes are computed as Grundy values capped at 1.
#include <algorithm>

#include "kernels/device/compiler.cuh"
#include "kernels/table/engine.hpp"
#include "kernels/table/ray_lines.hpp"

namespace nimbit::cuda {
namespace {

struct RayView {
  SetLayout layout;
  DeviceSpan<u64> sets;
  DeviceSpan<u32> values;
  DeviceSpan<const RayShape> shapes;
  DeviceSpan<const Geometry::Move> moves;
  DeviceSpan<const RayInRow> rays;
  DeviceSpan<const u8> serves;
  DeviceSpan<const u64> first_playable;
  u64 first_row;
  u64 columns;
  u64 value_rows;
  bool grundy;

  // The cells of one step lie side by side, so that a warp's reads and writes of values coalesce.
  [[nodiscard]] __device__ u32& value(u64 row, u64 column) const {
    return values[(row + column) % columns * value_rows + row % value_rows];
  }
};

// The word at which each of a thread's sets begins.
struct SetStarts {
  u64 of[kMostRays][kItemThreads];  // NOLINT(*-avoid-c-arrays)
};

__device__ void insert(const SetLayout& layout, u64* set, u32 value) {
  u64& word = set[layout.first_group_word + value / 64];
  const u64 before = word;
  word |= u64{1} << value % 64;
  if (before == 0 || word == kMaxU64) layout.note_change(set, value / 64);
}

__device__ u64 union_of(const RayView& view, const SetStarts& starts, u64 word) {
  u64 bits = 0;
  for (u64 r = 0; r < view.shapes.size(); ++r) bits |= view.sets[starts.of[r][threadIdx.x] + word];
  return bits;
}

__device__ u64 mex(const RayView& view, const SetStarts& starts, u64 i, u64 column) {
  u64 word = 0;
  for (u64 r = 0; r < view.shapes.size(); ++r) {
    word = greater(word, view.sets[starts.of[r][threadIdx.x] + SetLayout::kFullSummaries]);
  }
  for (;; ++word) {
    for (u64 candidates = ~union_of(view, starts, SetLayout::kSummary + word); candidates != 0;
         candidates &= candidates - 1) {
      const u64 group = 64 * word + lowest_bit(candidates);
      u64 seen = union_of(view, starts, view.layout.first_group_word + group);
      for (u64 m = 0; m < view.moves.size() && seen != kMaxU64; ++m) {
        const Geometry::Move& move = view.moves[m];
        if (view.serves[i * view.moves.size() + m] == 0 || column < move.columns) continue;
        const u32 value = view.value(view.first_row + i - move.rows, column - move.columns);
        if (value / 64 == group) seen |= u64{1} << value % 64;
      }
      if (seen != kMaxU64) return 64 * group + lowest_bit(~seen);
    }
  }
}

// The rows of the band from `first` to `end` each fill the column that is due at this step.
__global__ void fill_step(RayView view, u64 step, u64 first, u64 end) {
  auto& starts = shared_memory<SetStarts>();
  const u64 i = first + item_index();
  if (i >= end) return;
  const u64 column = step - i;
  const RayInRow* rays = &view.rays[i * view.shapes.size()];
  for (u64 r = 0; r < view.shapes.size(); ++r) {
    const u64 line = rays[r].first_line + (rays[r].phase + column) % view.shapes[r].period;
    starts.of[r][threadIdx.x] = line * view.layout.line_words;
    if (column < rays[r].continues_from)
      view.layout.clear(&view.sets[line * view.layout.line_words]);
  }
  const u64 value = column < view.first_playable[i] ? 1 : mex(view, starts, i, column);
  view.value(view.first_row + i, column) =
      static_cast<u32>(view.grundy ? value : lesser<u64>(value, 1));
  for (u64 r = 0; r < view.shapes.size(); ++r) {
    if (column < rays[r].fed_from) continue;
    const RayShape shape = view.shapes[r];
    insert(view.layout, &view.sets[starts.of[r][threadIdx.x]],
           view.value(view.first_row + i - shape.offset_rows, column - shape.offset_columns));
  }
}

// A thread takes up to 32 cells of a row. Neighbouring threads take neighbouring rows.
__global__ void pack_values(RayView view, u64 first_column, u64 end_column, DeviceSpan<u32> planes,
                            u32 digits) {
  const u64 i = item_index() % view.first_playable.size();
  const u64 column = first_column + item_index() / view.first_playable.size() * 32;
  if (column >= end_column) return;
  const u64 count = lesser<u64>(32, end_column - column);
  const u64 cell = i * view.columns + column;
  for (u32 digit = 0; digit < digits; ++digit) {
    u64 bits = 0;
    for (u64 k = 0; k < count; ++k)
      bits |= u64{view.value(view.first_row + i, column + k) >> digit & 1} << k;
    if (!view.grundy) bits ^= low_bits(count);
    if (bits == 0) continue;
    u32* words = &planes[planes.size() / digits * digit + cell / 32];
    atomicOr(words, static_cast<u32>(bits << cell % 32));
    atomicOr(words + 1, static_cast<u32>(bits << cell % 32 >> 32));
  }
}

u64 plane_words(const Geometry& geometry, u64 rows) {
  return 2 * CellBlock::plane_words(rows * geometry.columns) * geometry.digits();
}

class DeviceRayBands final : public RayBands {
 public:
  DeviceRayBands(const Geometry& geometry, u64 band_rows)
      : RayBands(geometry, band_rows),
        layout_(geometry, band_rows, 1),
        sets_(low_word(layout_.lines) * layout_.line_words),
        values_(layout_.value_rows * geometry.columns),
        planes_(plane_words(geometry, band_rows)) {
    upload(stream_, geometry.moves, moves_);
    upload(stream_, layout_.shapes, shapes_);
    clear(stream_, sets_.all());
    if (geometry.before != nullptr) take_up();
  }

  [[nodiscard]] u64 slab_levels() const override { return 1 << 16; }
  [[nodiscard]] unsigned most_open() const override { return 1; }

  [[nodiscard]] std::unique_ptr<BandFill> open(u64 index) override {
    const Band rows = band(index);
    const BandRows facts = layout_.describe(rows);
    const RayView view{.layout = layout_,
                       .sets = sets_.all(),
                       .values = values_.all(),
                       .shapes = shapes_.all(),
                       .moves = moves_.all(),
                       .rays = upload(stream_, facts.rays, rays_),
                       .serves = upload(stream_, facts.serves, serves_),
                       .first_playable = upload(stream_, facts.first_playable, first_playable_),
                       .first_row = rows.first_row,
                       .columns = geometry_.columns,
                       .value_rows = layout_.value_rows,
                       .grundy = geometry_.grundy};
    return std::make_unique<Fill>(*this, rows, view);
  }

 private:
  class Fill final : public RayBandFill {
   public:
    Fill(DeviceRayBands& bands, const Band& band, const RayView& view)
        : RayBandFill(bands.geometry_, band),
          bands_(bands),
          stream_(bands.stream_),
          view_(view),
          planes_(
              bands.planes_.first(plane_words(bands.geometry_, band.end_row - band.first_row))) {
      clear(stream_, planes_);
    }

    void advance(u64 end_column) override {
      const u64 rows = view_.first_playable.size();
      for (u64 step = column_; step + 1 < end_column + rows; ++step) {
        const u64 first = minus_or_zero(step + 1, end_column);
        const u64 end = std::min(rows, step - column_ + 1);
        launch(stream_, each_of(end - first), NIMBIT_KERNEL(fill_step), view_, step, first, end);
      }
      launch(stream_, each_of(rows * divide_up(end_column - column_, 32)),
             NIMBIT_KERNEL(pack_values), view_, column_, end_column, planes_, cells_.digits());
      column_ = end_column;
      stream_.wait();
      if (column_ == view_.columns)
        stream_.download(cells_.plane(0), planes_.data(), planes_.size() * sizeof(u32));
    }

    Halo halo() override {
      const auto read = [&stream = stream_, sets = view_.sets](u64 first, std::span<u64> out) {
        download(stream, sets.part(first, out.size()), out.data());
      };
      return {{}, bands_.layout_.save(end_row_, read)};
    }

   private:
    const DeviceRayBands& bands_;
    Stream& stream_;
    RayView view_;
    DeviceSpan<u32> planes_;
    u64 column_ = 0;
  };

  // The values go up in the order of RayView::value(), some diagonals at a time.
  void take_up() {
    constexpr u64 kMostUploaded = 1 << 20;
    layout_.restore([&](u64 first, std::span<const u64> words) {
      upload(stream_, words, sets_.all().part(first, words.size()));
    });
    const CellBlock halo = geometry_.before->cells.block();
    const u64 columns = geometry_.columns;
    const u64 rows = layout_.value_rows;
    const u64 diagonals = kMostUploaded / rows + 1;
    for (u64 first = 0; halo.count() > 0 && first < columns; first += diagonals) {
      std::vector<u32> values(std::min(diagonals, columns - first) * rows);
      for (u64 row = halo.first() / columns; row < geometry_.first_row(); ++row) {
        for (u64 i = 0; i < values.size() / rows; ++i) {
          const u32 cell =
              halo.value(row * columns + (first + i + columns - row % columns) % columns);
          values[i * rows + row % rows] = geometry_.grundy ? cell : 1 - cell;
        }
      }
      upload(stream_, values, values_.all().part(first * rows, values.size()));
    }
  }

  RayLines layout_;
  Stream stream_;
  DeviceArray<u64> sets_;
  DeviceArray<u32> values_;
  DeviceArray<RayShape> shapes_;
  DeviceArray<Geometry::Move> moves_;
  DeviceArray<RayInRow> rays_;
  DeviceArray<u8> serves_;
  DeviceArray<u64> first_playable_;
  DeviceArray<u32> planes_;
};

}  // namespace

std::unique_ptr<Wavefront> make_ray_wavefront(const Geometry& geometry, TableTiling tiling) {
  constexpr u64 kMostBandBits = u64{1} << 32;
  const u64 usual =
      std::min(geometry.columns * 4, kMostBandBits / geometry.digits() / geometry.columns);
  u64 rows = std::clamp<u64>(tiling.band_rows != 0 ? tiling.band_rows : usual, 1, geometry.rows);
  const auto bytes = [&] {
    return RayLines(geometry, rows, 1).bytes() +
           4 * static_cast<double>(plane_words(geometry, rows)) +
           static_cast<double>(rows) *
               static_cast<double>(geometry.moves.size() + sizeof(RayInRow) * kMostRays);
  };
  const u64 room = spare_device_memory();
  while (rows > 1 && bytes() > static_cast<double>(room)) rows /= 2;
  require_room(static_cast<u128>(bytes()), room);
  return std::make_unique<DeviceRayBands>(geometry, rows);
}

}  // namespace nimbit::cuda
