#include "host/games/table_writers.hpp"

#include "host/games/cell_formats.hpp"
#include "host/games/table_picture.hpp"
#include "host/run/errors.hpp"
#include "host/run/machine.hpp"
#include "host/run/pipeline.hpp"

namespace nimbit {
namespace {

void write_in_order(u64 pieces, unsigned threads, Output& output,
                    const std::function<void(u64, Text&)>& format) {
  Pipeline<Text> pipeline(PipelineShape::independent(pieces, threads), [&](const Task& task) {
    Text text;
    format(task.index, text);
    return text;
  });
  while (const auto text = pipeline.next()) output.write(text->view());
}

RunReport write_stream(const TableJob& job, const TableOptions& options, const CellFormat& format,
                       Output& output) {
  output.require_space(format.least_bytes);
  const u64 row_length = job.sizes.back();
  const auto sink = [&](const CellBlock& block) {
    // The header waits for the first block, so that a job that is refused prints nothing.
    if (block.first() == 0) output.write(format.header);
    // Pieces, like blocks, begin at whole bytes of a packed row.
    const auto start = [&](u64 piece) {
      const u64 cell = block.first() + piece * format.piece_cells;
      return cell >= block.end() ? block.end() : cell - cell % row_length % 8;
    };
    write_in_order(
        divide_up(block.count(), format.piece_cells), options.run.threads, output,
        [&](u64 piece, Text& text) { format.put(block, start(piece), start(piece + 1), text); });
  };
  return fill_table(job, options, sink).report;
}

// An antidiagonal crosses every row, so the square that holds the whole ones is kept in memory.
RunReport write_antidiagonals(TableJob job, const TableOptions& options, Output& output) {
  constexpr u64 kPieceTerms = 1 << 16;
  const u64 side = std::min(job.sizes[0], job.sizes[1]);
  job.sizes = {side, side};
  const u32 digits = Geometry(job).digits();
  const u64 terms = side * (side + 1) / 2;
  require_memory(static_cast<double>(side * side) * digits / 8, "a b-file by antidiagonals",
                 "make the box smaller, or use --format npy, which streams");
  output.require_space(digits_in_range(0, terms - 1) + 3 * static_cast<double>(terms));
  CellBlock square(0, side * side, digits);
  const auto keep = [&](const CellBlock& block) { square.include(block); };
  RunReport report = fill_table(job, options, keep).report;
  const u64 each = divide_up(kPieceTerms, side);
  write_in_order(divide_up(side, each), options.run.threads, output, [&](u64 piece, Text& text) {
    for (u64 d = piece * each; d < std::min(side, (piece + 1) * each); ++d) {
      char* out = text.room((d + 1) * 2 * kNumberWidth);
      for (u64 y = 0; y <= d; ++y) {
        out = put(put(out, d * (d + 1) / 2 + y, ' '), u64{square.value((d - y) * side + y)}, '\n');
      }
      text.commit(out);
    }
  });
  return report;
}

}  // namespace

Format default_format(const TableJob& job) {
  if (job.sizes.size() <= 2) return job.sizes.size() == 1 ? Format::kBfile : Format::kGrid;
  return job.grundy ? Format::kRows : Format::kPositions;
}

void check_format(const TableJob& job, TableFormat format) {
  const std::string_view name = name_of(format.format);
  if (format.packed && format.format != Format::kNpy) {
    throw Refusal("--packed is a kind of npy; add --format npy, or name the file .npy");
  }
  if (job.grundy && (format.packed || format.format == Format::kPositions)) {
    throw Refusal(fmt::format("{} holds outcomes only; leave out --grundy",
                              format.packed ? "--packed" : name));
  }
  if ((format.format == Format::kBfile || format.format == Format::kPng) && job.sizes.size() > 2) {
    throw Refusal(
        fmt::format("{} shows one or two dimensions, and the game has {}; use positions, "
                    "csv or npy",
                    name, job.sizes.size()));
  }
  if (format.format == Format::kJson) throw Refusal("a table's JSON is its summary; add --summary");
}

RunReport write_table(const TableJob& job, const TableOptions& options, TableFormat format,
                      Output& output) {
  check_format(job, format);
  check_limits(job);
  if (format.format == Format::kPng) {
    TablePicture picture(job);
    const TableResult result =
        fill_table(job, options, [&](const CellBlock& block) { picture.add(block); });
    output.write(picture.png());
    return result.report;
  }
  if (format.format == Format::kBfile && job.sizes.size() == 2) {
    return write_antidiagonals(job, options, output);
  }
  return write_stream(job, options, cell_format(job, format.format, format.packed), output);
}

}  // namespace nimbit
