// The methods for MARK-t, octal games and Grundy's game, and for misere sums of heaps.
#include "host/games/heaps/mark.hpp"
#include "host/games/heaps/octal_sequence.hpp"
#include "host/games/misere/turns.hpp"
#include "host/games/misere/verify.hpp"
#include "host/games/solve/misere_sum.hpp"
#include "host/games/solve/solve.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::solver {
namespace {

using enum Method::Scope;

// The heap itself if it is among the `played` ones. Otherwise a heap just past them, with an equal
// value and options of equal values: modulo the period, it has every split of a later heap.
u64 stand_in_for(const mpz_class& heap, u64 played, const std::optional<Periodicity>& period) {
  return heap < played ? heap.get_ui() : Periodicity{period.value().period, played}.fold(heap);
}

// wins(a, b) is asked of the options of the stand-in `small`, as HeapRules::for_each_option() gives
// them. Options are compared as lists of heaps in ascending order; one that leaves nothing is {0}.
template <class Wins>
std::optional<Sum> least_option(const HeapRules& rules, const mpz_class& heap, u64 small,
                                Wins wins) {
  std::optional<Sum> least;
  rules.for_each_option(small, [&](u64 first, u64 second) {
    if ((least && least->size() == 2 && first > least->front()[0]) || !wins(first, second)) return;
    Sum option{{heap - small + second}};
    if (first > 0) option.insert(option.begin(), Position{first});
    if (!least || option < *least) least = std::move(option);
  });
  return least;
}

Answer solve_mark(u64 t, const Problem& problem) {
  std::vector<Valued> values;
  for (const Position& position : problem.positions) {
    const MarkHeap heap(MarkAutomaton(t, problem.play.misere), position[0]);
    values.push_back({heap.value(), [heap](u64 value) {
                        const auto option = heap.least_option(value);
                        return option ? std::optional(Sum{{*option}}) : std::nullopt;
                      }});
  }
  return add_values(problem, values);
}

Answer solve_octal(const HeapRules& rules, const Problem& problem) {
  const mpz_class largest = std::ranges::max(problem.positions)[0];
  const u64 last = largest < kMaxU64 ? largest.get_ui() : kMaxU64 - 1;
  if (rules.unequal && largest > tuning::kMostHeapsInASecond * problem.deadline.seconds_of_work()) {
    throw Undecided(
        "Grundy's game has no known period, and playing up to this heap would outlast `budget`");
  }
  OctalSequence sequence(rules, problem.options, problem.play.misere);
  for (; !sequence.knows(last); sequence.advance(last + 1)) {
    if (problem.deadline.seconds_left() > 0) continue;
    throw Undecided(fmt::format("the first {} heaps prove no period", sequence.values().size()),
                    "raise `budget`");
  }

  std::vector<Valued> values;
  for (const Position& position : problem.positions) {
    const u64 small = stand_in_for(position[0], sequence.values().size(), sequence.period());
    values.push_back({sequence.value(small), [&, small](u64 wanted) {
                        return least_option(rules, position[0], small, [&](u64 first, u64 second) {
                          const u64 other = first == 0 ? 0 : sequence.value(first);
                          return (other ^ sequence.value(second)) == wanted;
                        });
                      }});
  }
  Answer answer = add_values(problem, values);
  answer.report = sequence.report();
  if (sequence.period())
    answer.report.remark += fmt::format("; they prove the period {}", sequence.period()->period);
  return answer;
}

Answer search_sums(const HeapRules& rules, const Problem& problem) {
  NIMBIT_ASSERT(!rules.splits());
  return solve_misere_sum(problem, search_box(problem), [&](u64 heap, std::vector<u64>& options) {
    options.clear();
    rules.for_each_option(heap, [&](u64 /*none*/, u64 left) { options.push_back(left); });
    std::ranges::sort(options);
  });
}

Answer by_quotient(misere::QuotientSearch& search, const Problem& problem) {
  search.require(std::ranges::max(problem.positions)[0], problem.deadline);
  const misere::CheckedQuotient& quotient = search.quotient();
  const std::size_t count = problem.positions.size();
  std::vector<misere::Element> from(count + 1);  // the image of the heaps from each on
  for (std::size_t i = count; i-- > 0;)
    from[i] = quotient.product(from[i + 1], search.image(problem.positions[i][0]));

  misere::Element before = 0;
  return with_move(problem, quotient.monoid().is_p[from[0]], [&](std::size_t i) {
    const mpz_class& heap = problem.positions[i][0];
    const misere::Element others = quotient.product(before, from[i + 1]);
    before = quotient.product(before, search.image(heap));
    return least_option(quotient.rules(), heap,
                        stand_in_for(heap, search.last_heap() + 1, search.period()),
                        [&](u64 first, u64 second) {
                          return quotient.monoid().is_p[quotient.product(
                              others, quotient.product(search.image(first), search.image(second)))];
                        });
  });
}

Answer by_turns(misere::Turns& turns, const Problem& problem) {
  LongPoint sum;
  for (const Position& position : problem.positions) sum.push_back(position[0]);
  if (turns.reach(sum, problem.deadline)) return by_quotient(turns.quotient, problem);

  std::vector<u64> heaps;
  for (const mpz_class& heap : sum) heaps.push_back(heap.get_ui());
  const auto is_p = [&](const std::vector<u64>& others) {
    return turns.search.of(others, problem.deadline).misere[0] == 0;
  };
  Answer answer = with_move(problem, is_p(heaps), [&](std::size_t i) {
    return least_option(turns.quotient.quotient().rules(), heaps[i], heaps[i],
                        [&](u64 first, u64 second) {
                          std::vector<u64> after = heaps;
                          after[i] = first;
                          after.push_back(second);
                          return is_p(after);
                        });
  });
  answer.method_name = "a search of all smaller sums";
  return answer;
}

}  // namespace

// Verification asks a method again, so each keeps what it has found.
void add_misere_sum_methods(const HeapRules& rules, const Method& search,
                            std::vector<Method>& methods) {
  using namespace tuning;
  const Method quotient{
      .name = "the misere quotient",
      .scope = kMisereSum,
      .answer = [kept = std::make_shared<misere::QuotientSearch>(rules)](const Problem& problem) {
        return by_quotient(*kept, problem);
      }};
  methods.insert(methods.end(), {quotient.limited_to(kShareOfBriefTry, kBriefQuotientSeconds),
                                 search.limited_to(kShareOfASearch), quotient});
}

Solver heap_solver(const HeapRules& rules, bool misere) {
  Solver solver;
  solver.reference = [rules](const std::vector<u64>&) { return misere::reference_moves(rules); };
  std::vector<Method>& methods = solver.methods;
  if (misere && rules.splits()) {
    methods.push_back({.name = "the misere quotient",
                       .scope = kAll,
                       .answer = [kept = std::make_shared<misere::Turns>(rules)](
                                     const Problem& problem) { return by_turns(*kept, problem); }});
    return solver;
  }

  const bool is_mark = rules.mark != 0;
  methods.push_back({.name = is_mark ? "the digit automaton" : "the values of single heaps",
                     .scope = misere ? kOutcome : kAll,
                     .verifies = !is_mark,
                     .answer = [=](const Problem& problem) {
                       return is_mark ? solve_mark(rules.mark, problem)
                                      : solve_octal(rules, problem);
                     }});
  const Method search = search_method(std::bind_front(search_sums, rules));
  if (misere && !is_mark) {
    add_misere_sum_methods(rules, search, methods);
  } else {
    methods.push_back(search);
  }
  return solver;
}

}  // namespace nimbit::solver
