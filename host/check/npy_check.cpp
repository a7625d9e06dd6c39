#include "host/check/claim.hpp"

#include <fmt/ranges.h>

#include <bit>

#include "host/cells/formats.hpp"
#include "host/io/npy_reader.hpp"

namespace nimbit {
namespace {

bool is_packed(const NpyHeader& header, const Claim& claim) {
  if (header.shape.size() != claim.heaps) {
    throw Refusal(fmt::format("{} has {} dimensions, and the game has {}", claim.name(),
                              header.shape.size(), claim.heaps));
  }
  if (!claim.packed && (claim.sizes.empty() || claim.sizes == header.shape)) return false;
  if (claim.sizes.empty()) throw Refusal("a packed table does not say its size", "give `size`");
  std::vector<u64> packed = claim.sizes;
  packed.back() = divide_up(packed.back(), 8);
  if (packed == header.shape && header.type.kind == 'u' && header.type.bytes == 1) return true;
  throw Refusal(fmt::format("{} has the shape {}, and is no table of {}, packed or not",
                            claim.name(), fmt::join(header.shape, "x"),
                            fmt::join(claim.sizes, "x")));
}

// Reads the block's cells from the file, and compares them.
void compare_block(NpyReader& reader, const TableShape& shape, const CellFormat& format,
                   bool packed, const CellBlock& block, Comparison& comparison) {
  const NpyType type = reader.header().type;
  const u64 row = shape.sizes.back();
  // Whether a correct file has exactly the bytes that nimbit would write.
  const bool native = packed ||
                      (type.kind == 'u' && !type.big_endian &&
                       type.bytes == std::bit_ceil(divide_up(shape.digits(), 8))) ||
                      (type.bytes == 1 && shape.largest_value == 1);
  // The bits that pad a packed row are not cells, so they are not compared.
  const auto byte_of = [row](u64 cell) { return cell / row * divide_up(row, 8) + cell % row / 8; };
  for (u64 first = block.first(), end = 0; first < block.end(); first = end) {
    end = std::min(first + format.piece_cells, block.end());
    if (end < block.end()) end -= end % row % 8;
    Text expected;
    if (native) format.put(block, first, end, expected);
    const std::string found = reader.read(packed ? expected.view().size() : end - first);
    if (native && found == expected.view()) {
      comparison.verdict.checked += end - first;
      continue;
    }
    for (u64 cell = first; cell < end; ++cell) {
      const char* item =
          &found[packed ? byte_of(cell) - byte_of(first) : (cell - first) * type.bytes];
      const char bit = packed ? static_cast<char>(*item >> (7 - cell % row % 8) & 1) : '\0';
      if (packed) item = &bit;
      if (type.value(item) == block.value(cell)) {
        ++comparison.verdict.checked;
      } else {
        comparison.add_cell(shape.sizes, cell, type.text(item), block.value(cell), 0);
      }
    }
  }
}

}  // namespace

Verdict check_npy(const Claim& claim) {
  if (claim.as || claim.form_only || claim.partial)
    throw Refusal(claim.name() +
                  " is a table, and `as`, `form-only` and `partial` are for b-files");
  if (!claim.game) throw Refusal(claim.name() + " is a table", "say whose with `game` GAME");
  NpyReader reader(claim.opened);
  const NpyHeader& header = reader.header();
  const bool packed = is_packed(header, claim);
  const CellStream table = claim.table(packed ? claim.sizes : header.shape);
  const TableShape& shape = table.shape;
  if (packed && shape.grundy)
    throw Refusal("a packed table holds outcomes only", "leave out `grundy`");
  Comparison comparison(claim);
  comparison.values = shape.cells();
  comparison.verdict.text =
      fmt::format("all {} cells of {} follow from their options", shape.cells(), claim.name());
  const CellFormat format = cell_format(shape, Format::kNpy, packed);
  Verdict verdict = comparison.run([&] {
    return table.run([&](const CellBlock& block) {
      compare_block(reader, shape, format, packed, block, comparison);
    });
  });
  name_window_as_cause(verdict, claim);
  if (claim.opened.size() > header.data_offset + header.items * header.type.bytes)
    verdict.report.notes.emplace_back("more bytes follow the array; NumPy passes over them too");
  if (verdict.kind == Verdict::Kind::kWrong && !packed && !shape.grundy && !claim.value &&
      header.type.kind != 'b') {
    verdict.report.notes.emplace_back(
        "read as outcomes; give `grundy` for Grundy values, or `size` if packed");
  }
  return verdict;
}

}  // namespace nimbit
