#include <fmt/ranges.h>

#include "host/base/machine.hpp"
#include "host/cells/writers.hpp"
#include "host/jobs/genus.hpp"
#include "host/jobs/table_job.hpp"

namespace nimbit {
namespace {

TableFormat format_of(const GameTable& job, TableCall& table, const Destination& destination) {
  const auto filter = kind_of(job.keep, job.summary);
  if (job.summary && job.packed)
    throw Refusal("`summary` writes no cells to pack", "drop one of the two");
  if (job.summary) return {summary_format(destination)};
  const TableView& view = table.view();
  const std::size_t dimensions = view.dimensions();
  const bool has_gaps = dimensions == 1 && job.window && view.stride() > 1;
  const Format usual =
      filter || has_gaps ? Format::kRows : default_format(dimensions, table.shows_grundy());
  const TableFormat format{destination.channel().format().value_or(usual), job.packed, filter};
  check_format(dimensions, table.shows_grundy(), format);
  if (has_gaps && format.format == Format::kBfile)
    throw Refusal("`every` leaves gaps in a `window`, which bfile cannot have", "use rows or csv");
  return format;
}

// The stored name of the game covers `defeated` and `max-heap`.
LongJob long_job_of(const GameTable& job, TableCall& table, Format format) {
  return {.words = options::words_of(job),
          .readings = {{"", table.game().stored_name()},
                       {"size", join_digits(table.view().long_box(), "x")},
                       {"defeated", {}},
                       {"max-heap", {}},
                       {"method", {}},
                       {"budget", {}}},
          .recipe = {.rows = {format}},
          .has_shards = false};
}

// A b-file of two heaps has the lower half of its square.
RunOptions options_for(Format format, const Call& call, const TableView& view,
                       const LongPoint& box) {
  if (format != Format::kBfile) return call.options();
  return call.options().for_bfile(Selection::whole(box).cells().get_d() /
                                  static_cast<double>(view.dimensions()));
}

Report write_or_draw(const CellStream& cells, TableFormat format,
                     const std::optional<TableFigure>& figure, unsigned threads, Output& output) {
  return figure ? draw_table(cells, *figure, threads, output)
                : write_cells(cells, format, threads, output);
}

// Returns none, with nothing written, if the table is to be filled instead.
std::optional<Report> write_by_blocks(const GameTable& job, TableCall& table, TableFormat format,
                                      const std::optional<TableFigure>& figure,
                                      Destination& destination, Call& call) {
  Output& output = destination.channel().output();
  if (job.summary) {
    const auto totals = table.count_by_blocks();
    if (!totals) return std::nullopt;
    return call.finish(destination, *totals, format.format);
  }
  if (is_picture(format.format) && table.is_too_large_to_read()) {
    if (figure && figure->style.log)
      throw Refusal("so many heaps are drawn as a strip of means, which `log` cannot scale",
                    "add `method` fill, or `every`");
    const auto picture = table.draw_by_blocks(figure);
    if (!picture) return std::nullopt;
    output.write(picture->first);
    return call.finish(picture->second, table.game().notes);
  }
  const RunOptions options =
      options_for(format.format, call, table.view(), table.view().selection().counts());
  const auto cells = table.cells_by_blocks(options);
  if (!cells) return std::nullopt;
  return call.finish(write_or_draw(*cells, format, figure, options.threads, output),
                     table.game().notes);
}

}  // namespace

std::uint32_t Table::at(const std::vector<std::uint64_t>& position) const {
  if (!std::ranges::equal(position, sizes, std::less{}))
    throw std::out_of_range("the position is outside the table");
  u64 cell = 0;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis)
    cell = cell * sizes[axis] + position[axis];
  return cells.at(cell);
}

Table fill_table(const Game& game, const std::vector<std::uint64_t>& sizes, Table::Values values,
                 const Settings& settings) {
  Table table{sizes, {}};
  require_memory(sizeof(u32) * static_cast<double>(count_cells(sizes)), "this table",
                 "make the box smaller");
  const GameTable job{.game = game,
                      .size = fmt::to_string(fmt::join(sizes, "x")),
                      .grundy = values == Table::Values::kGrundy,
                      .method = "fill"};
  table.cells.reserve(count_cells(sizes));
  const auto append = [&](const Cells& batch) {
    // A job takes a single size for that of every side.
    if (batch.sizes != sizes)
      throw Refusal(fmt::format("the game needs {} sizes", batch.sizes.size()));
    table.cells.insert(table.cells.end(), batch.values.begin(), batch.values.end());
  };
  table.report = stream(job, append, settings);
  return table;
}

Report stream(const GameTable& job, const std::function<void(Cells&&)>& take,
              const Settings& settings) {
  constexpr u64 kMostCellsInBatch = 1 << 20;
  return make_call(settings, "cells", [&](Call& call) {
    if (kind_of(job.keep)) throw Refusal("a stream has every cell", "drop `records` and `first`");
    TableCall table(job, call);
    const auto by_blocks =
        table.may_use_blocks() ? table.cells_by_blocks(call.options()) : std::nullopt;
    const CellStream cells = by_blocks ? *by_blocks : table.cells_by_fill({call.options()});
    const Report report = cells.run([&](const CellBlock& block) {
      for (u64 cell = block.first(); cell < block.end();) {
        Cells batch{cells.shape.sizes, cell};
        batch.values.resize(std::min(kMostCellsInBatch, block.end() - cell));
        for (u32& value : batch.values) value = block.value(cell++);
        hand_over(take, std::move(batch));
      }
    });
    return call.complete(report, table.game().notes);
  });
}

Totals summarise(const GameTable& job, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    kind_of(job.keep, true);
    TableCall table(job, call);
    const auto by_blocks = table.may_use_blocks() ? table.count_by_blocks() : std::nullopt;
    return call.complete(by_blocks ? *by_blocks : table.count_by_fill({call.options()}));
  });
}

Report write(const GameTable& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    if (job.genus) return write_genera(job, destination, call);
    TableCall table(job, call);
    TableView& view = table.view();
    const TableFormat format = format_of(job, table, destination);
    if (format.format == Format::kBfile && view.dimensions() == 2) view.square();
    const auto figure = table.figure_for(destination);
    Output& output = call.open(destination, long_job_of(job, table, format.format));
    table.follow_checkpoint();
    if (table.may_use_blocks()) {
      if (const auto report = write_by_blocks(job, table, format, figure, destination, call))
        return *report;
    }
    const TableOptions options{.run = options_for(format.format, call, view, view.long_box()),
                               .journal = call.journal()};
    if (job.summary) return call.finish(destination, table.count_by_fill(options), format.format);
    return call.finish(
        write_or_draw(table.cells_by_fill(options), format, figure, options.run.threads, output),
        table.game().notes);
  });
}

}  // namespace nimbit
