// The methods for MARK-t, octal games and Grundy's game.
#include <fmt/format.h>

#include <algorithm>

#include "host/games/heaps/mark.hpp"
#include "host/games/heaps/octal_sequence.hpp"
#include "host/games/misere/verify.hpp"
#include "host/games/solve/heap_moves.hpp"
#include "host/games/solve/misere_sum.hpp"
#include "host/games/solve/solve.hpp"

namespace nimbit::solver {
namespace {

using enum Method::Scope;

// No game yields its values faster than this, so it gives a lower bound on the time.
constexpr double kMostHeapsInASecond = 1e7;
constexpr double kTrialSeconds = 0.2;

Answer solve_mark(u64 t, const Problem& problem) {
  std::vector<Valued> values;
  for (const Position& position : problem.positions) {
    const MarkHeap heap(MarkAutomaton(t, problem.misere), position[0]);
    values.push_back({heap.value(), [heap](const mpz_class& value) -> std::optional<Sum> {
                        const auto option = heap.least_option(value.get_ui());
                        if (!option) return std::nullopt;
                        return Sum{{*option}};
                      }});
  }
  return play(problem, values, true);
}

// The rules must not split a heap.
Answer search_sums(const HeapRules& rules, const Problem& problem) {
  return solve_misere_sum(problem, search_box(problem), [&](u64 heap, std::vector<u64>& options) {
    options.clear();
    if (rules.mark == 0) {
      for (const auto& [none, left] : rules.options(heap)) options.insert(options.begin(), left);
      return;
    }
    const u64 first = minus_or_zero(heap, rules.mark - 1);
    if (heap / rules.mark < first) options.push_back(heap / rules.mark);
    for (u64 option = first; option < heap; ++option) options.push_back(option);
  });
}

Valued judge_octal(const HeapRules& rules, const OctalSequence& sequence, const mpz_class& heap) {
  const u64 small = stand_in_for(heap, sequence.values().size(), sequence.period());
  return {sequence.value(small), [&, small](const mpz_class& wanted) {
            return least_option(
                rules, heap, small, [&, value = wanted.get_ui()](u64 first, u64 second) {
                  return u64{first == 0 ? sequence.value(second)
                                        : static_cast<u16>(sequence.value(first) ^
                                                           sequence.value(second))} == value;
                });
          }};
}

// Grundy's game has no known period, so this gives up early on a heap that is out of reach.
void require_time(const OctalSequence& sequence, double heaps, const Problem& problem) {
  const double spent = problem.deadline.seconds_spent();
  const double estimate =
      spent < kTrialSeconds ? heaps / kMostHeapsInASecond
                            : spent * heaps / static_cast<double>(sequence.values().size() + 1) / 4;
  if (estimate <= problem.deadline.seconds()) return;
  throw Undecided(
      "Grundy's game has no known period, and playing up to this heap would outlast `budget`");
}

Answer solve_octal(const HeapRules& rules, const Problem& problem) {
  const mpz_class largest = std::ranges::max(problem.positions)[0];
  const u64 last = largest < kMaxU64 ? largest.get_ui() : kMaxU64 - 1;
  OctalSequence sequence(rules, problem.options, problem.misere);
  while (!sequence.knows(last)) {
    if (rules.unequal) require_time(sequence, static_cast<double>(last), problem);
    if (problem.deadline.seconds_left() < 0) {
      throw Undecided(fmt::format("the first {} heaps prove no period", sequence.values().size()),
                      "raise `budget`");
    }
    sequence.advance(last + 1);
  }
  std::vector<Valued> values;
  for (const Position& position : problem.positions)
    values.push_back(judge_octal(rules, sequence, position[0]));
  Answer answer = play(problem, values, true);
  answer.report = sequence.report();
  if (sequence.period()) {
    answer.report.remark += fmt::format("; they prove the period {}", sequence.period()->period);
  }
  return answer;
}

}  // namespace

Solver heap_solver(const HeapRules& rules, bool misere) {
  Solver solver;
  solver.reference = [rules](const std::vector<u64>&) { return misere::reference_moves(rules); };
  if (misere && rules.splits()) {
    solver.methods = {quotient_or_genus_method(rules)};
    return solver;
  }
  const u64 t = rules.mark;
  if (t == 0) {
    solver.methods = {{"the values of single heaps", misere ? kOutcome : kGrundy, true,
                       [rules](const Problem& problem) { return solve_octal(rules, problem); }}};
  } else {
    solver.methods = {{"the digit automaton", misere ? kOutcome : kGrundy, false,
                       [t](const Problem& problem) { return solve_mark(t, problem); }}};
  }
  const Method search{"a search of all smaller sums", kMisereSum, false,
                      [rules](const Problem& problem) { return search_sums(rules, problem); }};
  if (misere && t == 0) {
    add_misere_sum_methods(rules, search, solver.methods);
  } else {
    solver.methods.push_back(search);
  }
  return solver;
}

}  // namespace nimbit::solver
