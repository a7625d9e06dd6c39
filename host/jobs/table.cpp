#include <fmt/ranges.h>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/cells/writers.hpp"
#include "host/games/misere/table.hpp"
#include "host/jobs/rows.hpp"
#include "host/jobs/table_rows.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/tuning.hpp"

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

// A picture with too many cells to read is drawn from the means of blocks, where those serve.
Report write_table(TableRequest request, TableFormat format,
                   const std::optional<TableFigure>& figure, Output& output) {
  const Selection cells = request.view.selection();
  RunOptions& run = request.options.run;
  // A b-file of two heaps has the lower half of its square.
  const auto options_for = [&, given = run](const Selection& computed) {
    const double terms = computed.cells().get_d() / static_cast<double>(cells.runs.size());
    return format.format == Format::kBfile ? given.for_bfile(terms) : given;
  };
  run = options_for(cells);
  if (is_picture(format.format) && cells.cells() > tuning::kMostCellsDrawn)
    request.wanted = TableRequest::Result::kMeans;

  const bool shows_grundy = request.grundy && !request.value;
  std::optional<PixelMeans> means;
  const TablePlan plan = plan_table(request, [&](const auto& table, const Deadline& deadline) {
    if (request.wanted != TableRequest::Result::kMeans) return;
    if (figure && figure->style.log)
      throw Refusal("so many heaps are drawn as a bar of means, which `log` cannot scale",
                    "add `method` fill, or `every`");
    std::vector<float> weights;
    for (u64 value = 0; value <= table.rules().largest_value(); ++value)
      weights.push_back(
          static_cast<float>(shows_grundy ? value : u64{value == request.value.value_or(0)}));
    means = table.average(cells, weights, deadline);
  });
  if (!plan.blocks) run = options_for(Selection::whole(request.view.long_box()));
  if (!format.filter && has_long_values(request, plan) &&
      is_among(name_of(format.format), "rows csv bfile"))
    return write_long_values(request, plan, format.format == Format::kCsv, output);
  if (!means) {
    const CellStream stream = cells_of(request, plan);
    return figure ? draw_table(stream, *figure, run.threads, output)
                  : write_cells(stream, format, run.threads, output);
  }
  Report report = plan.blocks->report();
  if (means->sampling_error) report.notes.push_back(describe_sampling(*means));
  output.write(figure ? draw_means(*means, shows_grundy, *figure)
                      : draw_means(*means, shows_grundy));
  return report;
}

RowJob rows_of(const GameTable& job, const TableCall& table, bool summary) {
  return RowJob(std::make_unique<TableRows>(job, table), job.question, job.keep, summary);
}

Report write_rows(const GameTable& job, TableCall& table, Destination& destination, Call& call) {
  const std::string view = table.caption();
  const std::string title = table.title_of("Positions") + (view.empty() ? "" : ", " + view);
  return rows_of(job, table, job.summary)
      .write(long_job_of(job, table, Format::kRows), title, destination, call);
}

Report write_genera(const GameTable& job, Destination& destination, Call& call) {
  if (job.grundy || job.slice || job.every || job.line || job.keep.records || job.keep.first ||
      job.packed || job.summary || job.value || job.method || job.game.max_heap != 0 ||
      !job.game.defeated.empty() || job.makes_rows()) {
    throw Refusal("`genus` lists single heaps, and takes only `size`, `window` and `budget`",
                  "leave out the other options");
  }
  const Format format = destination.channel().format().value_or(Format::kRows);
  if (format != Format::kRows && format != Format::kCsv)
    throw Refusal(fmt::format("a genus is no number, and cannot be written as {}", name_of(format)),
                  "use rows or csv");
  const AnyGame game = call.parse(job.game);
  const HeapRules rules = game.as_heap_game();
  const u64 size = parse_number(job.size.value_or(""), "`size`", {1, kMaxU64});
  const Range heaps =
      job.window ? parse_exact_range(*job.window, "`window`", {0, size - 1}) : Range{0, size - 1};
  if (job.budget) call.keep_budget(parse_seconds(*job.budget, "`budget`"));
  Output& output = call.open(
      destination, LongJob{.words = options::words_of(job),
                           .readings = {{"", game.stored_name()},
                                        {"window", fmt::format("{}..{}", heaps.first, heaps.last)},
                                        {"size", {}},
                                        {"misere", {}},
                                        {"budget", {}}},
                           .recipe = {.rows = {format}},
                           .has_shards = false});
  const auto write_row = [&](u64 heap, const std::string& genus) {
    if (format == Format::kCsv && heap == heaps.first) output.write("x,genus\n");
    output.write(fmt::format("{}{}{}\n", heap, format == Format::kCsv ? ',' : ' ', genus));
  };
  return call.finish(misere::list_genera(rules, heaps.first, heaps.last + 1, call.options(),
                                         call.journal(), write_row),
                     game.notes);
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
  constexpr u64 kMostCellsInBatch = 1 << 16;
  return make_call(settings, "cells", [&](Call& call) {
    if (kind_of(job.keep) || job.makes_rows())
      throw Refusal("a stream of cells has every cell", "drop `records`, `first` and the question");
    TableCall table(job, call);
    const TableRequest request = table.request();
    const TablePlan plan = plan_table(request);
    const CellStream cells = cells_of(request, plan);
    const Report report = cells.run([&](const CellBlock& block) {
      for (u64 cell = block.first(); cell < block.end(); cell += kMostCellsInBatch) {
        const u64 count = std::min(kMostCellsInBatch, block.end() - cell);
        Cells batch{cells.shape.sizes, cell, std::vector<u32>(round_up(count, 32))};
        unpack_values(block, cell, count, batch.values.data());
        batch.values.resize(count);
        hand_over(take, std::move(batch));
      }
    });
    return call.complete(report, table.game().notes);
  });
}

Report stream(const GameTable& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    TableCall table(job, call);
    return rows_of(job, table, false).stream(take, call);
  });
}

Totals summarise(const GameTable& job, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    kind_of(job.keep, true);
    TableCall table(job, call);
    if (job.makes_rows()) return rows_of(job, table, true).summarise(call);
    return call.complete(table.totals());
  });
}

Report write(const GameTable& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    if (job.genus) return write_genera(job, destination, call);
    TableCall table(job, call);
    if (job.makes_rows()) return write_rows(job, table, destination, call);
    TableView& view = table.view();
    const TableFormat format = format_of(job, table, destination);
    if (format.format == Format::kBfile && view.dimensions() == 2) view.square();
    const auto figure = table.figure_for(destination);
    Output& output = call.open(destination, long_job_of(job, table, format.format));
    if (job.summary) return call.finish(destination, table.totals(), format.format);
    return call.finish(write_table(table.request(), format, figure, output), table.game().notes);
  });
}

}  // namespace nimbit
