// The ray method (see ray_lines.hpp) on the device. Each row of a band has a thread, which runs one
// column behind the row before it, so the cells of a *step* are independent. A block takes many
// steps in a launch, and stays one launch behind the block before it. Outcomes are computed as
// Grundy values capped at 1.
#include <algorithm>

#include "kernels/base/window.hpp"
#include "kernels/device/compiler.cuh"
#include "kernels/table/engine.hpp"
#include "kernels/table/ray_lines.hpp"

namespace nimbit::cuda {
namespace {

constexpr u32 kLaunchSteps = 32;
constexpr u32 kBlockRows = 64;

// Neighbouring threads have neighbouring lines, so the sets lie word by word: first the word 0 of
// every set, and so on.
struct SpreadSet {
  u64* first_word;
  u64 lines;

  __device__ u64& operator[](u64 word) const { return first_word[word * lines]; }
};

struct RayView {
  SetLayout layout;
  u64 lines;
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

// What each thread of a block keeps during a launch. A ray's phase is that of the present column.
struct BlockRows {
  RayInRow rays[kMostRays][kBlockRows];
  u32 values[kLaunchSteps][kBlockRows];
};

__device__ SpreadSet set_of(const RayView& view, const BlockRows& block, u32 ray) {
  const RayInRow& in_row = block.rays[ray][threadIdx.x];
  return {.first_word = &view.sets[in_row.first_line + in_row.phase], .lines = view.lines};
}

__device__ void insert(const SetLayout& layout, SpreadSet set, u32 value) {
  u64& word = set[layout.first_group_word + value / 64];
  const u64 before = word;
  word |= u64{1} << value % 64;
  if (before == 0 || word == kMaxU64) layout.note_change(set, value / 64);
}

__device__ u64 mex(const RayView& view, const BlockRows& block, u64 i, u64 column) {
  const auto union_of = [&](u64 word) {
    u64 bits = 0;
    for (u32 r = 0; r < view.shapes.size(); ++r) bits |= set_of(view, block, r)[word];
    return bits;
  };
  u64 word = 0;
  for (u32 r = 0; view.layout.groups > 64 && r < view.shapes.size(); ++r)
    word = greater(word, set_of(view, block, r)[SetLayout::kFullSummaries]);
  for (;; ++word) {
    for (u64 candidates = ~union_of(SetLayout::kSummary + word); candidates != 0;
         candidates &= candidates - 1) {
      const u64 group = 64 * word + lowest_bit(candidates);
      u64 seen = union_of(view.layout.first_group_word + group);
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

__device__ u32 fill_cell(const RayView& view, BlockRows& block, u64 i, u64 column,
                         bool is_terminal) {
  for (u32 r = 0; r < view.shapes.size(); ++r) {
    if (column < block.rays[r][threadIdx.x].continues_from)
      view.layout.clear(set_of(view, block, r));
  }
  const u64 least = is_terminal ? 1 : mex(view, block, i, column);
  const auto value = static_cast<u32>(view.grundy ? least : lesser<u64>(least, 1));
  const u64 row = view.first_row + i;
  view.value(row, column) = value;
  for (u32 r = 0; r < view.shapes.size(); ++r) {
    const RayShape shape = view.shapes[r];
    RayInRow& ray = block.rays[r][threadIdx.x];
    if (column >= ray.fed_from) {
      insert(view.layout, set_of(view, block, r),
             shape.offset_rows + shape.offset_columns == 0
                 ? value
                 : view.value(row - shape.offset_rows, column - shape.offset_columns));
    }
    ray.phase = ray.phase + 1 == shape.period ? 0 : ray.phase + 1;
  }
  return value;
}

// Each row fills those of the columns that are due in this launch, and packs them into the planes.
__global__ void fill_steps(RayView view, Window columns, u64 launch, u64 first_block,
                           DeviceSpan<u32> planes, u32 digits) {
  auto& block = shared_memory<BlockRows>();
  const u64 i = (first_block + blockIdx.x) * kBlockRows + threadIdx.x;
  const u64 first_step = (launch - first_block - blockIdx.x) * kLaunchSteps;
  const u64 done = minus_or_zero(first_step, i);
  const u64 end = lesser(minus_or_zero(first_step + kLaunchSteps, i), columns.count);
  const u64 count = i < view.first_playable.size() ? minus_or_zero(end, done) : 0;
  const u64 first = columns.first + done;
  for (u32 r = 0; count > 0 && r < view.shapes.size(); ++r) {
    RayInRow& ray = block.rays[r][threadIdx.x] = view.rays[i * view.shapes.size() + r];
    ray.phase = (ray.phase + first) % view.shapes[r].period;
  }
  const u64 first_playable = count > 0 ? view.first_playable[i] : 0;
  for (u32 step = 0; step < kLaunchSteps; ++step) {
    if (const u64 k = first_step + step - i - done; k < count)
      block.values[k][threadIdx.x] =
          fill_cell(view, block, i, first + k, first + k < first_playable);
    __syncthreads();
  }
  const u64 cell = i * view.columns + first;
  for (u32 digit = 0; digit < digits; ++digit) {
    u32 bits = 0;
    for (u32 k = 0; k < count; ++k) bits |= (block.values[k][threadIdx.x] >> digit & 1) << k;
    const u64 placed = (view.grundy ? bits : bits ^ low_bits(count)) << cell % 32;
    if (placed == 0) continue;
    u32* words = &planes[planes.size() / digits * digit + cell / 32];
    atomicOr(words, static_cast<u32>(placed));
    atomicOr(words + 1, static_cast<u32>(placed >> 32));
  }
}

// `words` are those from `first` on, if the sets lay one after another.
__global__ void copy_sets(DeviceSpan<u64> sets, u64 line_words, u64 first, DeviceSpan<u64> words,
                          bool to_sets) {
  const u64 i = item_index();
  if (i >= words.size()) return;
  u64& word =
      sets[(first + i) % line_words * (sets.size() / line_words) + (first + i) / line_words];
  if (to_sets) {
    word = words[i];
  } else {
    words[i] = word;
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
    if (geometry.before != nullptr) resume();
  }

  [[nodiscard]] u64 slab_levels() const override { return 1 << 16; }
  [[nodiscard]] unsigned most_open() const override { return 1; }

  [[nodiscard]] std::unique_ptr<BandFill> open(u64 index) override {
    const Band rows = band(index);
    const BandRows facts = layout_.describe(rows);
    const RayView view{.layout = layout_,
                       .lines = low_word(layout_.lines),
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
      const Window columns{.first = column_, .count = end_column - column_};
      // The first row of a block begins this many steps after that of the block before.
      constexpr u64 kLag = kBlockRows + kLaunchSteps;
      const u64 blocks = divide_up(view_.first_playable.size(), kBlockRows);
      for (u64 index = 0;; ++index) {
        const u64 steps = index * kLaunchSteps;
        const u64 first = divide_up(minus_or_zero(steps + 2, columns.count + kBlockRows), kLag);
        if (first >= blocks) break;
        const u64 end = std::min(blocks, steps / kLag + 1);
        launch(stream_, {.blocks = minus_or_zero(end, first), .threads = kBlockRows},
               NIMBIT_KERNEL(fill_steps), view_, columns, index, first, planes_, cells_.digits());
      }
      column_ = end_column;
      stream_.wait();
      if (column_ == view_.columns)
        stream_.download(cells_.plane(0), planes_.data(), planes_.size() * sizeof(u32));
    }

    Halo halo() override {
      const auto read = [&bands = bands_](u64 first, std::span<u64> out) {
        const auto words = bands.copied_.room_for(out.size());
        bands.copy(first, words, false);
        download(bands.stream_, words, out.data());
      };
      return {{}, bands_.layout_.save(end_row_, read)};
    }

   private:
    DeviceRayBands& bands_;
    Stream& stream_;
    RayView view_;
    DeviceSpan<u32> planes_;
    u64 column_ = 0;
  };

  void copy(u64 first, DeviceSpan<u64> words, bool to_sets) {
    launch(stream_, each_of(words.size()), NIMBIT_KERNEL(copy_sets), sets_.all(),
           layout_.line_words, first, words, to_sets);
  }

  // The values go up in the order of RayView::value(), some diagonals at a time.
  void resume() {
    constexpr u64 kMostUploaded = 1 << 20;
    layout_.restore([&](u64 first, std::span<const u64> words) {
      copy(first, upload(stream_, words, copied_), true);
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
  DeviceArray<u64> copied_;  // a part of the sets, on its way to or from a checkpoint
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
