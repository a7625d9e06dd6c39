#include "host/games/solve/method.hpp"

#include <map>

#include "host/base/errors.hpp"
#include "host/games/rules/vectors.hpp"

namespace nimbit::solver {

std::string advice_for(double seconds) {
  constexpr double kLongestWait = 6 * 3600;
  return seconds <= kLongestWait ? "raise `budget`" : "that is out of reach";
}

Method in_part_of_the_time(Method method, double share, double most_seconds) {
  method.answer = [=, answer = method.answer](Problem problem) {
    problem.deadline =
        problem.options.deadline(std::min(share * problem.deadline.seconds_left(), most_seconds));
    return answer(problem);
  };
  return method;
}

Valued judge(const Position* position, const Sum& options, const Oracle& oracle, bool grundy,
             bool misere) {
  std::map<mpz_class, Position> least_with;
  for (const Position& option : options) least_with.try_emplace(oracle(option), option);
  u64 value = misere && options.empty() ? 1 : 0;
  while (least_with.contains(value) && (grundy || value == 0)) ++value;
  if (position != nullptr && value != oracle(*position))
    throw Mismatch("the position's value does not follow from its options");
  return {value, [least_with](const mpz_class& wanted) -> std::optional<Sum> {
            const auto found = least_with.find(wanted);
            return found == least_with.end() ? std::nullopt : std::optional(Sum{found->second});
          }};
}

Answer play(const Problem& problem, const std::vector<Valued>& values, bool grundy) {
  if (values.size() > 1 && (problem.misere || !grundy)) {
    throw std::logic_error("only Grundy values in normal play add up");
  }
  mpz_class total = 0;
  for (const Valued& part : values) total ^= part.value;
  Answer answer{.is_p = total == 0};
  if (!problem.misere && (grundy || answer.is_p)) answer.grundy = total;
  if (answer.is_p) return answer;
  // A winning move may raise a value, so every position has to be asked.
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto option = values[i].least_option(values[i].value ^ total);
    if (!option) continue;
    Sum& after = answer.after.emplace(problem.positions);
    after.insert(after.erase(after.begin() + static_cast<i64>(i)), option->begin(), option->end());
    return answer;
  }
  if (!problem.misere) throw Mismatch("the position came out as N, but no move from it wins");
  return answer;
}

std::vector<u64> box_around(const Sum& positions, u64 most_cells) {
  std::vector<u64> sizes;
  mpz_class cells = 1;
  for (std::size_t axis = 0; axis < positions[0].size(); ++axis) {
    mpz_class size = 0;
    for (const Position& position : positions) {
      if (position[axis] >= size) size = position[axis] + 1;
    }
    cells *= size;
    if (cells > most_cells) throw Undecided("the position is too large for a table");
    sizes.push_back(size.get_ui());
  }
  return sizes;
}

std::string describe(const Sum& positions) {
  std::string text;
  for (const Position& position : positions) {
    if (!text.empty()) text += ' ';
    text += position.size() > 1 ? nimbit::describe(position) : position[0].get_str();
  }
  return text;
}

}  // namespace nimbit::solver
