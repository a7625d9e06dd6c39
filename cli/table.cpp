// nimbit table
#include "cli/invocation.hpp"
#include "host/games/notation.hpp"
#include "host/games/table_writers.hpp"
#include "host/run/errors.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  Value game, size, grundy, misere, packed, summary;
  CommonArguments common;
};

ExitCode summarise(const TableJob& job, const Arguments& arguments) {
  if (arguments.packed) throw Refusal("--summary writes no cells to pack; drop one of the two");
  const bool json = arguments.common.wants_json("--summary");
  Invocation invocation(arguments.common, "cells");
  const auto [totals, report] = fill_table(job, {invocation.options()});
  std::vector<Field> fields{{"cells", std::to_string(report.computed)},
                            {"p_positions", std::to_string(totals.p_positions)}};
  if (job.grundy) {
    fields.push_back({"grundy.sum", std::to_string(totals.sum)});
    fields.push_back({"grundy.max", std::to_string(totals.max)});
  }
  invocation.write_summary(fields, json, report);
  return invocation.finish(report);
}

ExitCode run(const Arguments& arguments) {
  const MoveSet game = parse_game(*arguments.game);
  const TableJob job = cut_to_box(game, parse_box(*arguments.size, game.dimensions),
                                  arguments.grundy.has_value(), arguments.misere.has_value());
  check_limits(job);
  if (arguments.summary) return summarise(job, arguments);
  const TableFormat format{arguments.common.chosen_format().value_or(default_format(job)),
                           arguments.packed.has_value()};
  check_format(job, format);
  Invocation invocation(arguments.common, "cells");
  return invocation.finish(write_table(job, {invocation.options()}, format, invocation.output()));
}

}  // namespace

Command table_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"table",
          "Fill a subtraction game's table: 1 for a P-position, or Grundy values",
          arguments->common.after(
              {{"GAME", "", "The moves: 1,3,4 or \"(2,1) (1,3)\", in up to 8 dimensions",
                &arguments->game, true},
               {"--size", "SIZE", "1000, 4096x2048 or 256x256x256", &arguments->size, true},
               {"--grundy", "", "Grundy values instead of outcomes", &arguments->grundy},
               {"--misere", "", "The player who cannot move wins", &arguments->misere},
               {"--packed", "", "With npy: eight outcomes to a byte", &arguments->packed},
               {"--summary", "", "Print totals instead of cells", &arguments->summary}},
              "bfile, grid, positions, rows, csv, npy, png, or with --summary, json"),
          {"table \"(2,1) (1,3)\" --size 20", "table 2,5,7 --size 100 --grundy",
           "table \"(2,1) (1,3) (5,2) (0,3) (4,0)\" --size 1e5 --summary",
           "table \"(1,2) (3,1) (0,5)\" --size 300 --grundy -o game.png"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
