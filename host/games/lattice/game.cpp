#include "host/games/lattice/game.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "host/base/errors.hpp"
#include "host/games/lattice/polyhedron.hpp"

namespace nimbit::lattice {
namespace {

void tidy(std::vector<Vec>& list, std::size_t dimensions, std::size_t most, std::string_view what) {
  sort_unique(list);
  if (list.size() > most) {
    throw Refusal(
        fmt::format("a lattice game may have {} {}s, and this has {}", most, what, list.size()),
        "use fewer");
  }
  for (const Vec& x : list) {
    if (x.size() != dimensions) {
      throw Refusal(fmt::format("the {} {} mixes dimensions: it has {}, and the game {}", what,
                                describe(x), x.size(), dimensions));
    }
    if (std::ranges::max(x) > kLargestEntry || std::ranges::min(x) < -kLargestEntry)
      throw Refusal(fmt::format("a {} is too large for a lattice game; the limit is 2^30", what));
  }
}

void check_defeated(const FiniteRules& game) {
  for (const Vec& x : game.defeated) {
    if (std::ranges::min(x) < 0) {
      throw Refusal(fmt::format("the defeated position {} has a negative entry", describe(x)),
                    "remove it");
    }
    for (const Vec& rule : game.moves) {
      const Vec option = minus(x, rule);
      if (std::ranges::min(option) < 0 || game.is_defeated(option)) continue;
      throw Refusal(fmt::format("the defeated positions are not closed under moves: {} moves to {}",
                                describe(x), describe(option)),
                    "list that one too");
    }
  }
}

Vec find_weights(const FiniteRules& game) {
  const auto lowers_sum = [](const Vec& rule) { return std::reduce(rule.begin(), rule.end()) > 0; };
  if (std::ranges::all_of(game.moves, lowers_sum)) return Vec(game.dimensions, 1);
  const auto weights = least_positive_form(game.dimensions, game.moves);
  if (!weights) {
    throw Refusal(
        "play need not end: no linear form with positive coefficients is positive on every rule; "
        "check the signs, as a move subtracts its rule");
  }
  Vec narrow;
  for (const mpz_class& weight : *weights) {
    if (!weight.fits_slong_p()) {
      throw Refusal("play can last more than 2^63 moves", "make the negative entries smaller");
    }
    narrow.push_back(weight.get_si());
  }
  return narrow;
}

}  // namespace

FiniteRules validated(FiniteRules game) {
  const std::size_t dimensions = game.dimensions;
  if (dimensions < 1 || dimensions > kMostDimensions) {
    throw Refusal(fmt::format("a lattice game has 1 to {} dimensions, and this has {}",
                              kMostDimensions, dimensions));
  }
  tidy(game.moves, dimensions, kMostRules, "rule");
  tidy(game.defeated, dimensions, kMostDefeated, "defeated position");
  if (std::ranges::any_of(game.moves, is_zero)) {
    throw Refusal("the game has the zero move, with which play need not end", "remove it");
  }
  game.weights = find_weights(game);
  check_defeated(game);
  return game;
}

}  // namespace nimbit::lattice
