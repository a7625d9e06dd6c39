#include "host/include/nimbit/star.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/cells/table_figure.hpp"
#include "host/cells/writers.hpp"
#include "host/games/rules/notation.hpp"
#include "host/games/subtraction/star.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {
namespace {

using Say = std::function<void(const std::string& line)>;

// Reads the whole stream into memory.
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

StarJob plan(const Star& star, std::size_t dimensions) {
  StarJob job{parse_box(star.size.value_or(""), dimensions), star.misere, star.limit};
  if (star.steps) job.steps = parse_number(*star.steps, "`steps`", {0, u64{1} << 32});
  job.keep_all = star.all_steps;
  if (job.limit && !job.misere) throw Refusal("`limit` is for misere play", "add `misere`");
  if (job.limit && (job.steps || job.keep_all))
    throw Refusal("`limit` takes no steps", "leave out `steps` and `all-steps`");
  if (job.keep_all && dimensions == kMaxDimensions)
    throw Refusal("`all-steps` adds an axis, and the limit is 8",
                  "write each iterate with `steps`");
  return job;
}

// None if the sets are not written.
std::optional<TableFormat> format_of(const StarJob& job, bool packed,
                                     const Destination::Channel& channel) {
  const auto chosen = channel.format();
  if (chosen == Format::kJson || (!chosen && !channel.options.output)) {
    if (job.keep_all || packed)
      throw Refusal("`all-steps` and `packed` are for tables", "add `output` FILE or `format`");
    return std::nullopt;
  }
  const std::size_t dimensions =
      job.sizes.size() + (job.keep_all && !is_picture(chosen.value_or(Format::kRows)) ? 1 : 0);
  const TableFormat format{chosen.value_or(default_format(dimensions, false)), packed};
  if (job.keep_all && format.format == Format::kBfile)
    throw Refusal("a b-file holds one iterate", "leave out `all-steps`");
  if (is_picture(format.format) && dimensions > 2) {
    throw Refusal(fmt::format("{} shows one or two dimensions", name_of(format.format)),
                  "write positions, or draw them with table @FILE `slice`");
  }
  check_format(dimensions, false, format);
  return format;
}

StarResult run(const MoveSet& game, const StarJob& job, const Call& call, const Say& say) {
  StarResult result =
      iterate_star(game, job, {.run = call.options(), .journal = call.journal()},
                   [&](u64 step, u64 moves) { say(fmt::format("step {} moves {}", step, moves)); });
  if (result.steps) say(fmt::format("steps {}", *result.steps));
  say(fmt::format("moves {}", result.moves));
  say(fmt::format("settled_in_box {}", result.settled));
  say(fmt::format("reflexive {}", result.reflexive));
  say(result.steps ? "# this holds for the box only: a larger one may take more steps"
                   : "# reflexive holds for the box only");
  return result;
}

void draw(const StarJob& job, const StarResult& result, figure::Style style, Output& output) {
  style.caption = job.keep_all   ? ""
                  : result.steps ? fmt::format("step {}", job.steps.value_or(*result.steps))
                                 : "the limit";
  TableFigure figure{std::move(style), {}, "no move", "move", "moves"};
  for (const std::string& name : axis_names(job.sizes.size()))
    figure.axes.push_back({name, 0, job.sizes[figure.axes.size()] - 1, 1});
  if (job.keep_all) return output.write(draw_iterates(job.sizes, result.sets, figure));
  draw_table(stream_of(job, result), figure, 1, output);
}

Iterates without_sets(const StarResult& result) {
  return {result.steps, result.moves, result.settled, result.reflexive, {}, result.report};
}

}  // namespace

Iterates iterate(const Star& job, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    const MoveSet game = parse_game(job.rules);
    const StarJob planned = plan(job, game.dimensions);
    const StarResult result = run(game, planned, call, std::bind_front(&Call::tell, &call));
    Iterates iterates = without_sets(result);
    iterates.sets = gather(stream_of(planned, result));
    return call.complete(std::move(iterates), game.notes);
  });
}

Report write(const Star& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "cells", [&](Call& call) {
    const MoveSet game = parse_game(job.rules);
    const StarJob planned = plan(job, game.dimensions);
    const std::optional<TableFormat> format = format_of(planned, job.packed, destination.channel());
    const bool json = destination.channel().format() == Format::kJson;
    const auto style = destination.channel().figure(
        fmt::format("{} iterates of {}", job.misere ? "Mis\u00E8re star" : "Star", job.rules));
    if (style && style->log)
      throw Refusal("`log` scales a plot, and an iterate is a picture of its cells",
                    "leave it out");
    const Format written = format ? format->format : json ? Format::kJson : Format::kRows;
    Output& output =
        call.open(destination,
                  LongJob{.words = options::words_of(job),
                          .readings = {{"", stored_name(game)},
                                       {"size", fmt::to_string(fmt::join(planned.sizes, "x"))}},
                          .recipe = {.rows = {written}},
                          .resumable = !job.limit || call.options().backend != Backend::kReference,
                          .has_shards = false});
    const StarResult result = run(game, planned, call, [&](const std::string& line) {
      format || json ? call.tell(line) : output.write(line + '\n');
    });
    if (json) {
      destination.write_json(to_json(without_sets(result)), call.complete(result.report));
    } else if (style) {
      draw(planned, result, *style, output);
    } else if (format && job.all_steps && format->format == Format::kPng) {
      output.write(draw_sets(planned.sizes, result.sets));
    } else if (format) {
      write_cells(stream_of(planned, result), *format, call.options().threads, output);
    }
    return call.finish(result.report, game.notes);
  });
}

}  // namespace nimbit
