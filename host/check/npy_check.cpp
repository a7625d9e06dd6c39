#include "host/check/forms.hpp"

#include <fmt/ranges.h>

#include <bit>

#include "host/base/errors.hpp"
#include "host/cells/formats.hpp"
#include "host/io/npy_reader.hpp"

namespace nimbit {
namespace {

bool is_packed(const File& file, const NpyHeader& header, const Claim& claim) {
  if (header.shape.size() != claim.game.value().dimensions) {
    throw Refusal(fmt::format("{} has {} dimensions, and the game has {}", file.name(),
                              header.shape.size(), claim.game.value().dimensions));
  }
  if (!claim.packed && (claim.sizes.empty() || claim.sizes == header.shape)) return false;
  if (claim.sizes.empty()) throw Refusal("a packed table does not say its size", "give `size`");
  std::vector<u64> packed = claim.sizes;
  packed.back() = divide_up(packed.back(), 8);
  if (packed == header.shape && header.type.kind == 'u' && header.type.bytes == 1) return true;
  throw Refusal(fmt::format("{} has the shape {}, and is no table of `size` {}, packed or not",
                            file.name(), fmt::join(header.shape, "x"),
                            fmt::join(claim.sizes, "x")));
}

// Reads the block's cells from the file, and calls differs(cell, found, expected) for each wrong
// one.
void compare_block(NpyReader& reader, const TableShape& shape, const CellFormat& format,
                   bool packed, const CellBlock& block,
                   const std::function<void(u64, std::string, u32)>& differs) {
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
    if (native && found == expected.view()) continue;
    for (u64 cell = first; cell < end; ++cell) {
      const u32 value = block.value(cell);
      if (packed) {
        const u32 bit =
            static_cast<u8>(found[byte_of(cell) - byte_of(first)]) >> (7 - cell % row % 8) & 1;
        if (bit != value) differs(cell, std::to_string(bit), value);
      } else if (const char* item = &found[(cell - first) * type.bytes];
                 type.value(item) != value) {
        differs(cell, type.text(item), value);
      }
    }
  }
}

}  // namespace

Verdict check_npy(const File& file, const Claim& claim) {
  if (!claim.a_number.empty() || claim.form_only || claim.partial)
    throw Refusal(file.name() + " is a table, and `as`, `form-only` and `partial` are for b-files");
  if (!claim.game) throw Refusal(file.name() + " is a table", "say whose with `game` GAME");
  NpyReader reader(file);
  const NpyHeader& header = reader.header();
  const bool packed = is_packed(file, header, claim);
  const CellStream table = claim.game.value().table(packed ? claim.sizes : header.shape);
  const TableShape& shape = table.shape;
  if (packed && shape.grundy)
    throw Refusal("a packed table holds outcomes only", "leave out `grundy`");
  Verdict verdict;
  if (file.size() > header.data_offset + header.items * header.type.bytes)
    verdict.report.notes.emplace_back("more bytes follow the array; NumPy passes over them too");
  verdict.text =
      fmt::format("all {} cells of {} follow from their options", shape.cells(), file.name());
  u64 compared = shape.cells();
  const CellFormat format = cell_format(shape, Format::kNpy, packed);
  const auto differs = [&](u64 cell, std::string found, u32 expected) {
    if (!claim.all) compared = cell + 1;
    add_cell(verdict, claim, file.name(), shape.sizes, cell,
             {.at = "", .found = std::move(found), .expected = std::to_string(expected)});
  };
  const auto compare = [&](const CellBlock& block) {
    compare_block(reader, shape, format, packed, block, differs);
  };
  run_comparison(verdict, [&] { return table.run(compare); });
  verdict.checked = compared - verdict.differences.size();
  if (verdict.kind == Verdict::Kind::kWrong && !packed && !shape.grundy &&
      header.type.kind != 'b') {
    verdict.report.notes.emplace_back(
        "read as outcomes; give `grundy` for Grundy values, or `size` if packed");
  }
  return verdict;
}

}  // namespace nimbit
