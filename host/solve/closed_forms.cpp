#include "host/solve/closed_forms.hpp"

#include <algorithm>
#include <set>

namespace nimbit::solver {
namespace {

// Whether the moves are just "take any k from each heap of S", for the bit sets S in `wanted`.
bool has_only(const MoveSet& game, const std::set<u32>& wanted) {
  if (!game.moves.empty() || game.primes || game.unlisted) return false;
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

// The P-positions are (floor(n phi), floor(n phi) + n) and their mirror images. In misere play,
// (2,2) and (0,1) replace the first two.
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

}  // namespace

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
  Answer answer{.is_p = total == (problem.misere && large == 0 ? 1 : 0)};
  if (!problem.misere) answer.grundy = total;
  // The first heap that can be lowered gives the lexicographically least winning option.
  Sum after = problem.positions;
  for (Position& position : after) {
    for (mpz_class& heap : position) {
      mpz_class wanted = total ^ heap;
      if (problem.misere && large == (heap > 1 ? 1 : 0)) wanted ^= 1;
      if (wanted >= heap) continue;
      heap = wanted;
      answer.after = std::move(after);
      return answer;
    }
  }
  return answer;
}

Answer solve_wythoff(const Problem& problem) {
  const mpz_class& x = problem.positions[0][0];
  const mpz_class& y = problem.positions[0][1];
  const mpz_class y_for_x = partner(x, problem.misere);
  const auto least_option = [&](const mpz_class&) -> std::optional<Sum> {
    const mpz_class x_for_y = partner(y, problem.misere);
    const mpz_class both = std::min(x, y) - smaller_heap(abs(x - y), problem.misere);
    Sum options;
    if (x_for_y < x) options.push_back({x_for_y, y});
    if (y_for_x < y) options.push_back({x, y_for_x});
    if (both > 0) options.push_back({x - both, y - both});
    if (options.empty()) return std::nullopt;
    return Sum{std::ranges::min(options)};
  };
  return play(problem, {{as_value(p_if(y_for_x == y)), least_option}}, false);
}

}  // namespace nimbit::solver
