#include "kernels/rows/cpu/evaluator.hpp"

#include <algorithm>
#include <utility>

#include "kernels/numbers/cpu/large_factors.hpp"
#include "kernels/numbers/cpu/powers.hpp"
#include "kernels/numbers/cpu/trial_division.hpp"
#include "kernels/rows/functions.hpp"

namespace nimbit::cpu {
namespace {

// Puts the values of one side of a condition in their places.
void scatter(const Values& side, RowList places, bool as_truths, Values& out) {
  if (side.is_narrow() && out.is_narrow()) {
    const i64* from = side.narrow();
    i64* to = out.make_narrow(out.size());
    for (std::size_t i = 0; i < places.size(); ++i)
      to[places[i]] = as_truths ? static_cast<i64>(from[i] != 0) : from[i];
    return;
  }
  out.widen();
  i128* to = out.make_wide(out.size());
  for (std::size_t i = 0; i < places.size(); ++i)
    to[places[i]] = as_truths ? apply(Operation::kUnequal, side[i], 0) : side[i];
}

}  // namespace

i128 apply_to_row(Operation operation, Operands x) {
  if (operation == Operation::kIf) return choose(x.a, x.b, x.c);
  if (!is_costly(operation)) return apply(operation, x.a, x.b);
  if (x.has_failure()) return kFailure;
  switch (family_of(operation)) {
    case Operation::kIsPrime:
      return primality(x.a, is_prime_word);
    case Operation::kPhi:
      return unit_function<ByLanes>(operation, x.a, ByLanes::first_primes());
    case Operation::kOrder:
      return order_function<ByLanes>(operation, x, ByLanes::first_primes());
    default:
      return power_function(operation, x, false);
  }
}

const Values& Evaluator::run(FormulaView formula, std::size_t rows, const Load& load,
                             const Shortcut& shortcut) {
  load_ = &load;
  shortcut_ = &shortcut;
  while (all_rows_.size() < rows) all_rows_.push_back(static_cast<u32>(all_rows_.size()));
  return evaluate(formula, RowList(all_rows_).first(rows), 0);
}

// NOLINTBEGIN(misc-no-recursion): the length of an expression is limited
Values& Evaluator::evaluate(FormulaView part, RowList rows, std::size_t depth) {
  using enum Operation;
  if (depth == levels_.size()) levels_.emplace_back();
  Values& out = levels_[depth].values;
  const FormulaStep& step = part.back();
  const Operation operation = step.operation;
  const u32 count = operands_of(operation);
  if (operation == kNumber || rows.empty()) {
    out.fill(rows.size(), step.number);
  } else if (operation == kName) {
    (*load_)(step.input, rows, out);
  } else if (*shortcut_ && (*shortcut_)(part, rows, out)) {
    return out;
  } else if (is_conditional(operation)) {
    branch(part, rows, depth);
  } else {
    for (u32 i = 0; i < count; ++i) evaluate(operand_of(part, i), rows, depth + i);
    if (operation == kPower && is_number(operand_of(part, 1), 2)) {
      apply_to_columns(kMultiply, out, out, result_);
    } else if (!is_costly(operation)) {
      apply_to_columns(operation, out, levels_[depth + count - 1].values, result_);
    } else if (family_of(operation) != kPowerMod ||
               !raise_in_lanes(operation == kPowerModSquare, part, depth)) {
      result_.generate(rows.size(), [&](std::size_t row) {
        const auto operand = [&](u32 i) { return i < count ? levels_[depth + i].values[row] : 0; };
        return apply_to_row(operation,
                            {.a = operand(0), .b = operand(1), .c = operand(2), .d = operand(3)});
      });
    }
    std::swap(out, result_);
  }
  return out;
}

void Evaluator::branch(FormulaView part, RowList rows, std::size_t depth) {
  const Operation operation = part.back().operation;
  Values& out = evaluate(operand_of(part, 0), rows, depth);
  Level& level = levels_[depth];
  // A row keeps the value of the first operand if that operand failed, or if it is 0 in an &&.
  const RowList zeros = operation == Operation::kAnd ? RowList() : out.find(true, level.sides[0]);
  const RowList others = out.find(false, level.sides[1]);
  const auto settle = [&](RowList places, FormulaView side) {
    level.rows.resize(places.size());
    std::ranges::transform(places, level.rows.begin(), [=](u32 place) { return rows[place]; });
    scatter(evaluate(side, level.rows, depth + 1), places, operation != Operation::kIf, out);
  };
  constexpr FormulaStep kTrue{.operation = Operation::kNumber, .number = 1};
  settle(others, operation == Operation::kOr ? FormulaView(&kTrue, 1) : operand_of(part, 1));
  settle(zeros, operand_of(part, operands_of(operation) - 1));
  if (out.is_narrow()) return;
  result_.generate(out.size(), [&](std::size_t i) { return out[i]; });
  std::swap(out, result_);
}
// NOLINTEND(misc-no-recursion)

bool Evaluator::raise_in_lanes(bool of_square, FormulaView part, std::size_t depth) {
  Values& numerators = levels_[depth].values;
  const Values& denominators = levels_[depth + 1].values;
  const u64* exponents = levels_[depth + 2].values.words();
  const Values& all_moduli = levels_[depth + 3].values;
  const u64* first_modulus = of_square ? all_moduli.words(1, Values::kNarrowBits / 2) : nullptr;
  const bool has_narrow_squares = first_modulus != nullptr;
  if (!has_narrow_squares) {
    first_modulus =
        all_moduli.words(1, of_square ? highest_bit(kLargestSignedModulus) : Values::kNarrowBits);
  }
  if (exponents == nullptr || first_modulus == nullptr) return false;
  const std::span moduli(first_modulus, numerators.size());
  const bool has_integers = numerators.is_narrow() && is_number(operand_of(part, 1), 1);
  const Bases bases = has_integers && operand_of(part, 0).back().operation == Operation::kNumber
                          ? Bases(Base(numerators.narrow()[0]))
                          : Bases(numerators.narrow());
  if (of_square) {
    if (!has_integers) return false;
    WordsOrWide out;
    if (has_narrow_squares) {
      out.words = reinterpret_cast<u64*>(result_.make_narrow(moduli.size()));
    } else {
      out.wide = result_.make_wide(moduli.size());
    }
    find_powers_modulo_squares(bases, moduli, exponents, out);
    return true;
  }
  if (has_integers) {
    find_powers(bases, moduli, exponents,
                reinterpret_cast<u64*>(result_.make_narrow(moduli.size())));
    return true;
  }
  result_.generate(moduli.size(), [&](std::size_t i) {
    const bool fails = numerators[i] == kFailure || denominators[i] == kFailure;
    return fails ? kFailure : least_residue(numerators[i], denominators[i], moduli[i]);
  });
  if (!result_.is_narrow()) return false;
  std::swap(numerators, result_);
  find_powers(Bases(numerators.narrow()), moduli, exponents,
              reinterpret_cast<u64*>(result_.make_narrow(moduli.size())));
  return true;
}

}  // namespace nimbit::cpu
