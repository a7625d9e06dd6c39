// nimbit table
#include <fmt/ranges.h>

#include "cli/invocation.hpp"
#include "host/games/notation.hpp"
#include "host/games/table_view.hpp"
#include "host/games/table_writers.hpp"
#include "host/run/errors.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  Value game, size, grundy, misere, packed, summary, slice, window, line;
  FilterArguments filter;
  CommonArguments common;
};

TableView view_of(const Arguments& arguments, std::size_t dimensions) {
  TableView view(parse_box(*arguments.size, dimensions));
  if (arguments.window && (arguments.line || arguments.common.chosen_format() != Format::kPng)) {
    throw Refusal("--window shows part of a picture; add -o FILE.png, and leave out --line");
  }
  if (arguments.slice) view.slice(*arguments.slice);
  if (arguments.window) view.window(*arguments.window);
  if (arguments.line) view.line(*arguments.line);
  return view;
}

TableFormat format_of(const Arguments& arguments, const TableView& view) {
  const auto filter = arguments.filter.kind();
  if (arguments.summary) {
    if (arguments.packed) throw Refusal("--summary writes no cells to pack; drop one of the two");
    if (filter)
      throw Refusal("--summary has no rows for --records or --first; drop one of the two");
    return {arguments.common.wants_json("--summary") ? Format::kJson : Format::kRows};
  }
  const bool grundy = arguments.grundy.has_value();
  const Format usual = filter ? Format::kRows : default_format(view.dimensions(), grundy);
  const TableFormat format{arguments.common.chosen_format().value_or(usual),
                           arguments.packed.has_value(), filter};
  check_format(view.dimensions(), grundy, format);
  return format;
}

// The sieve is quicker for very many moves, but has no state to save short of its whole table.
TableJob job_of(const Arguments& arguments, const MoveSet& game, const TableView& view) {
  const bool grundy = arguments.grundy.has_value();
  const bool misere = arguments.misere.has_value();
  if (!arguments.common.checkpoint_every) return cut_to_box(game, view.box(), grundy, misere);
  if (!game.finite())
    throw Refusal("only a game of finitely many moves keeps checkpoints; drop --checkpoint-every");
  return {view.box(), game.moves, grundy, misere};
}

std::optional<LongJob> describe(const Arguments& arguments, const TableJob& job, Format format) {
  constexpr std::size_t kLongestShown = 200;
  if (job.move_cells || !job.rays.empty()) return std::nullopt;
  std::string moves;
  for (const Point& move : job.moves) {
    if (!fits_box(move, job.sizes)) continue;
    moves += fmt::format("({}) ", fmt::join(std::span(move).first(job.sizes.size()), ","));
  }
  if (moves.size() > kLongestShown)
    moves = fmt::format("{}... [{}] ", moves.substr(0, kLongestShown), Checksum::of(moves));
  std::string text = fmt::format("table {}--size {}", moves, fmt::join(job.sizes, "x"));
  for (const auto& [name, value] : {std::pair{"grundy", arguments.grundy},
                                    {"misere", arguments.misere},
                                    {"packed", arguments.packed},
                                    {"summary", arguments.summary},
                                    {"slice", arguments.slice},
                                    {"window", arguments.window},
                                    {"line", arguments.line}}) {
    if (value) text += fmt::format(" --{}{}{}", name, value->empty() ? "" : " ", *value);
  }
  return LongJob{text + arguments.filter.words(), {.format = format}};
}

std::vector<Field> fields_of(const TableShape& shape, const TableTotals& totals) {
  std::vector<Field> fields{{"cells", std::to_string(shape.cells())},
                            {"p_positions", std::to_string(totals.p_positions)}};
  if (shape.grundy) {
    fields.push_back({"grundy.sum", std::to_string(totals.sum)});
    fields.push_back({"grundy.max", std::to_string(totals.max)});
  }
  return fields;
}

ExitCode run(const Arguments& arguments) {
  const MoveSet game = parse_game(*arguments.game);
  TableView view = view_of(arguments, game.dimensions);
  const TableFormat format = format_of(arguments, view);
  if (format.format == Format::kBfile && view.dimensions() == 2) view.square();
  const TableJob job = job_of(arguments, game, view);
  Invocation invocation(arguments.common, "cells", describe(arguments, job, format.format));
  const TableOptions options{.run = invocation.options(), .journal = invocation.journal()};
  const CellStream cells = view.apply(whole_table(job, options));
  if (!arguments.summary) {
    return invocation.finish(write_cells(cells, format, options.run.threads, invocation.output()),
                             game.notes);
  }
  const auto [totals, report] =
      arguments.slice || arguments.line ? summarise_cells(cells) : fill_table(job, options);
  invocation.write_summary(fields_of(cells.shape, totals), format.format == Format::kJson, report);
  return invocation.finish(report, game.notes);
}

}  // namespace

Command table_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "table",
      "Fill a subtraction game's table: 1 for a P-position, or Grundy values",
      arguments->common.after(
          {{"GAME", "",
            "The moves: 1,3,4 or \"(2,1) (k,0)\", a name such as squares or wythoff, @FILE or "
            "terms:FILE",
            &arguments->game, true},
           {"--size", "SIZE", "1000, 4096x2048 or 256x256x256", &arguments->size, true},
           {"--grundy", "", "Grundy values instead of outcomes", &arguments->grundy},
           {"--misere", "", "The player who cannot move wins", &arguments->misere},
           {"--packed", "", "With npy: eight outcomes to a byte", &arguments->packed},
           {"--summary", "", "Print totals instead of cells", &arguments->summary},
           {"--slice", "AXIS=N", "Keep only the cells with z=5, say, and drop that axis",
            &arguments->slice},
           {"--window", "X0..X1,Y0..Y1", "Draw only this part of the picture", &arguments->window},
           {"--line", "X,Y:DX,DY", "Keep only the cells (X,Y) + k (DX,DY)", &arguments->line},
           arguments->filter.records_argument(),
           arguments->filter.first_argument(),
           arguments->common.checkpoint_argument()},
          "bfile, grid, positions, rows, csv, npy, png, or with --summary, json"),
      {"table \"(2,1) (1,3)\" --size 20", "table 2,5,7 --size 100 --grundy",
       "table \"(2,1) (1,3) (5,2) (0,3) (4,0)\" --size 1e5 --summary",
       "table squares --size 1e6 --grundy --first",
       "table wythoff --size 1e4 --grundy --line 0,0:1,1",
       "table nim:3 --size 64 --grundy --slice z=5 -o nim.png"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
