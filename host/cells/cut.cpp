#include "host/cells/cut.hpp"

#include <algorithm>

#include "host/base/machine.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

// Appends each `stride`-th cell of the block along each axis, from `corner` to the end of the box.
void copy_grid(const CellBlock& block, const std::vector<u64>& box, const Point& corner, u64 stride,
               BlockBuilder& builder) {
  const u64 columns = box.back();
  for (u64 row_start = block.first() - block.first() % columns; row_start < block.end();
       row_start += columns) {
    const Point start = position_of(row_start, box);
    const auto is_kept = [&](u64 at, u64 first) {
      return at >= first && (at - first) % stride == 0;
    };
    if (!std::equal(start.data(), &start[box.size() - 1], corner.data(), is_kept)) continue;
    const u64 origin = row_start + corner[box.size() - 1];
    const u64 first = origin + round_up(minus_or_zero(block.first(), origin), stride);
    const u64 end = std::min(block.end(), row_start + columns);
    if (stride == 1) builder.append(block, first, minus_or_zero(end, first));
    for (u64 cell = first; stride > 1 && cell < end; cell += stride) builder.append(block, cell, 1);
  }
}

CellStream cut_line(const Selection& line, const TableShape& shape, const CellStream& table) {
  const u64 length = shape.cells();
  const u64 start = cell_of(short_point(line.origin), table.shape.sizes);
  const u64 end = cell_of(short_point(line.position(length - 1)), table.shape.sizes);
  // A line that runs against C order gets its first cell last, so all its cells are buffered.
  const u64 waiting = end < start ? length : 0;
  require_memory(static_cast<double>(waiting) * shape.digits() / 8, "a line with a falling step",
                 "let it rise");
  const auto run = [=](const BlockSink& sink) {
    const u64 lowest = std::min(start, end);
    const u64 stride = length == 1 ? 1 : (std::max(start, end) - lowest) / (length - 1);
    BlockBuilder builder(shape, sink, table.journal);
    CellBlock reversed(0, waiting, shape.digits());
    u64 k = 0;
    const SavedState kept(table.journal, "line", [&](Archive& archive) {
      archive(k);
      archive.words(reversed.words());
    });
    Report report = table.run([&](const CellBlock& block) {
      for (; k < length && lowest + k * stride < block.end(); ++k) {
        if (waiting == 0) {
          builder.append(block, lowest + k * stride, 1);
        } else {
          reversed.set(length - 1 - k, block.value(lowest + k * stride));
        }
      }
    });
    builder.append(reversed, 0, waiting);
    return report;
  };
  return {shape, run, table.journal};
}

// Transposes a matrix of bits, by swapping ever smaller squares.
void transpose(std::array<u64, 64>& rows) {
  for (u64 side = 32, mask = low_bits(32); side > 0; side /= 2, mask ^= mask << side) {
    for (u64 first = 0; first < 64; first += 2 * side) {
      for (u64 i = first; i < first + side; ++i) {
        const u64 changes = (rows[i] >> side ^ rows[i + side]) & mask;
        rows[i] ^= changes << side;
        rows[i + side] ^= changes;
      }
    }
  }
}

// `height` and `width` are the first and the last side of the table.
CellBlock with_outer_axes_swapped(const CellBlock& table, u64 height, u64 width) {
  const u64 layers = table.count() / height / width;
  CellBlock swapped(0, table.count(), table.digits());
  const auto move_square = [&](u32 digit, u64 layer, u64 x, u64 y) {
    std::array<u64, 64> square{};
    for (u64 i = 0; i < lesser<u64>(64, height - x); ++i)
      square[i] = table.bits(digit, ((x + i) * layers + layer) * width + y);
    transpose(square);
    for (u64 i = 0; i < lesser<u64>(64, width - y); ++i)
      add_bits(swapped.plane(digit), ((y + i) * layers + layer) * height + x, square[i]);
  };
  for (u64 i = 0; i < table.digits() * layers; ++i) {
    for (u64 x = 0; x < height; x += 64) {
      for (u64 y = 0; y < width; y += 64)
        move_square(static_cast<u32>(i / layers), i % layers, x, y);
    }
  }
  return swapped;
}

}  // namespace

CellStream swap_axes(const CellStream& table, std::size_t axis) {
  TableShape shape = table.shape;
  std::swap(shape.sizes[0], shape.sizes[axis]);
  const auto run = [=](const BlockSink& sink) {
    NIMBIT_ASSERT(axis + 1 == shape.sizes.size());  // NOLINT(bugprone-lambda-function-name)
    require_memory(static_cast<double>(shape.cells()) * shape.digits() / 4, "this table",
                   "make the box smaller, or put its longest side first");
    CellBlock filled(0, shape.cells(), shape.digits());
    u64 written = 0;  // once it is above 0, `filled` is complete
    const SavedState kept(table.journal, kSwappedState, [&](Archive& archive) {
      archive(written);
      Archive::require(written < shape.cells() && written == shape.block_start(written));
      archive.words(filled.words());
    });
    Report report;
    if (written == 0) report = table.run([&](const CellBlock& block) { filled.include(block); });
    const CellBlock swapped = with_outer_axes_swapped(filled, shape.sizes[axis], shape.sizes[0]);
    while (written < shape.cells()) {
      if (written > 0) save_if_due(table.journal);
      CellBlock block(written, shape.block_start(written + tuning::kBlockCells) - written,
                      shape.digits());
      block.copy(swapped, written, written, block.count());
      sink(block);
      written = block.end();
    }
    return report;
  };
  const auto count = [=] {
    const SavedState kept(table.journal, kSwappedState, [](Archive& /*archive*/) {});
    return table.count();
  };
  return {shape, run, table.journal, count};
}

CellStream cut_out(const TableView& view, const CellStream& table) {
  const TableShape shape = view.shape(table.shape.grundy, table.shape.largest_value);
  NIMBIT_ASSERT(table.shape.sizes == view.box());
  const Selection cells = view.selection();
  if (view.is_line()) return cut_line(cells, shape, table);
  if (shape.sizes == table.shape.sizes) return table;
  const u64 stride = std::min(view.stride(), mpz_class(kMostCells)).get_ui();
  return {shape,
          [=, corner = short_point(cells.origin)](const BlockSink& sink) {
            BlockBuilder builder(shape, sink, table.journal);
            return table.run([&](const CellBlock& block) {
              copy_grid(block, table.shape.sizes, corner, stride, builder);
            });
          },
          table.journal};
}

CellStream select_value(const CellStream& grundy, u64 value) {
  TableShape shape = grundy.shape;
  shape.grundy = false;
  shape.largest_value = 1;
  shape.least_p_positions = 0;
  shape.selected_value = value;
  const auto run = [=](const BlockSink& sink) {
    return grundy.run([&](const CellBlock& block) {
      CellBlock selected(block.first(), block.count(), 1);
      for (u64 word = 0; value >> block.digits() == 0 && 64 * word < block.count(); ++word)
        selected.plane(0)[word] =
            block.cells_with(static_cast<u32>(value), block.first() + 64 * word);
      sink(selected);
    });
  };
  return {shape, run, grundy.journal};
}

}  // namespace nimbit
