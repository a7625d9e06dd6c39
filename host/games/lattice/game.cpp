#include "host/games/lattice/game.hpp"

#include <fmt/ranges.h>

#include <numeric>

#include "host/base/errors.hpp"
#include "host/games/lattice/polyhedron.hpp"

namespace nimbit::lattice {
namespace {

void tidy(std::vector<Vec>& list, std::size_t dimensions, std::size_t most, std::string_view what) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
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
    if (std::ranges::max(x) > kLargestEntry || std::ranges::min(x) < -kLargestEntry) {
      throw Refusal(fmt::format("the {} {} is too large for a lattice game; the limit is 2^30",
                                what, describe(x)));
    }
  }
}

void check_defeated(const Game& game) {
  for (const Vec& x : game.defeated) {
    if (std::ranges::min(x) < 0) {
      throw Refusal(fmt::format("the defeated position {} has a negative entry", describe(x)),
                    "remove it");
    }
    Vec option(x.size());
    for (const Vec& rule : game.rules) {
      std::ranges::transform(x, rule, option.begin(), std::minus{});
      if (std::ranges::min(option) < 0 || game.is_defeated(option)) continue;
      throw Refusal(fmt::format("the defeated positions are not closed under moves: {} moves to {}",
                                describe(x), describe(option)),
                    "list that one too");
    }
  }
}

Vec find_weights(const Game& game) {
  const auto lowers_sum = [](const Vec& rule) { return std::reduce(rule.begin(), rule.end()) > 0; };
  if (std::ranges::all_of(game.rules, lowers_sum)) return Vec(game.dimensions, 1);
  const auto weights = least_positive_form(game.dimensions, game.rules);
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

std::string describe(const Vec& x) { return fmt::format("({})", fmt::join(x, ",")); }

std::string describe(const BigVec& x) {
  std::vector<std::string> entries;
  for (const mpz_class& entry : x) entries.push_back(entry.get_str());
  return fmt::format("({})", fmt::join(entries, ","));
}

std::string describe(const Game& game) {
  const auto list = [](const std::vector<Vec>& vectors) {
    constexpr std::size_t kMostShown = 40;
    std::string text;
    for (std::size_t i = 0; i < std::min(vectors.size(), kMostShown); ++i) {
      text += fmt::format("{}{}", i > 0 ? " " : "", describe(vectors[i]));
    }
    if (vectors.size() > kMostShown)
      text += fmt::format(" and {} more", vectors.size() - kMostShown);
    return text;
  };
  return (game.rules.empty() ? "no rules" : list(game.rules)) +
         (game.defeated.empty() ? "" : ", defeated " + list(game.defeated)) +
         (game.misere ? ", misere" : "");
}

bool Game::is_squarefree() const {
  return std::ranges::all_of(rules, [](const Vec& rule) {
    i64 taken = 0;
    for (const i64 entry : rule) taken += std::max<i64>(entry, 0);
    return taken == 1;
  });
}

std::vector<std::size_t> Game::lightest_first() const {
  std::vector<std::size_t> axes(dimensions);
  std::iota(axes.begin(), axes.end(), 0);
  std::ranges::stable_sort(axes, {}, [&](std::size_t axis) { return weights[axis]; });
  return axes;
}

Vec Game::past_defeated() const {
  Vec past(dimensions);
  for (const Vec& x : defeated) {
    for (std::size_t axis = 0; axis < dimensions; ++axis) {
      past[axis] = std::max(past[axis], x[axis] + 1);
    }
  }
  return past;
}

Game make_game(std::size_t dimensions, std::vector<Vec> rules, std::vector<Vec> defeated,
               bool misere) {
  if (dimensions < 1 || dimensions > kMostDimensions) {
    throw Refusal(fmt::format("a lattice game has 1 to {} dimensions, and this has {}",
                              kMostDimensions, dimensions));
  }
  tidy(rules, dimensions, kMostRules, "rule");
  tidy(defeated, dimensions, kMostDefeated, "defeated position");
  if (std::ranges::any_of(rules, is_zero)) {
    throw Refusal("the game has the zero move, with which play need not end", "remove it");
  }
  Game game{dimensions, std::move(rules), std::move(defeated), misere, {}};
  game.weights = find_weights(game);
  check_defeated(game);
  return game;
}

std::vector<SparseRule> sparse_rules(const Game& game) {
  std::vector<SparseRule> rules;
  for (const Vec& rule : game.rules) {
    SparseRule& entries = rules.emplace_back();
    for (std::size_t axis = 0; axis < rule.size(); ++axis) {
      if (rule[axis] == 0) continue;
      entries.insert(rule[axis] > 0 ? entries.begin() : entries.end(), {axis, rule[axis]});
    }
  }
  return rules;
}

}  // namespace nimbit::lattice
