#include "host/games/rules/finite_rules.hpp"

namespace nimbit {

std::vector<LongPoint> FiniteRules::options(const LongPoint& position) const {
  std::vector<LongPoint> found;
  for (auto move = moves.rbegin(); move != moves.rend(); ++move) {
    LongPoint option = minus(position, *move);
    if (std::ranges::min(option) >= 0 && !is_defeated(option)) found.push_back(std::move(option));
  }
  return found;
}

bool FiniteRules::is_squarefree() const {
  return std::ranges::all_of(moves, [](const Vec& move) {
    i64 taken = 0;
    for (const i64 entry : move) taken += std::max<i64>(entry, 0);
    return taken == 1;
  });
}

Vec FiniteRules::past_defeated() const {
  Vec past(dimensions);
  for (const Vec& x : defeated) {
    for (std::size_t axis = 0; axis < dimensions; ++axis)
      past[axis] = std::max(past[axis], x[axis] + 1);
  }
  return past;
}

std::vector<SparseRule> sparse_rules(const FiniteRules& game) {
  std::vector<SparseRule> rules;
  for (const Vec& rule : game.moves) {
    SparseRule& entries = rules.emplace_back();
    for (std::size_t axis = 0; axis < rule.size(); ++axis) {
      if (rule[axis] == 0) continue;
      entries.insert(rule[axis] > 0 ? entries.begin() : entries.end(), {axis, rule[axis]});
    }
  }
  return rules;
}

std::string describe(const FiniteRules& game) {
  const auto list = [](const std::vector<Vec>& vectors) {
    constexpr std::size_t kMostShown = 40;
    std::string text;
    for (std::size_t i = 0; i < std::min(vectors.size(), kMostShown); ++i)
      text.append(i > 0 ? " " : "").append(describe(vectors[i]));
    if (vectors.size() > kMostShown)
      text += fmt::format(" and {} more", vectors.size() - kMostShown);
    return text;
  };
  return (game.moves.empty() ? "no rules" : list(game.moves)) +
         (game.defeated.empty() ? "" : ", defeated " + list(game.defeated)) +
         (game.play.misere ? ", misere" : "");
}

}  // namespace nimbit
