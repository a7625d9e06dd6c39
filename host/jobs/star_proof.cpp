// The star operator for all heaps.
#include "host/jobs/star_proof.hpp"

#include <fmt/ranges.h>

#include "host/base/numbers.hpp"
#include "host/games/periodicity/certificate.hpp"
#include "host/games/periodicity/recognition.hpp"
#include "host/games/rules/notation.hpp"
#include "host/run/backend.hpp"

namespace nimbit {
namespace {

void add_limit(const MoveSet& game, const Deadline& deadline, StarProof& proof) {
  if (game.dimensions > periodic::kMostHeaps) {
    throw Refusal(
        fmt::format("a limit is proved for at most 3 heaps, and the game has {}", game.dimensions),
        "give a box with `size`");
  }
  const auto [limit, cases] = periodic::prove_limit(game, deadline);
  proof.proved = true;
  for (std::size_t axis = 0; axis < game.dimensions; ++axis) {
    proof.thresholds.push_back(limit.threshold(axis));
    proof.periods.push_back(limit.period(axis));
  }
  if (game.dimensions == 1) proof.limit = as_game(limit);
  proof.sets = std::make_shared<periodic::Iteration>(
      periodic::Iteration{.misere = true, .sets = {limit}, .cases = cases});
}

void add_iterates(const Star& job, const MoveSet& game, const Deadline& deadline,
                  StarProof& proof) {
  // With `steps`, this much work may go into seeing whether the last set has settled.
  constexpr double kStepsToLookAhead = 1e9;
  require_terms_up_to(game, std::nullopt);
  if (game.dimensions > 1) {
    throw Refusal("the iterates of several heaps are found only in a box",
                  "give one with `size`, or ask for the `misere` `limit`");
  }
  if (!periodic::is_recognised(game)) {
    throw Refusal("exact iterates need moves that are finite or plainly eventually periodic",
                  "give a box with `size`");
  }
  const u64 wanted = steps_of(job).value_or(kMaxU64);
  periodic::Iteration iteration{.misere = job.misere, .sets = {periodic::moves_of(game, deadline)}};
  try {
    iteration.extend(wanted, deadline);
    if (job.steps) {
      iteration.extend(round_up(wanted + 1, iteration.cycle()),
                       deadline.with_steps(kStepsToLookAhead));
    }
  } catch (const Error& error) {
    // A lack of memory is a Refusal, and also leaves the iterates so far.
    if (error.kind() != Error::Kind::kUndecided && error.kind() != Error::Kind::kRefused) throw;
    if (iteration.sets.size() <= wanted)
      proof.shortfall = fmt::format("at step {}, {}", iteration.sets.size(), error.what());
  }
  proof.proved = iteration.settled_step().has_value();
  proof.reflexive = iteration.is_reflexive();
  proof.steps = iteration.settled_step().value_or(std::min(wanted, iteration.sets.size() - 1));
  for (const periodic::Table& set : std::span(iteration.sets).first(*proof.steps + 1)) {
    proof.iterates.push_back(
        {.preperiod = set.threshold(), .period = set.period(), .moves = as_game(set)});
  }
  proof.limit = as_game(iteration.at(job.steps && proof.proved ? wanted : *proof.steps));
  proof.lists_all_moves = job.all_steps && !job.window;
  if (!proof.proved) iteration.sets.resize(*proof.steps + 1);
  proof.sets = std::make_shared<periodic::Iteration>(std::move(iteration));
}

}  // namespace

std::optional<u64> steps_of(const Star& job) {
  if (job.limit && !job.misere) throw Refusal("`limit` is for misere play", "add `misere`");
  if (job.limit && (job.steps || job.all_steps))
    throw Refusal("`limit` takes no steps", "leave out `steps` and `all-steps`");
  if (!job.steps) return std::nullopt;
  return parse_number(*job.steps, "`steps`", {0, u64{1} << 32});
}

double budget_of(const Star& job) { return parse_seconds(job.budget.value_or("30"), "`budget`"); }

StarProof prove_star(const Star& job, const MoveSet& game, const Deadline& deadline,
                     const RunOptions& options) {
  steps_of(job);
  StarProof proof{.report = host_report(options, "a proof runs on the host")};
  if (job.limit) {
    add_limit(game, deadline, proof);
  } else {
    add_iterates(job, game, deadline, proof);
  }
  proof.report.unit = periodic::kUnit;
  proof.report.computed = proof.report.verified = proof.sets->cases;
  return proof;
}

StarProof prove_star(const Star& job, const Settings& settings) {
  if (job.size || job.window || job.packed) {
    throw Refusal("a proof holds for all heaps, and has no table",
                  "leave out `packed`, or give a box with `size`");
  }
  const auto work = [job](Call& call, const Deadline& deadline) {
    const MoveSet game = parse_game(job.rules);
    return call.complete(prove_star(job, game, deadline, call.options()), game.notes);
  };
  if (job.limit) return make_search(settings, budget_of(job), work);
  // The iterates are always waited for, so that those that are proved are not thrown away.
  return make_call(settings, "positions",
                   [&](Call& call) { return work(call, call.deadline(budget_of(job))); });
}

std::string to_string(const StarProof& proof) {
  constexpr std::size_t kLongestShown = 200;
  std::string text;
  if (!proof.steps) {
    text = fmt::format("proved true\nthresholds {}\nperiods {}\n", fmt::join(proof.thresholds, " "),
                       fmt::join(proof.periods, " "));
    return proof.limit ? text + "limit " + *proof.limit + '\n' : text;
  }
  bool has_long_moves = false;
  for (u64 step = 0; const auto& [preperiod, period, moves] : proof.iterates) {
    const bool is_shown = proof.lists_all_moves || moves.size() <= kLongestShown;
    has_long_moves = has_long_moves || !is_shown;
    text += fmt::format("step {} preperiod {} period {}{}\n", step++, preperiod, period,
                        is_shown ? " moves " + moves : "");
  }
  text += fmt::format("steps {}\nproved {}\nreflexive {}\nlimit {}\n", *proof.steps, proof.proved,
                      proof.reflexive ? fmt::to_string(*proof.reflexive) : "unknown",
                      proof.limit.value());
  if (has_long_moves) text += "# long sets are printed with `all-steps`, and without a window\n";
  return proof.shortfall.empty() ? text : text + "undecided: " + proof.shortfall + '\n';
}

std::string certificate_of(const StarProof& proof) {
  if (!proof.sets) throw Refusal("this proof did not come from prove_star()");
  return proof.steps ? certificate_of(*proof.sets) : certificate_of_limit(proof.sets->sets[0]);
}

}  // namespace nimbit
