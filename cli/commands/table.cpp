// nimbit table
#include <fmt/ranges.h>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/cells/view.hpp"
#include "host/cells/writers.hpp"
#include "host/subtraction/fill/table.hpp"
#include "host/subtraction/rules/notation.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  GameArguments game;
  Value size, grundy, packed, summary, slice, window, every, line;
  FilterArguments filter;
  CommonArguments common;
};

TableView view_of(const Arguments& arguments, std::size_t dimensions) {
  TableView view(parse_box(*arguments.size, dimensions));
  if (arguments.window && (arguments.line || arguments.common.chosen_format() != Format::kPng)) {
    throw Refusal("--window shows part of a picture", "add -o FILE.png, and leave out --line");
  }
  if (arguments.slice) view.slice(*arguments.slice);
  if (arguments.window) view.window(*arguments.window);
  if (arguments.every && arguments.line)
    throw Refusal("--line has a step of its own", "leave out --every");
  if (arguments.every) view.every(*arguments.every);
  if (arguments.line) view.line(*arguments.line);
  return view;
}

TableFormat format_of(const Arguments& arguments, const TableView& view) {
  const auto filter = arguments.filter.kind();
  if (arguments.summary) {
    if (arguments.packed) throw Refusal("--summary writes no cells to pack", "drop one of the two");
    if (filter)
      throw Refusal("--summary has no rows for --records or --first", "drop one of the two");
    return {arguments.common.wants_json("--summary") ? Format::kJson : Format::kRows};
  }
  const bool grundy = arguments.grundy.has_value();
  const Format usual = filter ? Format::kRows : default_format(view.dimensions(), grundy);
  const TableFormat format{arguments.common.chosen_format().value_or(usual),
                           arguments.packed.has_value(), filter};
  check_format(view.dimensions(), grundy, format);
  return format;
}

// None if the table keeps no checkpoint.
std::optional<std::string> name_resumable(const Arguments& arguments, const AnyGame& game,
                                          const std::vector<u64>& box) {
  constexpr std::size_t kLongestShown = 200;
  const bool asked = arguments.common.checkpoint_every.has_value();
  if (asked && !game.is_resumable()) {
    throw Refusal("only MARK-t and subtraction games of finitely many moves keep checkpoints",
                  "drop --checkpoint-every");
  }
  if (!game.is_resumable() || arguments.common.output.value_or("-") == "-") return std::nullopt;
  const auto* set = std::get_if<MoveSet>(&game.rules);
  if (set == nullptr) return fmt::format("mark:{}", std::get<HeapRules>(game.rules).mark);
  // The sieve is quicker for very many moves, but has no state to save short of its whole table.
  // A checkpoint that is already there may be this job's own, from a run that asked for one.
  if (!asked && !has_checkpoint_beside(arguments.common.output.value_or("")) &&
      cut_to_box(*set, box, arguments.grundy.has_value(), game.misere).move_cells)
    return std::nullopt;
  std::string moves;
  for (const Point& move : set->moves) {
    moves += fmt::format("{}({})", moves.empty() ? "" : " ",
                         fmt::join(std::span(move).first(box.size()), ","));
  }
  if (moves.size() <= kLongestShown) return moves;
  return fmt::format("{}... [{}]", moves.substr(0, kLongestShown), Checksum::of(moves));
}

std::optional<LongJob> describe(const Arguments& arguments, const AnyGame& game,
                                const std::vector<u64>& box, Format format) {
  const auto name_of_game = name_resumable(arguments, game, box);
  if (!name_of_game) return std::nullopt;
  std::string text = fmt::format("table {} --size {}", *name_of_game, fmt::join(box, "x"));
  for (const auto& [name, value] : {std::pair{"grundy", arguments.grundy},
                                    {"misere", arguments.game.misere},
                                    {"packed", arguments.packed},
                                    {"summary", arguments.summary},
                                    {"slice", arguments.slice},
                                    {"window", arguments.window},
                                    {"every", arguments.every},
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
  const AnyGame game = arguments.game.parse();
  if (game.dimensions() > kMaxDimensions) {
    throw Refusal(fmt::format("a table has at most {} dimensions, and the game has {}",
                              kMaxDimensions, game.dimensions()),
                  "use solve");
  }
  TableView view = view_of(arguments, game.dimensions());
  const TableFormat format = format_of(arguments, view);
  if (format.format == Format::kBfile && view.dimensions() == 2) view.square();
  Invocation invocation(arguments.common, "cells",
                        describe(arguments, game, view.box(), format.format));
  TableOptions options{.run = invocation.options(), .journal = invocation.journal()};
  // A b-file of two heaps has the lower half of its square.
  if (format.format == Format::kBfile) {
    options.run = options.run.for_bfile(static_cast<double>(count_cells(view.box())) /
                                        static_cast<double>(view.dimensions()));
  }
  const CellStream cells =
      view.apply(game.table(view.box(), arguments.grundy.has_value(), options));
  if (!arguments.summary) {
    return invocation.finish(write_cells(cells, format, options.run.threads, invocation.output()),
                             game.notes);
  }
  const auto [totals, report] = summarise_cells(cells);
  invocation.write_summary(fields_of(cells.shape, totals), format.format == Format::kJson, report);
  return invocation.finish(report, game.notes);
}

}  // namespace

Command table_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "table",
      "Fill a game's table: 1 for a P-position, or Grundy values",
      arguments->common.after(
          arguments->game.before(
              {{"--size", "SIZE", "1000, 4096x2048 or 256x256x256", &arguments->size, true},
               {"--grundy", "", "Grundy values instead of outcomes", &arguments->grundy},
               {"--packed", "", "With npy: eight outcomes to a byte", &arguments->packed},
               {"--summary", "", "Print totals instead of cells", &arguments->summary},
               {"--slice", "AXIS=N", "Keep only the cells with z=5, say, and drop that axis",
                &arguments->slice},
               {"--window", "X0..X1,Y0..Y1", "Draw only this part of the picture",
                &arguments->window},
               {"--every", "N", "Keep only each N-th cell along each axis", &arguments->every},
               {"--line", "X,Y:DX,DY", "Keep only the cells (X,Y) + k (DX,DY)", &arguments->line},
               arguments->filter.records_argument(),
               arguments->filter.first_argument(),
               arguments->common.checkpoint_argument()}),
          "bfile, grid, positions, rows, csv, npy, png, or with --summary, json"),
      {"table \"(2,1) (1,3)\" --size 20", "table 2,5,7 --size 100 --grundy",
       "table \"(2,1) (1,3) (5,2) (0,3) (4,0)\" --size 1e5 --summary",
       "table squares --size 1e6 --grundy --first",
       "table wythoff --size 1e4 --grundy --line 0,0:1,1",
       "table nim:3 --size 64 --grundy --slice z=5 -o nim.png",
       "table fink --size 768x768x2 --slice z=1 --every 6 -o fink.png"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
