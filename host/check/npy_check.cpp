#include "host/check/npy_check.hpp"

#include <fmt/ranges.h>

#include <bit>

#include "host/games/cell_formats.hpp"
#include "host/io/npy_reader.hpp"
#include "host/run/errors.hpp"

namespace nimbit {
namespace {

struct Differs : std::exception {
  Differs(u64 where, std::string what_is, u32 what_should_be)
      : cell(where), found(std::move(what_is)), expected(what_should_be) {}

  u64 cell;
  std::string found;
  u32 expected;
};

bool is_packed(const File& file, const NpyHeader& header, const NpyClaim& claim) {
  if (header.shape.size() != claim.game.dimensions) {
    throw Refusal(fmt::format("{} has {} dimensions, and the game has {}", file.name(),
                              header.shape.size(), claim.game.dimensions));
  }
  if (!claim.packed && (claim.sizes.empty() || claim.sizes == header.shape)) return false;
  if (claim.sizes.empty()) throw Refusal("a packed table does not say its size; give --size");
  std::vector<u64> packed = claim.sizes;
  packed.back() = divide_up(packed.back(), 8);
  if (packed == header.shape && header.type.kind == 'u' && header.type.bytes == 1) return true;
  throw Refusal(fmt::format("{} has the shape {}, and is no table of --size {}, packed or not",
                            file.name(), fmt::join(header.shape, "x"),
                            fmt::join(claim.sizes, "x")));
}

class Comparer {
 public:
  Comparer(NpyReader& reader, const TableShape& shape, bool packed)
      : reader_(reader),
        type_(reader.header().type),
        format_(cell_format(shape, Format::kNpy, packed)),
        row_(shape.sizes.back()),
        packed_(packed),
        native_(packed ||
                (type_.kind == 'u' && !type_.big_endian &&
                 type_.bytes == std::bit_ceil(divide_up(shape.digits(), 8))) ||
                (type_.bytes == 1 && shape.largest_value == 1)) {}

  void add(const CellBlock& block) {
    for (u64 first = block.first(); first < block.end();) {
      u64 end = std::min(first + format_.piece_cells, block.end());
      if (end < block.end()) end -= end % row_ % 8;
      compare(block, first, end);
      first = end;
    }
  }

 private:
  void compare(const CellBlock& block, u64 first, u64 end) {
    Text expected;
    if (native_) format_.put(block, first, end, expected);
    const std::string found = reader_.read(packed_ ? expected.view().size() : end - first);
    if (native_ && found == expected.view()) return;
    // The bits that pad a packed row are no cells, and NumPy's unpackbits can drop them.
    const auto byte_of = [&](u64 cell) {
      return cell / row_ * divide_up(row_, 8) + cell % row_ / 8;
    };
    for (u64 cell = first; cell < end; ++cell) {
      const u32 value = block.value(cell);
      if (packed_) {
        const u32 bit =
            static_cast<u8>(found[byte_of(cell) - byte_of(first)]) >> (7 - cell % row_ % 8) & 1;
        if (bit != value) throw Differs(cell, std::to_string(bit), value);
      } else if (const char* item = &found[(cell - first) * type_.bytes];
                 type_.value(item) != value) {
        throw Differs(cell, type_.text(item), value);
      }
    }
  }

  NpyReader& reader_;
  NpyType type_;
  CellFormat format_;
  u64 row_;
  bool packed_;
  bool native_;  // the file has the bytes that nimbit would write, if it is right
};

}  // namespace

Verdict check_npy(const File& file, const NpyClaim& claim) {
  NpyReader reader(file);
  const NpyHeader& header = reader.header();
  const bool packed = is_packed(file, header, claim);
  const CellStream table = claim.game.table(packed ? claim.sizes : header.shape);
  const TableShape& shape = table.shape;
  if (packed && shape.grundy)
    throw Refusal("a packed table holds outcomes only; leave out --grundy");
  Verdict verdict;
  if (file.size() > header.data_offset + header.items * header.type.bytes)
    verdict.notes.emplace_back("more bytes follow the array; NumPy passes over them too");
  try {
    Comparer comparer(reader, shape, packed);
    verdict.report = table.run([&](const CellBlock& block) { comparer.add(block); });
    verdict.checked = shape.cells();
    verdict.text =
        fmt::format("all {} cells of {} follow from their options", shape.cells(), file.name());
  } catch (const Differs& wrong) {
    const Point position = position_of(wrong.cell, shape.sizes);
    const std::string at =
        fmt::to_string(fmt::join(std::span(position).first(shape.sizes.size()), ","));
    verdict.kind = Verdict::Kind::kWrong;
    verdict.checked = wrong.cell;
    verdict.first_difference = {at, wrong.found, std::to_string(wrong.expected)};
    verdict.text = fmt::format("{}: position ({}) has {}, and its options give {}", file.name(), at,
                               wrong.found, wrong.expected);
    if (!packed && !shape.grundy && header.type.kind != 'b')
      verdict.notes.emplace_back(
          "read as outcomes; give --grundy for Grundy values, or --size if packed");
  }
  return verdict;
}

}  // namespace nimbit
