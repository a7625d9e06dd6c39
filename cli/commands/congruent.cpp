// nimbit congruent
#include <fmt/format.h>

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/lattice/congruence.hpp"
#include "host/lattice/search.hpp"
#include "host/solve/positions.hpp"

namespace nimbit::cli {
namespace {

using solver::Position;

struct Arguments {
  GameArguments game;
  Value p, q;
  BudgetArgument budget;
  CommonArguments common;
};

Position position_of(const std::string& word, const AnyGame& game) {
  const std::size_t dimensions = game.dimensions();
  const bool heap = game.heaps && dimensions > 1 && solver::are_single_heaps({word});
  const solver::Sum read = solver::parse_positions({word}, heap ? 1 : dimensions, warn);
  if (read.size() > 1) throw Refusal(fmt::format("{} holds several positions", word), "give one");
  if (!heap) return read[0];
  if (read[0][0] > dimensions)
    throw Refusal(fmt::format("a heap is larger than --max-heap {}", dimensions));
  Position counts(dimensions);
  if (read[0][0] > 0) counts[read[0][0].get_ui() - 1] = 1;
  return counts;
}

// Throws Undecided.
std::optional<lattice::Witness> tell_apart(const lattice::Game& game, const Position& p,
                                           const Position& q, const Deadline& deadline,
                                           const RunOptions& options) {
  if (p == q) return std::nullopt;
  lattice::Search search;
  try {
    if (auto witness = witness_by_table(game, p, q, deadline)) return witness;
    search = find_strategy(game, deadline);
    if (search.proved) {
      verify_strategy(game, *search.proved, options);
      return witness_by_strategy(game, *search.proved, p, q, deadline);
    }
  } catch (const Undecided&) {
    throw Undecided("time ran out", "raise --budget");
  }
  throw Undecided("no small position tells them apart, and " + search.excuse());
}

// What may be added to both positions. Only in a game whose positions count heaps is that a sum of
// games, as solve means it.
std::string what_is_added(const AnyGame& given, const lattice::Game& game) {
  if (given.heaps)
    return fmt::format("whatever heaps of up to {} beans are added", game.dimensions);
  return game.is_squarefree()
             ? "whatever position is added"
             : "whatever is added as a vector (which is not playing it beside them, as in solve)";
}

std::string as_text(const std::optional<lattice::Witness>& witness, const std::string& added) {
  if (!witness)
    return fmt::format("congruent yes\nproved: their outcomes are the same, {}\n", added);
  return fmt::format(
      "congruent no\nwitness {}\nwith it added, the {} is a P-position and the other is not\n",
      solver::describe({witness->r}), witness->first_is_p ? "first" : "second");
}

ExitCode run(const Arguments& arguments) {
  const Deadline deadline(arguments.budget.seconds());
  const bool json = arguments.common.wants_json("a congruence");
  Invocation invocation(arguments.common, "positions");
  invocation.start_budget(deadline.seconds_left(), json, R"({"congruent":null,"witness":null)");
  const AnyGame given = arguments.game.parse();
  const lattice::Game game = given.as_lattice();
  const Position p = position_of(*arguments.p, given);
  const Position q = position_of(*arguments.q, given);
  const RunReport report = host_report(invocation.options(), "a proof runs on the host");
  try {
    const auto witness = tell_apart(game, p, q, deadline, invocation.options());
    invocation.answer(
        json ? fmt::format(R"({{"congruent":{},"witness":{}{})", !witness,
                           witness ? solver::describe({witness->r}, {',', '[', ']', "\""}) : "null",
                           invocation.json_tail(report))
             : as_text(witness, what_is_added(given, game)));
    return invocation.finish(report, given.notes_on_sums());
  } catch (const Undecided& error) {
    return invocation.give_up(error.what());
  }
}

}  // namespace

Command congruent_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "congruent",
      "Prove that two positions stay alike whatever vector is added, or tell them apart",
      arguments->common.after(
          arguments->game.before({{"P", "", "A position, such as \"(2,0)\"", &arguments->p, true},
                                  {"Q", "", "Another", &arguments->q, true},
                                  arguments->budget.argument()}),
          "Text by default, or json"),
      {"congruent \"(1,0) (0,1) (-1,1)\" 0,1 0,3 --misere",
       "congruent kayles 1 4 --max-heap 5 --misere"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
