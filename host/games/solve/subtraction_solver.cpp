// The methods for a subtraction game, in the order in which they are tried.
#include <algorithm>
#include <set>

#include "host/games/solve/misere_sum.hpp"
#include "host/games/solve/solve.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::solver {
namespace {

using enum Method::Scope;

// Whether the moves are just "take any k from each heap of S", for the bit sets S in `wanted`.
bool has_only(const MoveSet& game, const std::set<u32>& wanted) {
  if (!game.moves.empty() || !game.general.empty() || game.primes || game.unlisted) return false;
  std::set<u32> found;
  for (const Family& family : game.families) {
    u32 heaps = 0;
    for (std::size_t axis = 0; axis < game.dimensions; ++axis) {
      if (family.entries[axis].empty()) continue;
      if (family.entries[axis] != Polynomial{0, family.divisor}) return false;
      heaps |= 1U << axis;
    }
    found.insert(heaps);
  }
  return found == wanted;
}

// floor(n * golden ratio)
mpz_class times_phi(const mpz_class& n) { return (n + sqrt(5 * n * n)) / 2; }

// In Wythoff's game, the P-positions are (floor(n phi), floor(n phi) + n) and their mirror
// images. In misere play, (2,2) and (0,1) replace the first two.
mpz_class smaller_heap(const mpz_class& difference, bool misere) {
  if (misere && difference < 2) return 2 - 2 * difference;
  return times_phi(difference);
}

mpz_class partner(const mpz_class& heap, bool misere) {
  if (misere && heap < 3) return heap == 2 ? heap : mpz_class(1 - heap);
  // `count` is the number of n >= 1 with floor(n phi) <= heap.
  const mpz_class count = times_phi(heap + 1) - (heap + 1);
  return times_phi(count) == heap ? mpz_class(heap + count) : count;
}

// Both examine the moves, so they recognise the game however it was written.
bool is_nim(const MoveSet& game) {
  std::set<u32> each_heap;
  for (std::size_t axis = 0; axis < game.dimensions; ++axis) each_heap.insert(1U << axis);
  return has_only(game, each_heap);
}

bool is_wythoff(const MoveSet& game) { return game.dimensions == 2 && has_only(game, {1, 2, 3}); }

// Bouton's rule: P means that the heaps XOR to 0, or to 1 in misere play with no heap above 1.
Answer solve_nim(const Problem& problem) {
  mpz_class total = 0;
  u64 large = 0;
  for (const Position& position : problem.positions) {
    for (const mpz_class& heap : position) {
      total ^= heap;
      if (heap > 1) ++large;
    }
  }
  Answer answer{.is_p = total == (problem.play.misere && large == 0 ? 1 : 0)};
  if (!problem.play.misere) answer.grundy = total;
  // The first heap that can be lowered gives the lexicographically least winning option.
  Sum after = problem.positions;
  for (Position& position : after) {
    for (mpz_class& heap : position) {
      mpz_class wanted = total ^ heap;
      if (problem.play.misere && large == (heap > 1 ? 1 : 0)) wanted ^= 1;
      if (wanted >= heap) continue;
      heap = wanted;
      answer.after = std::move(after);
      return answer;
    }
  }
  return answer;
}

// Finds the outcome of one position, in normal or misere play.
Answer solve_wythoff(const Problem& problem) {
  const mpz_class& x = problem.positions[0][0];
  const mpz_class& y = problem.positions[0][1];
  const mpz_class y_for_x = partner(x, problem.play.misere);
  const auto least_option = [&](u64 /*value*/) -> std::optional<Sum> {
    const mpz_class x_for_y = partner(y, problem.play.misere);
    const mpz_class both = std::min(x, y) - smaller_heap(abs(x - y), problem.play.misere);
    Sum options;
    if (x_for_y < x) options.push_back({x_for_y, y});
    if (y_for_x < y) options.push_back({x, y_for_x});
    if (both > 0) options.push_back({x - both, y - both});
    if (options.empty()) return std::nullopt;
    return Sum{std::ranges::min(options)};
  };
  return add_values(problem, {{as_value(p_if(y_for_x == y)), least_option}});
}

Answer search(const MoveSet& game, const Problem& problem) {
  const std::vector<u64> box = search_box(problem);
  const CellList moves = list_moves(game, box, false, {problem.options});
  return solve_misere_sum(problem, box, [&](u64 cell, std::vector<u64>& options) {
    const Point position = position_of(cell, box);
    options.clear();
    for (auto move = std::make_reverse_iterator(std::ranges::upper_bound(*moves, cell));
         move != moves->rend(); ++move) {
      if (box.size() == 1 ||
          std::ranges::equal(position_of(*move, box), position, std::less_equal{})) {
        options.push_back(cell - *move);
      }
    }
  });
}

reference::Moves reference_moves(const MoveSet& game, const std::vector<u64>& box) {
  return [box, moves = list_moves(game, box)](const std::vector<u64>& position) {
    std::vector<reference::Sum> options;
    for (const u64 cell : *moves) {
      const Point move = position_of(cell, box);
      if (move[0] > position[0]) break;
      if (!std::equal(position.begin(), position.end(), move.begin(), std::greater_equal{}))
        continue;
      std::vector<u64> option = position;
      for (std::size_t axis = 0; axis < box.size(); ++axis) option[axis] -= move[axis];
      options.push_back({option});
    }
    return options;
  };
}

}  // namespace

Solver subtraction_solver(const AnyGame& given) {
  using namespace tuning;
  const auto any = std::make_shared<const AnyGame>(given);
  const std::shared_ptr<const MoveSet> game(any, &std::get<MoveSet>(any->rules));
  const auto table = [&](const char* name, TableMethod method) -> Method {
    return {.name = name, .verifies = true, .answer = [=](const Problem& problem) {
              return solve_by_table(*any, problem, method);
            }};
  };
  const Method period{
      .name = "a proved period", .verifies = true, .answer = [=](const Problem& problem) {
        return solve_by_period(*game, problem);
      }};

  Solver solver{game->dimensions};
  std::vector<Method>& methods = solver.methods;
  if (is_nim(*game))
    methods.push_back({.name = "Bouton's rule", .scope = kAll, .answer = solve_nim});
  if (is_wythoff(*game))
    methods.push_back({.name = "Wythoff's formula", .scope = kOutcome, .answer = solve_wythoff});
  // A large family is listed only once a table has failed.
  if (game->dimensions == 1 && game->finite())
    methods.push_back(period.limited_to(1, kBriefPeriodSeconds));
  methods.push_back(table("a table", TableMethod::kAuto));
  if (game->dimensions == 1 && is_bounded(*game)) methods.push_back(period);
  if (game->dimensions > 1 && game->finite()) {
    // Long moves make blocks slow even where a strategy is simple, so that gets a brief try first.
    const Method strategy = strategy_method(finite_rules(*game, {.misere = given.misere}));
    if (blocks::serve(*game)) {
      methods.push_back(strategy.limited_to(kShareOfBriefTry, kBriefStrategySeconds / 2));
      methods.push_back(table("equal blocks", TableMethod::kBlocks).limited_to(kShareOfASearch));
    }
    methods.push_back(strategy);
  }

  const Method whole =
      search_method([=](const Problem& problem) { return search(*game, problem); });
  if (given.misere && game->dimensions == 1 && game->finite()) {
    add_misere_sum_methods(misere::as_octal_code(*game), whole, methods);
  } else {
    methods.push_back(whole);
  }
  solver.reference = [=](const std::vector<u64>& box) { return reference_moves(*game, box); };
  return solver;
}

}  // namespace nimbit::solver
