#include "host/check/npy_check.hpp"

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

class Comparer {
 public:
  using Report = std::function<void(u64 cell, std::string found, u32 expected)>;

  Comparer(NpyReader& reader, const TableShape& shape, bool packed, Report report)
      : reader_(reader),
        report_(std::move(report)),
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
    // The bits that pad a packed row are not cells, so they are not compared.
    const auto byte_of = [&](u64 cell) {
      return cell / row_ * divide_up(row_, 8) + cell % row_ / 8;
    };
    for (u64 cell = first; cell < end; ++cell) {
      const u32 value = block.value(cell);
      if (packed_) {
        const u32 bit =
            static_cast<u8>(found[byte_of(cell) - byte_of(first)]) >> (7 - cell % row_ % 8) & 1;
        if (bit != value) report_(cell, std::to_string(bit), value);
      } else if (const char* item = &found[(cell - first) * type_.bytes];
                 type_.value(item) != value) {
        report_(cell, type_.text(item), value);
      }
    }
  }

  NpyReader& reader_;
  Report report_;
  NpyType type_;
  CellFormat format_;
  u64 row_;
  bool packed_;
  bool native_;  // whether a correct file has exactly the bytes that nimbit would write
};

}  // namespace

Verdict check_npy(const File& file, const Claim& claim) {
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
  Comparer comparer(reader, shape, packed, [&](u64 cell, std::string found, u32 expected) {
    if (!claim.all) compared = cell + 1;
    add_cell(verdict, claim, file.name(), shape.sizes, cell,
             {.at = "", .found = std::move(found), .expected = std::to_string(expected)});
  });
  run_comparison(verdict,
                 [&] { return table.run([&](const CellBlock& block) { comparer.add(block); }); });
  verdict.checked = compared - verdict.differences.size();
  if (verdict.kind == Verdict::Kind::kWrong && !packed && !shape.grundy &&
      header.type.kind != 'b') {
    verdict.report.notes.emplace_back(
        "read as outcomes; give `grundy` for Grundy values, or `size` if packed");
  }
  return verdict;
}

}  // namespace nimbit
