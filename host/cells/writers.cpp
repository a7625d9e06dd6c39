#include "host/cells/writers.hpp"

#include "host/base/machine.hpp"
#include "host/cells/formats.hpp"
#include "host/io/text.hpp"
#include "host/run/pipeline.hpp"
#include "kernels/table/block_totals.hpp"

namespace nimbit {
namespace {

void write_in_order(u64 pieces, unsigned threads, TextPool& texts, Output& output,
                    const std::function<void(u64, Text&)>& format) {
  Pipeline<Text> pipeline(PipelineShape::independent(pieces, threads), [&](const Task& task) {
    Text text = texts.take();
    format(task.index, text);
    return text;
  });
  while (auto text = pipeline.next()) {
    output.write(text->view());
    texts.give_back(*std::move(text));
  }
}

Report write_stream(const CellStream& cells, const CellFormat& format, unsigned threads,
                    Output& output) {
  output.require_space(format.least_bytes);
  const u64 row_length = cells.shape.sizes.back();
  TextPool texts;
  const auto sink = [&](const CellBlock& block) {
    // The header waits for the first block, so that a job that is refused prints nothing.
    if (block.first() == 0) output.write(format.header);
    // Pieces, like blocks, begin at whole bytes of a packed row.
    const auto start = [&](u64 piece) {
      const u64 cell = block.first() + piece * format.piece_cells;
      return cell >= block.end() ? block.end() : cell - cell % row_length % 8;
    };
    write_in_order(
        divide_up(block.count(), format.piece_cells), threads, texts, output,
        [&](u64 piece, Text& text) { format.put(block, start(piece), start(piece + 1), text); });
  };
  return cells.run(sink);
}

Report write_positions(const CellStream& cells, unsigned threads, Output& output) {
  const PositionsFormat format = positions_format(cells.shape);
  output.require_space(format.least_bytes);
  TextPool texts;
  return for_each_one(cells, [&](std::span<const u64> ones, u64 /*end*/) {
    const auto put_piece = [&](u64 piece, Text& text) {
      const auto rest = ones.subspan(piece * format.piece_cells);
      format.put(rest.first(lesser<u64>(rest.size(), format.piece_cells)), text);
    };
    write_in_order(divide_up(u64{ones.size()}, format.piece_cells), threads, texts, output,
                   put_piece);
  });
}

Report write_filtered(const CellStream& cells, const CellFormat& format, RowFilter filter,
                      Output& output) {
  filter.catch_up(cells.journal);
  return cells.run([&](const CellBlock& block) {
    if (block.first() == 0) output.write(format.header);
    if (filter.is_done_with(totals_of(block, block.first(), block.end(), true).max)) return;
    Text text;
    for (u64 cell = block.first(); cell < block.end();) {
      const u64 first = cell;
      while (cell < block.end() && filter.keeps(block.value(cell))) ++cell;
      if (cell++ > first) format.put(block, first, cell - 1, text);
    }
    output.write(text.view());
  });
}

// An antidiagonal crosses every row, so the square is kept in memory.
Report write_antidiagonals(const CellStream& square, unsigned threads, Output& output) {
  constexpr u64 kPieceTerms = 1 << 16;
  const u64 side = std::min(square.shape.sizes[0], square.shape.sizes[1]);
  const u64 terms = side * (side + 1) / 2;
  const u64 columns = square.shape.sizes[1];
  require_memory(static_cast<double>(square.shape.cells()) * square.shape.digits() / 8,
                 "a b-file by antidiagonals",
                 "make the box smaller, or use `format` npy, which streams");
  output.require_space(digits_in_range(0, terms - 1) + 3 * static_cast<double>(terms));
  CellBlock kept(0, square.shape.cells(), square.shape.digits());
  const u64 each = divide_up(kPieceTerms, side);
  const u64 pieces = divide_up(side, each);
  u64 written = 0;  // pieces of output; once it is above 0, `kept` is complete
  const SavedState state(square.journal, "antidiagonals", [&](Archive& archive) {
    archive(written);
    Archive::require(written <= pieces);
    archive.words(kept.words());
  });
  Report report;
  if (written == 0) report = square.run([&](const CellBlock& block) { kept.include(block); });
  Consumer counted([&](std::string_view text) {
    output.write(text);
    ++written;
    save_if_due(square.journal);
  });
  TextPool texts;
  write_in_order(
      pieces - written, threads, texts, counted, [&, first = written](u64 piece, Text& text) {
        for (u64 d = (first + piece) * each; d < std::min(side, (first + piece + 1) * each); ++d) {
          char* out = text.room((d + 1) * 2 * kNumberWidth);
          for (u64 y = 0, index = d * (d + 1) / 2; y <= d; ++y, ++index) {
            out = put(put(out, index, ' '), u64{kept.value((d - y) * columns + y)}, '\n');
          }
          text.commit(out);
        }
      });
  return report;
}

}  // namespace

Format default_format(std::size_t dimensions, bool grundy) {
  if (dimensions <= 2) return dimensions == 1 ? Format::kBfile : Format::kGrid;
  return grundy ? Format::kRows : Format::kPositions;
}

void check_format(std::size_t dimensions, bool grundy, TableFormat format) {
  const std::string_view name = name_of(format.format);
  if (format.format == Format::kData || format.format == Format::kGp)
    throw Refusal(fmt::format("a table cannot be written as {}", name), "use bfile, csv or npy");
  if (format.packed && format.format != Format::kNpy) {
    throw Refusal("`packed` is a kind of npy", "add `format` npy, or name the file .npy");
  }
  if (grundy && (format.packed || format.format == Format::kPositions)) {
    throw Refusal(fmt::format("{} holds outcomes only", format.packed ? "`packed`" : name),
                  "leave out `grundy`, or pick one `value`");
  }
  if ((format.format == Format::kBfile || is_picture(format.format)) && dimensions > 2) {
    throw Refusal(
        fmt::format("{} shows one or two dimensions, and the game has {}", name, dimensions),
        "cut it with `slice`, or use positions, csv or npy");
  }
  if (format.format == Format::kJson)
    throw Refusal("a table's JSON is its summary", "add `summary`");
  if (format.filter && dimensions > 1)
    throw Refusal("`records` and `first` need one dimension", "choose one with `line`");
  if (format.filter && format.format != Format::kRows && format.format != Format::kCsv) {
    throw Refusal(fmt::format("`records` and `first` leave gaps, which {} cannot have", name),
                  "use rows or csv");
  }
}

Report write_cells(const CellStream& cells, TableFormat format, unsigned threads, Output& output) {
  const TableShape& shape = cells.shape;
  check_format(shape.sizes.size(), shape.grundy, format);
  if (format.format == Format::kPng) return draw_table(cells, threads, output);
  if (format.format == Format::kPositions) return write_positions(cells, threads, output);
  if (format.format == Format::kBfile && shape.sizes.size() == 2)
    return write_antidiagonals(cells, threads, output);
  const CellFormat encoder = cell_format(shape, format.format, format.packed);
  if (format.filter) return write_filtered(cells, encoder, RowFilter(*format.filter), output);
  return write_stream(cells, encoder, threads, output);
}

TableResult summarise_cells(const CellStream& cells) {
  if (cells.count) return cells.count();
  TableResult result;
  const SavedState kept(cells.journal, "totals", [&](Archive& archive) {
    archive(result.totals.p_positions, result.totals.sum, result.totals.max);
  });
  const auto add_ones = [&](std::span<const u64> ones, u64 /*end*/) {
    result.totals.p_positions += ones.size();
  };
  const auto add_block = [&](const CellBlock& block) {
    result.totals += totals_of(block, block.first(), block.end(), cells.shape.grundy);
  };
  result.report = cells.list_ones ? cells.list_ones(add_ones) : cells.run(add_block);
  return result;
}

}  // namespace nimbit
