#include "host/cells/formats.hpp"

#include <fmt/ranges.h>

#include "host/io/npy.hpp"
#include "kernels/table/block_totals.hpp"

namespace nimbit {
namespace {

constexpr u64 kEachByte = 0x0101'0101'0101'0101;

// Writes a cell's coordinates. All but the last are formatted once for a row.
class Coordinates {
 public:
  Coordinates(const TableShape& shape, char separator) : shape_(shape), separator_(separator) {
    for (std::size_t axis = 0; axis <= last_axis_; ++axis) {
      const mpz_class furthest = coordinate(axis, shape.sizes[axis] - 1);
      width_ += kNumberWidth + mpz_sizeinbase(furthest.get_mpz_t(), 10);
      is_long_ = is_long_ || !furthest.fits_ulong_p();
      origin_[axis] = coordinate(axis, 0).get_ui();
    }
    prefix_.resize(width_);
  }

  [[nodiscard]] std::size_t width() const { return width_; }  // the room that put_cell() needs

  // Cells have to come in ascending order. A separator follows every coordinate, even the last.
  char* put_cell(char* out, u64 cell) {
    if (cell >= row_end_) enter_row(cell / columns_);
    std::memcpy(out, prefix_.data(), prefix_size_);
    return put_index(out + prefix_size_, last_axis_, cell - (row_end_ - columns_));
  }

 private:
  [[nodiscard]] mpz_class coordinate(std::size_t axis, u64 index) const {
    return (shape_.origin.empty() ? 0 : shape_.origin[axis]) + index * shape_.stride;
  }

  char* put_index(char* out, std::size_t axis, u64 index) const {
    if (!is_long_) [[likely]]
      return put(out, origin_[axis] + index * stride_, separator_);
    return std::ranges::copy(coordinate(axis, index).get_str() + separator_, out).out;
  }

  void enter_row(u64 row) {
    row_end_ = (row + 1) * columns_;
    Point position{};
    for (std::size_t axis = last_axis_; axis-- > 0; row /= shape_.sizes[axis])
      position[axis] = row % shape_.sizes[axis];
    char* out = prefix_.data();
    for (std::size_t axis = 0; axis < last_axis_; ++axis)
      out = put_index(out, axis, position[axis]);
    prefix_size_ = static_cast<std::size_t>(out - prefix_.data());
  }

  const TableShape& shape_;
  char separator_;
  std::size_t last_axis_ = shape_.sizes.size() - 1;
  u64 columns_ = shape_.sizes.back();
  bool is_long_ = false;  // some coordinate passes 64 bits; if not, the next two hold
  Point origin_{};
  u64 stride_ = shape_.stride.get_ui();
  std::size_t width_ = 0;
  u64 row_end_ = 0;
  std::string prefix_;
  std::size_t prefix_size_ = 0;
};

// Fewer cells make a piece where their coordinates are long.
u64 piece_cells(const TableShape& shape, u64 usual) {
  return usual /
         std::bit_ceil(Coordinates(shape, ' ').width() / (kMaxDimensions * kNumberWidth) + 1);
}

double cell_count(const TableShape& shape) { return static_cast<double>(shape.cells()); }

// The bytes that a cell's coordinates take as text at least, averaged over the box.
double coordinate_bytes(const TableShape& shape) {
  double bytes = 0;
  for (const u64 size : shape.sizes)
    bytes += digits_in_range(0, size - 1) / static_cast<double>(size) + 1;
  return bytes;
}

std::string csv_header(const TableShape& shape) {
  std::string column = shape.grundy ? "grundy" : "outcome";
  if (shape.selected_value) column = fmt::format("grundy_is_{}", *shape.selected_value);
  return fmt::format("{},{}\n", fmt::join(shape.axes, ","), column);
}

CellFormat rows_format(const TableShape& shape, bool csv) {
  const auto put_rows = [&shape, csv](const CellBlock& block, u64 first, u64 end, Text& text) {
    Coordinates coordinates(shape, csv ? ',' : ' ');
    for_each_value(block, first, end, [&](u64 cell, u64 value) {
      char* out = coordinates.put_cell(text.room(coordinates.width() + kNumberWidth), cell);
      text.commit(put(out, value, '\n'));
    });
  };
  return {csv ? csv_header(shape) : "", cell_count(shape) * (coordinate_bytes(shape) + 2),
          piece_cells(shape, 1 << 16), put_rows};
}

// A line of text for each row. Above two dimensions, slices are separated by blank lines.
CellFormat grid_format(const TableShape& shape) {
  const std::size_t width = std::to_string(shape.largest_value).size();
  const u64 line = shape.sizes.size() == 1 ? 1 : shape.sizes.back();
  const u64 slice = shape.sizes.size() > 2 ? line * shape.sizes[shape.sizes.size() - 2] : kMaxU64;
  const auto put_grid = [=](const CellBlock& block, u64 first, u64 end, Text& text) {
    char* out = text.room((end - first) * (width + 2));
    u64 column = first % line;
    for_each_value(block, first, end, [&](u64 cell, u32 value) {
      if (column == 0 && cell > 0 && cell % slice == 0) *out++ = '\n';
      for (std::size_t place = width; place-- > 0; value /= 10) {
        out[place] = value > 0 || place + 1 == width ? static_cast<char>('0' + value % 10) : ' ';
      }
      out += width;
      if (++column == line) column = 0;
      *out++ = column == 0 ? '\n' : ' ';
    });
    text.commit(out);
  };
  return {"", cell_count(shape) * static_cast<double>(width + 1), 1 << 19, put_grid};
}

// Bit i of a byte becomes the lowest bit of byte i.
u64 spread_bits(u64 byte) {
  return ((byte * kEachByte & 0x8040'2010'0804'0201) + 0x7F * kEachByte) >> 7 & kEachByte;
}

void put_bytes(const CellBlock& block, u64 first, u64 end, Text& text) {
  char* out = text.room(end - first + 8);
  for (u64 cell = first; cell < end; cell += 8) {
    u64 bytes = 0;
    for (u32 digit = 0; digit < block.digits(); ++digit) {
      bytes |= spread_bits(block.bits(digit, cell) & 0xFF) << digit;
    }
    std::memcpy(out + (cell - first), &bytes, sizeof bytes);
  }
  text.commit(out + (end - first));
}

CellFormat npy_format(const TableShape& shape) {
  const u32 digits = shape.digits();
  const std::size_t size = std::bit_ceil(divide_up(digits, 8));
  const auto put_words = [size](const CellBlock& block, u64 first, u64 end, Text& text) {
    char* const out = text.room((end - first) * size + sizeof(u32));
    for_each_value(block, first, end, [=](u64 cell, u32 value) {
      std::memcpy(out + (cell - first) * size, &value, sizeof value);
    });
    text.commit(out + (end - first) * size);
  };
  const std::string type = shape.grundy ? fmt::format("{}u{}", size == 1 ? '|' : '<', size) : "|b1";
  CellFormat format{npy_header(type, shape.sizes), cell_count(shape) * static_cast<double>(size),
                    1 << 20, put_bytes};
  if (size > 1) format.put = put_words;
  return format;
}

// numpy.packbits puts a byte's first cell in its highest bit.
u64 mirror_bytes(u64 bits) {
  bits = (bits >> 1 & 0x55 * kEachByte) | (bits & 0x55 * kEachByte) << 1;
  bits = (bits >> 2 & 0x33 * kEachByte) | (bits & 0x33 * kEachByte) << 2;
  return (bits >> 4 & 0x0F * kEachByte) | (bits & 0x0F * kEachByte) << 4;
}

CellFormat packed_format(const TableShape& shape) {
  const u64 line = shape.sizes.back();
  const auto put_packed = [line](const CellBlock& block, u64 first, u64 end, Text& text) {
    const u64* plane = block.plane(0);
    text.room((end - first) / 8 + 64);
    while (first < end) {
      const u64 length = std::min(end - first, line - first % line);
      const u64 start = first - block.first();
      const u64 words = length / 64;
      char* out = text.room(8 * words + 8);
      for (u64 i = 0; i < words; ++i) {
        const u64 bytes = mirror_bytes(bits_at(plane + start / 64 + i, start % 64));
        std::memcpy(out + 8 * i, &bytes, sizeof bytes);
      }
      const u64 last = mirror_bytes(bits_at(plane, start + 64 * words) & low_bits(length % 64));
      std::memcpy(out + 8 * words, &last, sizeof last);
      text.commit(out + divide_up(length, 8));
      first += length;
    }
  };
  std::vector<u64> sizes = shape.sizes;
  sizes.back() = divide_up(line, 8);
  const double bytes =
      cell_count(shape) / static_cast<double>(line) * static_cast<double>(sizes.back());
  return {npy_header("|u1", sizes), bytes, line >= 8 ? 1U << 23 : 1U << 20, put_packed};
}

}  // namespace

PositionsFormat positions_format(const TableShape& shape) {
  const auto put_positions = [&shape](std::span<const u64> cells, Text& text) {
    Coordinates coordinates(shape, ' ');
    for (const u64 cell : cells) {
      char* out = coordinates.put_cell(text.room(coordinates.width()), cell);
      out[-1] = '\n';
      text.commit(out);
    }
  };
  return {.least_bytes = shape.least_p_positions * coordinate_bytes(shape) / 2,
          .piece_cells = piece_cells(shape, 1 << 15),
          .put = put_positions};
}

CellFormat cell_format(const TableShape& shape, Format format, bool packed) {
  if (format == Format::kGrid) return grid_format(shape);
  if (format == Format::kNpy) return packed ? packed_format(shape) : npy_format(shape);
  return rows_format(shape, format == Format::kCsv);
}

}  // namespace nimbit
