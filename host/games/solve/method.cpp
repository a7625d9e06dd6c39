#include "host/games/solve/method.hpp"

#include "host/cells/selection.hpp"

namespace nimbit::solver {

Answer with_move(const Problem& problem, bool is_p,
                 const std::function<std::optional<Sum>(std::size_t)>& least_winning) {
  Answer answer{.is_p = is_p};
  for (std::size_t i = 0; !is_p && !answer.after && i < problem.positions.size(); ++i) {
    const auto option = least_winning(i);
    if (!option) continue;
    Sum& after = answer.after.emplace(problem.positions);
    after.insert(after.erase(after.begin() + static_cast<i64>(i)), option->begin(), option->end());
  }
  if (!is_p && !answer.after && !problem.play.misere)
    throw Mismatch("the position came out as N, but no move from it wins");
  return answer;
}

Valued judge(std::map<u64, Position> least_with, u64 found, Play play) {
  u64 value = play.misere && least_with.empty() ? 1 : 0;
  while (least_with.contains(value) && (play.grundy || value == 0)) ++value;
  if (value != found) throw Mismatch("the position's value does not follow from its options");
  return {value, [options = std::move(least_with)](u64 wanted) {
            return options.contains(wanted) ? std::optional(Sum{options.at(wanted)}) : std::nullopt;
          }};
}

Answer add_values(const Problem& problem, const std::vector<Valued>& values) {
  const Play play = problem.play;
  NIMBIT_ASSERT(values.size() == 1 || (play.grundy && !play.misere));
  u64 total = 0;
  for (const Valued& part : values) total ^= part.value;
  // A winning move may raise a value, so every position has to be asked.
  Answer answer = with_move(problem, total == 0, [&](std::size_t i) {
    return values[i].least_option(values[i].value ^ total);
  });
  if (!play.misere && (play.grundy || answer.is_p)) answer.grundy = total;
  return answer;
}

Valued judge(const FiniteRules& rules, const Position& position, const Oracle& oracle, Play play) {
  std::map<u64, Position> least_with;
  for (const Position& option : rules.options(position))
    least_with.try_emplace(oracle(option), option);
  return judge(std::move(least_with), oracle(position), play);
}

Answer ask_oracle(const FiniteRules& rules, const Problem& problem, const Oracle& oracle) {
  std::vector<Valued> values;
  for (const Position& position : problem.positions)
    values.push_back(judge(rules, position, oracle, problem.play));
  return add_values(problem, values);
}

LongPoint box_around(const Sum& positions) {
  LongPoint sides(positions[0].size());
  for (const Position& position : positions) {
    for (std::size_t axis = 0; axis < sides.size(); ++axis)
      sides[axis] = std::max<mpz_class>(sides[axis], position[axis] + 1);
  }
  return sides;
}

std::optional<std::vector<u64>> box_around(const Sum& positions, u64 most_cells) {
  const LongPoint sides = box_around(positions);
  if (std::ranges::max(sides) > most_cells || Selection::whole(sides).cells() > most_cells)
    return std::nullopt;
  return short_sides(sides);
}

std::string describe(const Sum& positions) {
  std::string text;
  for (const Position& position : positions) {
    if (!text.empty()) text += ' ';
    if (position[0] < 0) {
      text += '*' + mpz_class(-1 - position[0]).get_str();
      continue;
    }
    text += position.size() > 1 ? nimbit::describe(position) : position[0].get_str();
  }
  return text;
}

}  // namespace nimbit::solver
