#include "host/games/solve/solve.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/base/overloaded.hpp"
#include "host/run/backend.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::solver {
namespace {

using enum Method::Scope;

// The reference's work is counted in the positions that it looks at.
constexpr u64 kSampleWork = 8000;
constexpr double kBytesForWork = 200;
constexpr u64 kLeastWorkForACell = 4;

u64 work_in_budget(const Problem& problem) {
  return static_cast<u64>(std::min({problem.deadline.seconds_of_work() * tuning::kSumsInASecond,
                                    usable_memory() / kBytesForWork, 1e15}));
}

std::optional<Answer> by_reference(const Solver& solver, const Problem& problem, u64 most_work) {
  const auto box = box_around(problem.positions, most_work / kLeastWorkForACell);
  if (!solver.reference || !box) return std::nullopt;
  reference::Sum sum;
  for (const Position& position : problem.positions) {
    sum.emplace_back();
    for (const mpz_class& entry : position) sum.back().push_back(entry.get_ui());
  }
  const auto solution =
      reference::solve_sum(solver.reference(*box), sum, problem.play.misere, most_work);
  if (!solution) return std::nullopt;
  Answer answer{.is_p = solution->value == 0};
  if (!problem.play.misere) answer.grundy = solution->value;
  if (!solution->after) return answer;
  Sum& after = answer.after.emplace();
  for (const auto& position : *solution->after)
    after.emplace_back(position.begin(), position.end());
  return answer;
}

void compare(const Problem& problem, const Answer& found, const Answer& expected) {
  if (found.is_p == expected.is_p && found.after == expected.after &&
      (!found.grundy || found.grundy == expected.grundy)) {
    return;
  }
  const auto show = [](const Answer& answer) {
    return fmt::format("{}{}{}", answer.is_p ? "P" : "N",
                       answer.grundy ? " of value " + answer.grundy->get_str() : "",
                       answer.after ? " with a move to " + in_quotes(describe(*answer.after)) : "");
  };
  throw Mismatch(fmt::format("{} is {}, and the reference has {}",
                             in_quotes(describe(problem.positions)), show(found), show(expected)));
}

// Checks an answer too large for the reference, and returns a phrase that says what was checked.
std::string check_indirectly(const Solver& solver, const Method& method, const Problem& problem,
                             const Answer& answer) {
  Problem other = problem;
  other.deadline = problem.options.deadline();
  // A misere search has just looked up the outcome after its move, and is too slow to repeat.
  if (answer.after && method.scope != kMisereSum) {
    other.positions = *answer.after;
    if (!method.answer(other).is_p) throw Mismatch("the winning move leads to an N-position");
  }
  for (const u64 modulus : {127U, 11U, 3U}) {
    other.positions = problem.positions;
    for (Position& position : other.positions) {
      for (mpz_class& entry : position) entry %= modulus;
    }
    const auto expected = by_reference(solver, other, kSampleWork);
    if (!expected) continue;
    compare(other, method.answer(other), *expected);
    return ", which agrees with the reference on smaller heaps";
  }
  return "";
}

void verify(const Solver& solver, const Method& method, const Problem& problem, Answer& answer) {
  Report& report = answer.report;
  const Verify mode = problem.options.verify;
  std::string name = answer.method_name.empty() ? method.name : answer.method_name;
  if (!method.verifies) {
    report = host_report(problem.options, "it ran on the host");
    report.computed = problem.positions.size();
  }
  const bool thorough = !method.verifies && (mode == Verify::kCross || mode == Verify::kFull);
  if (mode != Verify::kOff) {
    const auto expected =
        by_reference(solver, problem, thorough ? work_in_budget(problem) : kSampleWork);
    if (expected) {
      compare(problem, answer, *expected);
      if (!method.verifies) report.verified = report.computed;
    } else if (thorough) {
      throw Refusal(
          fmt::format(
              "the answer comes from {}, and the reference cannot repeat it within `budget`", name),
          "use `verify` sample");
    } else if (!method.verifies) {
      name += check_indirectly(solver, method, problem, answer);
    }
  }
  report.remark = "by " + name + (report.remark.empty() ? "" : "; " + report.remark);
}

}  // namespace

bool applies(const Method& method, const Problem& problem) {
  const bool single = problem.positions.size() == 1;
  const bool grundy = problem.play.grundy;
  if (method.scope == kAll) return grundy != problem.play.misere;
  if (method.scope == kMisereSum) return problem.play.misere && !single;
  return grundy ? method.scope != kOutcome : single && method.scope != kGrundy;
}

Solver solver_for(const AnyGame& game, const std::vector<std::string>& words, Problem& problem) {
  const std::size_t dimensions = game.dimensions();
  const bool as_heaps = game.heaps && dimensions > 1 && are_single_heaps(words);
  problem.play.misere = game.misere;
  problem.positions = parse_positions(words, as_heaps ? 1 : dimensions);
  const auto of_board = [&](const FiniteRules& board) {
    if (!board.defeated.empty() && (as_heaps || problem.positions.size() > 1))
      throw Refusal("`defeated` speaks of one position on one board", "give the sum as one vector");
    if (board.is_defeated(problem.positions[0]))
      throw Refusal(
          fmt::format("{} is defeated, and so is not on the board", describe(problem.positions)));
    if (!as_heaps) return lattice_solver(board);
    if (const mpz_class largest = std::ranges::max(problem.positions)[0]; largest > dimensions) {
      throw Refusal(fmt::format("the heap {} is larger than `max-heap` {}",
                                in_quotes(largest.get_str()), dimensions));
    }
    return bounded_heap_solver(*game.heaps, board);
  };
  const auto of_moves = [&](const MoveSet& moves) {
    if (moves.last_term) require_terms_up_to(moves, std::ranges::max(problem.positions)[0]);
    return subtraction_solver(game);
  };
  return std::visit(
      Overloaded{of_moves, [&](const HeapRules& heaps) { return heap_solver(heaps, game.misere); },
                 of_board, [](const PositionRule& rule) { return rule_solver(rule); }},
      game.rules);
}

Answer solve(const Solver& solver, Problem problem) {
  const bool only_reference = problem.options.backend == Backend::kReference;
  const Deadline whole = problem.deadline;
  std::map<std::string, std::string> reasons;  // by the name of the method
  for (const bool grundy : {true, false}) {
    if (grundy && problem.play.misere) continue;
    problem.play.grundy = grundy;
    for (const Method& method : solver.methods) {
      if (!applies(method, problem) || (only_reference && !method.verifies)) continue;
      // An outcome is often far cheaper than a Grundy value, so most of the work is saved for it.
      const bool outcome_will_do = grundy && method.scope != kAll && problem.positions.size() == 1;
      Problem attempt = problem;
      attempt.deadline = whole.with_share(
          method.share * (outcome_will_do ? tuning::kShareOfGrundy : 1), method.most_seconds);
      std::optional<Answer> answer;
      try {
        answer = method.answer(attempt);
      } catch (const Undecided& error) {
        // A later method might give a lesser answer, which would then depend on the clock.
        if (whole.seconds_left() < 0) throw;
        reasons[method.name] = error.what();
      } catch (const Refusal& error) {
        reasons[method.name] = error.what();
      }
      if (!answer) continue;
      verify(solver, method, problem, *answer);
      return *std::move(answer);
    }
  }
  if (!only_reference) {
    std::string all;
    for (const auto& [name, reason] : reasons) all += (all.empty() ? "" : "; ") + reason;
    throw Undecided(all);
  }
  auto answer = by_reference(solver, problem, work_in_budget(problem));
  if (!answer)
    throw Undecided("the reference cannot play this out within `budget`", "use `backend` cpu");
  answer->report = host_report(problem.options, "by trying every move");
  answer->report.computed = answer->report.verified = problem.positions.size();
  return *std::move(answer);
}

}  // namespace nimbit::solver
