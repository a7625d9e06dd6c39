// nimbit star
#include "host/subtraction/star.hpp"

#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/cells/picture.hpp"
#include "host/cells/writers.hpp"
#include "host/subtraction/rules/notation.hpp"

namespace nimbit::cli {
namespace {

struct Arguments {
  Value game, size, misere, limit, steps, all_steps, packed;
  CommonArguments common;
};

StarJob job_of(const Arguments& arguments, std::size_t dimensions) {
  StarJob job{parse_box(*arguments.size, dimensions), arguments.misere.has_value(),
              arguments.limit.has_value()};
  if (arguments.steps) job.steps = parse_number(*arguments.steps, "--steps", {0, u64{1} << 32});
  job.keep_all = arguments.all_steps.has_value();
  if (job.limit && !job.misere) throw Refusal("--limit is for misere play", "add --misere");
  if (job.limit && (job.steps || job.keep_all))
    throw Refusal("--limit takes no steps", "leave out --steps and --all-steps");
  if (job.keep_all && dimensions == kMaxDimensions) {
    throw Refusal("--all-steps adds an axis, and the limit is 8",
                  "write each iterate with --steps");
  }
  return job;
}

// None if the result is the report.
std::optional<TableFormat> format_of(const Arguments& arguments, const StarJob& job) {
  const auto chosen = arguments.common.chosen_format();
  if (chosen == Format::kJson || (!chosen && !arguments.common.output)) {
    if (job.keep_all || arguments.packed)
      throw Refusal("--all-steps and --packed are for tables", "add -o FILE or --format");
    return std::nullopt;
  }
  const std::size_t dimensions =
      job.sizes.size() + (job.keep_all && chosen != Format::kPng ? 1 : 0);
  const TableFormat format{chosen.value_or(default_format(dimensions, false)),
                           arguments.packed.has_value()};
  if (job.keep_all && format.format == Format::kBfile)
    throw Refusal("a b-file holds one iterate", "leave out --all-steps");
  if (format.format == Format::kPng && dimensions > 2) {
    throw Refusal("png shows one or two dimensions",
                  "write positions, or draw them with table @FILE --slice");
  }
  check_format(dimensions, false, format);
  return format;
}

std::vector<std::string> closing_lines(const StarResult& result) {
  std::vector<std::string> lines;
  if (result.steps) lines.push_back(fmt::format("steps {}", *result.steps));
  lines.push_back(fmt::format("moves {}", result.moves));
  lines.push_back(fmt::format("settled_in_box {}", result.settled));
  lines.push_back(fmt::format("reflexive {}", result.reflexive));
  lines.emplace_back(result.steps
                         ? "# this holds for the box only: a larger one may take more steps"
                         : "# reflexive holds for the box only");
  return lines;
}

ExitCode run(const Arguments& arguments) {
  const MoveSet game = parse_game(*arguments.game, warn);
  const StarJob job = job_of(arguments, game.dimensions);
  const std::optional<TableFormat> format = format_of(arguments, job);
  const bool json = arguments.common.chosen_format() == Format::kJson;
  Invocation invocation(arguments.common, "cells");
  Output& output = invocation.output();
  const auto report = [&](const std::string& line) {
    format || json ? invocation.note(line) : output.write(line + '\n');
  };
  const StarResult result = iterate_star(
      game, job, {invocation.options()},
      [&](u64 step, u64 moves) { report(fmt::format("step {} moves {}", step, moves)); });
  for (const std::string& line : closing_lines(result)) report(line);
  if (json) {
    output.write(fmt::format(R"({{"steps":{},"moves":"{}","settled_in_box":{},"reflexive":{}{})",
                             result.steps ? fmt::format("\"{}\"", *result.steps) : "null",
                             result.moves, result.settled, result.reflexive,
                             invocation.json_tail(result.report)));
  } else if (format && job.keep_all && format->format == Format::kPng) {
    output.write(draw_sets(job.sizes, result.sets));
  } else if (format) {
    write_cells(stream_of(job, result), *format, invocation.options().threads, output);
  }
  return invocation.finish(result.report, game.notes);
}

}  // namespace

Command star_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {"star",
          "Iterate the star operator: a game's P-positions become the next game's moves",
          arguments->common.after(
              {{"GAME", "", "The moves, as for table", &arguments->game, true},
               {"--size", "SIZE", "1000, 4096x2048 or 256x256x256", &arguments->size, true},
               {"--misere", "", "The player who cannot move wins", &arguments->misere},
               {"--limit", "", "With --misere: build the limit in one pass", &arguments->limit},
               {"--steps", "K", "Take K steps, instead of going on until it settles",
                &arguments->steps},
               {"--all-steps", "", "Write every iterate, with the step as first axis",
                &arguments->all_steps},
               {"--packed", "", "With npy: eight cells to a byte", &arguments->packed}},
              "A report by default; the last set as bfile, grid, positions, rows, csv, npy or png; "
              "or json"),
          {"star 4,9 --size 72 --misere", "star wythoff --size 100 --steps 1 --format positions",
           "star \"(4,0) (0,3)\" --size 200 --misere --all-steps -o iterates.png"},
          [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
