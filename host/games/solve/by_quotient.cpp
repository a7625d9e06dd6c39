// The methods for misere sums of heaps: their classes in the quotient, or else a search.
#include "host/games/misere/genus.hpp"
#include "host/games/misere/turns.hpp"
#include "host/games/solve/heap_moves.hpp"
#include "host/games/solve/solve.hpp"

namespace nimbit::solver {
namespace {

// The move is made in the first heap that has a winning one. least_winning(i) finds it for heap i.
Answer with_move(const Problem& problem, bool is_p,
                 const std::function<std::optional<Sum>(std::size_t)>& least_winning) {
  Answer answer{.is_p = is_p};
  for (std::size_t i = 0; !is_p && !answer.after && i < problem.positions.size(); ++i) {
    const auto option = least_winning(i);
    if (!option) continue;
    Sum& after = answer.after.emplace(problem.positions);
    after.insert(after.erase(after.begin() + static_cast<i64>(i)), option->begin(), option->end());
  }
  return answer;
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

Answer by_search(const HeapRules& rules, misere::GenusSearch& search, const Problem& problem) {
  std::vector<u64> heaps;
  for (const Position& position : problem.positions)
    heaps.push_back(position[0] < kMaxU32 ? position[0].get_ui() : kMaxU32);
  const auto is_p = [&](const std::vector<u64>& sum) {
    return search.of(sum, problem.deadline).misere[0] == 0;
  };
  return with_move(problem, is_p(heaps), [&](std::size_t i) {
    return least_option(rules, heaps[i], heaps[i], [&](u64 first, u64 second) {
      std::vector<u64> after = heaps;
      after[i] = first;
      after.push_back(second);
      return is_p(after);
    });
  });
}

}  // namespace

// Verification asks a method again, so each keeps what it has found.
Method quotient_method(const HeapRules& game, Method::Scope scope) {
  return {"the misere quotient", scope, false,
          [search = std::make_shared<misere::QuotientSearch>(game)](const Problem& problem) {
            return by_quotient(*search, problem);
          }};
}

Method genus_method(const HeapRules& rules) {
  return {"a search of all smaller sums", Method::Scope::kAll, false,
          [rules, search = std::make_shared<misere::GenusSearch>(rules)](const Problem& problem) {
            return by_search(rules, *search, problem);
          }};
}

Method quotient_or_genus_method(const HeapRules& rules) {
  const auto answer = [quotient = quotient_method(rules, Method::Scope::kAll),
                       search = genus_method(rules)](const Problem& problem) {
    Answer found;
    const auto attempt = [&](const Method& method, const Deadline& deadline) {
      found = method.answer({problem.positions, problem.misere, problem.options, deadline});
      found.method_name = method.name;
    };
    misere::Turns().run(std::bind_front(attempt, std::cref(quotient)),
                        std::bind_front(attempt, std::cref(search)),
                        problem.deadline.seconds_left(), problem.options);
    return found;
  };
  return {"the misere quotient or a search", Method::Scope::kAll, false, answer};
}

void add_misere_sum_methods(const HeapRules& game, Method search, std::vector<Method>& methods) {
  constexpr double kMomentSeconds = 0.02;
  const Method quotient = quotient_method(game, Method::Scope::kMisereSum);
  search.tells_progress = true;
  methods.insert(methods.end(),
                 {in_part_of_the_time(quotient, 0.1, kMomentSeconds), std::move(search), quotient});
}

}  // namespace nimbit::solver
