// nimbit table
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

ExitCode summarise(const MoveSet& game, const TableView& view, const Arguments& arguments) {
  if (arguments.packed) throw Refusal("--summary writes no cells to pack; drop one of the two");
  if (arguments.filter.kind())
    throw Refusal("--summary has no rows for --records or --first; drop one of the two");
  const bool json = arguments.common.wants_json("--summary");
  const TableJob job =
      cut_to_box(game, view.box(), arguments.grundy.has_value(), arguments.misere.has_value());
  Invocation invocation(arguments.common, "cells");
  const CellStream cells = view.apply(whole_table(job, {invocation.options()}));
  const auto [totals, report] = arguments.slice || arguments.line
                                    ? summarise_cells(cells)
                                    : fill_table(job, {invocation.options()});
  std::vector<Field> fields{{"cells", std::to_string(cells.shape.cells())},
                            {"p_positions", std::to_string(totals.p_positions)}};
  if (job.grundy) {
    fields.push_back({"grundy.sum", std::to_string(totals.sum)});
    fields.push_back({"grundy.max", std::to_string(totals.max)});
  }
  invocation.write_summary(fields, json, report);
  return invocation.finish(report, game.notes);
}

ExitCode run(const Arguments& arguments) {
  const MoveSet game = parse_game(*arguments.game);
  TableView view = view_of(arguments, game.dimensions);
  if (arguments.summary) return summarise(game, view, arguments);
  const bool grundy = arguments.grundy.has_value();
  const auto filter = arguments.filter.kind();
  const Format usual = filter ? Format::kRows : default_format(view.dimensions(), grundy);
  const TableFormat format{arguments.common.chosen_format().value_or(usual),
                           arguments.packed.has_value(), filter};
  check_format(view.dimensions(), grundy, format);
  if (format.format == Format::kBfile && view.dimensions() == 2) view.square();
  const TableJob job = cut_to_box(game, view.box(), grundy, arguments.misere.has_value());
  Invocation invocation(arguments.common, "cells");
  const CellStream cells = view.apply(whole_table(job, {invocation.options()}));
  return invocation.finish(
      write_cells(cells, format, invocation.options().threads, invocation.output()), game.notes);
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
           arguments->filter.first_argument()},
          "bfile, grid, positions, rows, csv, npy, png, or with --summary, json"),
      {"table \"(2,1) (1,3)\" --size 20", "table 2,5,7 --size 100 --grundy",
       "table \"(2,1) (1,3) (5,2) (0,3) (4,0)\" --size 1e5 --summary",
       "table squares --size 1e6 --grundy --first",
       "table wythoff --size 1e4 --grundy --line 0,0:1,1",
       "table nim:3 --size 64 --grundy --slice z=5 -o nim.png"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
