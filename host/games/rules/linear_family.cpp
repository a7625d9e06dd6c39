#include "host/games/rules/linear_family.hpp"

#include <fmt/format.h>

#include <numeric>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit {
namespace {

using Pair =
    std::array<i128, 2>;  // values of the two variables, or a step from one pair to another

i128 slope_along(const LinearForm& form, Pair step) {
  return form.slopes[0] * step[0] + form.slopes[1] * step[1];
}

i128 value_at(const LinearForm& form, Pair pair) { return form.constant + slope_along(form, pair); }

// Returns a + factor * b, if its coefficients are small.
std::optional<LinearForm> plus_multiple(LinearForm a, i128 factor, const LinearForm& b) {
  u128 largest = size_of(a.constant += factor * b.constant);
  for (std::size_t i = 0; i < a.slopes.size(); ++i)
    largest = std::max(largest, size_of(a.slopes[i] += factor * b.slopes[i]));
  return largest >> 31 == 0 ? std::optional(a) : std::nullopt;
}

// A part of a formula. If it is not linear, it has steps whose inputs are its linear parts.
struct FormulaPart {
  std::optional<LinearForm> linear{};
  std::vector<FormulaStep> steps{};
};

std::optional<LinearForm> linear_result(const FormulaStep& step, std::span<FormulaPart> operands) {
  using enum Operation;
  if (step.operation == kNumber && step.number != kFailure)
    return plus_multiple({}, step.number, {.constant = 1});
  if (step.operation == kName) {
    LinearForm variable;
    variable.slopes.at(step.input) = 1;
    return variable;
  }
  if (operands.empty()) return std::nullopt;
  const auto a = operands.front().linear;
  const auto b = operands.back().linear;
  if (!a || !b) return std::nullopt;
  if (step.operation == kNegate) return plus_multiple({}, -1, *a);
  if (step.operation == kAdd) return plus_multiple(*a, 1, *b);
  if (step.operation == kSubtract) return plus_multiple(*a, -1, *b);
  if (step.operation != kMultiply) return std::nullopt;
  if (a->slopes == LinearForm().slopes) return plus_multiple({}, a->constant, *b);
  return b->slopes == LinearForm().slopes ? plus_multiple({}, b->constant, *a) : std::nullopt;
}

// Adds the largest linear parts to `inputs`. A comparison of two linear parts becomes a comparison
// of their difference with 0, so that intervals see what cancels.
FormulaPart split_off_linear_parts(const Formula& formula, std::vector<LinearForm>& inputs) {
  std::vector<FormulaPart> stack;
  for (const FormulaStep& step : formula.steps) {
    const auto operands = std::span(stack).last(operands_of(step.operation));
    FormulaPart part{.linear = linear_result(step, operands)};
    if (step.operation >= Operation::kEqual && step.operation <= Operation::kAtLeast) {
      if (const auto difference = linear_result({Operation::kSubtract}, operands)) {
        operands[0].linear = difference;
        operands[1].linear = LinearForm();
      }
    }
    for (const FormulaPart& operand : part.linear ? operands.first(0) : operands) {
      part.steps.insert(part.steps.end(), operand.steps.begin(), operand.steps.end());
      if (!operand.linear) continue;
      part.steps.push_back({Operation::kName, static_cast<u32>(inputs.size())});
      inputs.push_back(*operand.linear);
    }
    if (!part.linear) part.steps.push_back(step);
    stack.resize(stack.size() - operands.size());
    stack.push_back(std::move(part));
  }
  return stack.back();
}

// The values of start + i * slope + j * other_slope, for all i, j >= 0.
Interval reach_of(i128 start, i128 slope, i128 other_slope = 0) {
  return {.low = std::min(slope, other_slope) < 0 ? -Interval::kInfinite : start,
          .high = std::max(slope, other_slope) > 0 ? Interval::kInfinite : start};
}

// Tries the lines of one direction (a,b). The pair (k,l) lies on the line number b k - a l.
class RayFinder {
 public:
  RayFinder(const GeneralFamily& family, std::vector<LinearForm> entries)
      : family_(family), start_{family.starts[0], family.starts[1]}, entries_(std::move(entries)) {
    condition_.steps = split_off_linear_parts(family.condition, inputs_).steps;
  }

  // Only a direction in which some input is constant can hold all of the lines.
  std::optional<MoveSet> find() {
    constexpr i128 kLargest = 256;  // entry of a direction, and number of a line
    for (const LinearForm& input : inputs_) {
      const auto a = static_cast<u64>(size_of(input.slopes[1]));
      const auto b = static_cast<u64>(size_of(input.slopes[0]));
      if (a + b == 0) continue;
      step_ = {a / std::gcd(a, b), b / std::gcd(a, b)};
      if (slope_along(input, step_) != 0 || std::ranges::max(step_) > kLargest) continue;
      for (i128 end = 1; end <= kLargest; end *= 2) {
        if ((step_[1] == 0 || is_empty_from(end)) && (step_[0] == 0 || is_empty_from(-end)))
          return take_lines_below(end);
      }
    }
    return std::nullopt;
  }

 private:
  template <class Reach>
  [[nodiscard]] Interval truth(Reach reach) const {
    std::vector<Interval> bounds(inputs_.size());
    std::ranges::transform(inputs_, bounds.begin(), reach);
    return bounds_of_condition(condition_, bounds);
  }

  // Whether this line, and every line further from line 0 on its side, has no member.
  [[nodiscard]] bool is_empty_from(i128 line) const {
    const auto reach = [&](const LinearForm& input) {
      if (slope_along(input, step_) != 0)
        return reach_of(value_at(input, start_), input.slopes[0], input.slopes[1]);
      const i128 rise = step_[1] != 0 ? input.slopes[0] / step_[1] : -input.slopes[1] / step_[0];
      return reach_of(input.constant + rise * line, rise * line);
    };
    return truth(reach).is_zero();
  }

  // A line begins at a pair from which a step back would pass the start of a variable.
  [[nodiscard]] std::optional<MoveSet> take_lines_below(i128 end) const {
    MoveSet game{entries_.size(), {}};
    const auto line_of = [&](i128 k, i128 l) { return step_[1] * k - step_[0] * l; };
    const Pair second{start_[0] + step_[0], start_[1] + step_[1]};
    for (i128 k = start_[0]; k < second[0]; ++k) {
      for (i128 l = start_[1]; line_of(k, l) > -end; ++l) {
        if (line_of(k, l) < end && !take_line({k, l}, game)) return std::nullopt;
      }
    }
    for (i128 l = start_[1]; l < second[1]; ++l) {
      for (i128 k = second[0]; line_of(k, l) < end; ++k) {
        if (line_of(k, l) > -end && !take_line({k, l}, game)) return std::nullopt;
      }
    }
    return game.families.empty() ? std::nullopt : std::optional(game);
  }

  // Takes single members until the rest of the line is one ray, or is empty. Returns false if
  // that does not come soon, or for a bad member, which the listing of the family then reports.
  bool take_line(Pair pair, MoveSet& game) const {
    constexpr int kMostSingles = 256;
    for (int i = 0; i < kMostSingles; ++i, pair = {pair[0] + step_[0], pair[1] + step_[1]}) {
      const Interval rest = truth([&](const LinearForm& input) {
        return reach_of(value_at(input, pair), slope_along(input, step_));
      });
      if (rest.is_zero()) return true;
      if (rest.lacks_zero() && take_ray(pair, game)) return true;
      const Interval here =
          truth([&](const LinearForm& input) { return reach_of(value_at(input, pair), 0); });
      if (here.is_zero()) continue;
      Point move{};
      for (std::size_t axis = 0; axis < entries_.size(); ++axis) {
        if (value_at(entries_[axis], pair) < 0) return false;
        move[axis] = static_cast<u64>(value_at(entries_[axis], pair));
      }
      if (!here.lacks_zero() || (move == Point{} && !family_.skips_zero_move)) return false;
      if (move != Point{}) game.moves.push_back(move);
    }
    return false;
  }

  bool take_ray(Pair first, MoveSet& game) const {
    Family ray;
    bool varies = false;
    for (std::size_t axis = 0; axis < entries_.size(); ++axis) {
      const i128 step = slope_along(entries_[axis], step_);
      const i128 offset = value_at(entries_[axis], first) - step;
      if (step < 0 || offset < 0) return false;
      Polynomial& entry = ray.entries[axis] = {static_cast<u64>(offset), static_cast<u64>(step)};
      while (!entry.empty() && entry.back() == 0) entry.pop_back();
      varies = varies || step > 0;
    }
    if (varies) game.families.push_back(ray);
    return varies;
  }

  const GeneralFamily& family_;
  Pair start_;
  std::vector<LinearForm> entries_;
  std::vector<LinearForm> inputs_;  // of condition_
  Formula condition_;
  Pair step_{};
};

}  // namespace

std::optional<std::vector<LinearForm>> linear_entries(const GeneralFamily& family) {
  std::vector<LinearForm> entries;
  for (const Formula& entry : family.entries) {
    std::vector<LinearForm> unused;
    const std::optional<LinearForm> linear = split_off_linear_parts(entry, unused).linear;
    if (!linear) return std::nullopt;
    entries.push_back(*linear);
  }
  return entries;
}

std::optional<MoveSet> as_rays(const GeneralFamily& family) {
  auto entries = family.variables.size() == 2 ? linear_entries(family) : std::nullopt;
  return entries ? RayFinder(family, *std::move(entries)).find() : std::nullopt;
}

void check_rays(const GeneralFamily& family, const MoveSet& rays) {
  const std::vector<u64> box(rays.dimensions, 32);
  const MoveSet written{.dimensions = rays.dimensions, .moves = {}, .general = {family}};
  if (*list_moves(rays, box) == *list_moves(written, box)) return;
  throw Mismatch(
      fmt::format("the family {} and its rays have different moves", in_quotes(family.text)));
}

}  // namespace nimbit
