#include <fmt/ranges.h>

#include "host/api/call.hpp"
#include "host/base/machine.hpp"
#include "host/cells/view.hpp"
#include "host/cells/writers.hpp"
#include "host/subtraction/rules/notation.hpp"

namespace nimbit {
namespace {

TableView view_of(const GameTable& job, const AnyGame& game) {
  if (game.dimensions() > kMaxDimensions) {
    throw Refusal(fmt::format("a table has at most {} dimensions, and the game has {}",
                              kMaxDimensions, game.dimensions()),
                  "use solve");
  }
  TableView view(parse_box(job.size.value_or(""), game.dimensions()));
  if (job.slice) view.slice(*job.slice);
  if (job.window) view.window(*job.window);
  if (job.every && job.line) throw Refusal("`line` has a step of its own", "leave out `every`");
  if (job.every) view.every(*job.every);
  if (job.line) view.line(*job.line);
  return view;
}

// The stream refers to the view.
CellStream cells_of(const GameTable& job, const AnyGame& game, const TableView& view,
                    const TableOptions& options) {
  return view.apply(game.table(view.box(), job.grundy, options));
}

TableFormat format_of(const GameTable& job, const TableView& view, const Destination& destination) {
  const auto filter = kind_of(job.keep, job.summary);
  if (job.summary && job.packed)
    throw Refusal("`summary` writes no cells to pack", "drop one of the two");
  if (job.summary) return {summary_format(destination)};
  const Format usual = filter ? Format::kRows : default_format(view.dimensions(), job.grundy);
  const TableFormat format{destination.channel().format().value_or(usual), job.packed, filter};
  check_format(view.dimensions(), job.grundy, format);
  return format;
}

// The game as a checkpoint names it. None if the table keeps no checkpoint.
std::optional<std::string> name_resumable(const GameTable& job, const AnyGame& game,
                                          const std::vector<u64>& box,
                                          const Destination::Channel& channel) {
  constexpr std::size_t kLongestShown = 200;
  const bool asked = channel.options.checkpoint_every.has_value();
  if (asked && !game.is_resumable()) {
    throw Refusal("only MARK-t and subtraction games of finitely many moves keep checkpoints",
                  "drop `checkpoint-every`");
  }
  if (!game.is_resumable() || channel.path.empty()) return std::nullopt;
  const auto* set = std::get_if<MoveSet>(&game.rules);
  if (set == nullptr) return fmt::format("mark:{}", std::get<HeapRules>(game.rules).mark);
  // The sieve is quicker for very many moves, but has no state to save short of its whole table.
  // A checkpoint that is already there may be this job's own, from a run that asked for one.
  if (!asked && !has_checkpoint_beside(channel.path) &&
      cut_to_box(*set, box, job.grundy, game.misere).move_cells)
    return std::nullopt;
  std::string moves;
  for (const Point& move : set->moves) {
    moves += fmt::format("{}({})", moves.empty() ? "" : " ",
                         fmt::join(std::span(move).first(box.size()), ","));
  }
  if (moves.size() <= kLongestShown) return moves;
  return fmt::format("{}... [{}]", moves.substr(0, kLongestShown), Checksum::of(moves));
}

LongJob describe(const GameTable& job, const std::string& game, const std::vector<u64>& box,
                 Format format) {
  return {"table " + game + job_words("size", fmt::to_string(fmt::join(box, "x"))) +
              job_flag("grundy", job.grundy) + job_flag("misere", job.game.misere) +
              job_flag("packed", job.packed) + job_flag("summary", job.summary) +
              job_words("slice", job.slice) + job_words("window", job.window) +
              job_words("every", job.every) + job_words("line", job.line) + job_flags(job.keep),
          {.format = format},
          /*resumable=*/true,
          /*has_shards=*/false};
}

Totals totals_of(const CellStream& cells, const AnyGame& game) {
  const auto [found, report] = summarise_cells(cells);
  Totals totals{{{"cells", std::to_string(cells.shape.cells())},
                 {"p_positions", std::to_string(found.p_positions)}},
                report};
  totals.report.notes = game.notes;
  if (cells.shape.grundy) {
    totals.fields.push_back({"grundy.sum", std::to_string(found.sum)});
    totals.fields.push_back({"grundy.max", std::to_string(found.max)});
  }
  return totals;
}

}  // namespace

Table gather(const CellStream& cells) {
  require_memory(sizeof(u32) * static_cast<double>(cells.shape.cells()), "this table",
                 "make the box smaller");
  Table table{cells.shape.sizes, {}};
  table.cells.reserve(cells.shape.cells());
  table.report = cells.run([&](const CellBlock& block) {
    for (u64 cell = block.first(); cell < block.end(); ++cell)
      table.cells.push_back(block.value(cell));
  });
  return table;
}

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
  return make_call(settings, "cells", [&](Call& call) {
    const AnyGame parsed = call.parse(game);
    if (sizes.size() != parsed.dimensions() || std::ranges::count(sizes, 0) > 0)
      throw Refusal(fmt::format("the game needs {} sizes, none of them 0", parsed.dimensions()));
    count_cells(sizes);
    const bool grundy = values == Table::Values::kGrundy;
    return call.complete(gather(parsed.table(sizes, grundy, {call.options()})), parsed.notes);
  });
}

Report stream(const GameTable& job, const std::function<void(Cells&&)>& take,
              const Settings& settings) {
  constexpr u64 kMostCellsInBatch = 1 << 20;
  return make_call(settings, "cells", [&](Call& call) {
    if (kind_of(job.keep)) throw Refusal("a stream has every cell", "drop `records` and `first`");
    const AnyGame game = call.parse(job.game);
    const TableView view = view_of(job, game);
    const CellStream cells = cells_of(job, game, view, {call.options()});
    const Report report = cells.run([&](const CellBlock& block) {
      for (u64 cell = block.first(); cell < block.end();) {
        Cells batch{cells.shape.sizes, cell};
        batch.values.resize(std::min(kMostCellsInBatch, block.end() - cell));
        for (u32& value : batch.values) value = block.value(cell++);
        hand_over(take, std::move(batch));
      }
    });
    return call.complete(report, game.notes);
  });
}

Totals summarise(const GameTable& job, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    kind_of(job.keep, true);
    const AnyGame game = call.parse(job.game);
    return call.complete(
        totals_of(cells_of(job, game, view_of(job, game), {call.options()}), game));
  });
}

Report write(const GameTable& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    const AnyGame game = call.parse(job.game);
    if (job.window && (job.line || destination.channel().format() != Format::kPng))
      throw Refusal("`window` shows part of a picture",
                    "add `output` FILE.png, and leave out `line`");
    TableView view = view_of(job, game);
    const TableFormat format = format_of(job, view, destination);
    if (format.format == Format::kBfile && view.dimensions() == 2) view.square();
    std::optional<LongJob> long_job;
    if (const auto name = name_resumable(job, game, view.box(), destination.channel()))
      long_job = describe(job, *name, view.box(), format.format);
    Output& output = call.open(destination, long_job);
    TableOptions options{.run = call.options(), .journal = call.journal()};
    // A b-file of two heaps has the lower half of its square.
    if (format.format == Format::kBfile) {
      options.run = options.run.for_bfile(static_cast<double>(count_cells(view.box())) /
                                          static_cast<double>(view.dimensions()));
    }
    const CellStream cells = cells_of(job, game, view, options);
    if (job.summary) return call.finish(destination, totals_of(cells, game), format.format);
    return call.finish(write_cells(cells, format, options.run.threads, output), game.notes);
  });
}

}  // namespace nimbit
