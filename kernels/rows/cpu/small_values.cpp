#include "kernels/rows/cpu/small_values.hpp"

#include <algorithm>
#include <bit>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/rows/cpu/small_values.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, 8> kLanes;
using Values = hn::Vec<decltype(kLanes)>;

constexpr u64 kSmall = u64{1} << 51;

// Replaces each left operand with the result, and returns whether all the results are small.
template <class Apply>
HWY_INLINE bool map(std::span<double> left, const double* right, Apply apply) {
  auto small = hn::FirstN(kLanes, hn::Lanes(kLanes));
  for (std::size_t i = 0; i < left.size(); i += hn::Lanes(kLanes)) {
    const Values result = apply(hn::LoadU(kLanes, &left[i]), hn::LoadU(kLanes, right + i));
    small = hn::And(small, hn::Lt(hn::Abs(result), hn::Set(kLanes, kSmall)));
    hn::StoreU(result, kLanes, &left[i]);
  }
  return hn::AllTrue(kLanes, small);
}

bool apply_in_lanes(Operation operation, std::span<double> left, const double* right) {
  const Values zero = hn::Zero(kLanes);
  const Values one = hn::Set(kLanes, 1.0);
  const Values large = hn::Set(kLanes, kSmall);  // stands for a failure
  const auto truth = [&](auto mask) HWY_ATTR { return hn::IfThenElseZero(mask, one); };
  const auto if_whole = [&](Values x)
                            HWY_ATTR { return hn::IfThenElse(hn::Eq(hn::Floor(x), x), x, large); };
// NOLINTNEXTLINE(cppcoreguidelines-macro-usage): each case needs a lambda of its own
#define NIMBIT_CASE(name, result) \
  case Operation::name:           \
    return map(left, right, [&](Values a, [[maybe_unused]] Values b) HWY_ATTR { return result; })
  switch (operation) {
    NIMBIT_CASE(kNegate, hn::Neg(a));
    NIMBIT_CASE(kNot, truth(hn::Eq(a, zero)));
    NIMBIT_CASE(kAbs, hn::Abs(a));
    NIMBIT_CASE(kSign, hn::IfThenElse(hn::Eq(a, zero), large, hn::CopySign(one, a)));
    NIMBIT_CASE(kAdd, hn::Add(a, b));
    NIMBIT_CASE(kSubtract, hn::Sub(a, b));
    NIMBIT_CASE(kMultiply, hn::Mul(a, b));
    NIMBIT_CASE(kDivide, if_whole(hn::Div(a, b)));
    NIMBIT_CASE(kFloorDivide, hn::Floor(hn::Div(a, b)));
    NIMBIT_CASE(kModulo, hn::NegMulAdd(hn::Floor(hn::Div(a, b)), b, a));
    NIMBIT_CASE(kEqual, truth(hn::Eq(a, b)));
    NIMBIT_CASE(kUnequal, truth(hn::Not(hn::Eq(a, b))));
    NIMBIT_CASE(kLess, truth(hn::Lt(a, b)));
    NIMBIT_CASE(kAtMost, truth(hn::Le(a, b)));
    NIMBIT_CASE(kGreater, truth(hn::Gt(a, b)));
    NIMBIT_CASE(kAtLeast, truth(hn::Ge(a, b)));
    NIMBIT_CASE(kAnd, truth(hn::Not(hn::Or(hn::Eq(a, zero), hn::Eq(b, zero)))));
    NIMBIT_CASE(kOr, truth(hn::Not(hn::And(hn::Eq(a, zero), hn::Eq(b, zero)))));
    NIMBIT_CASE(kMin, hn::Min(a, b));
    NIMBIT_CASE(kMax, hn::Max(a, b));
    default:
      return false;
  }
#undef NIMBIT_CASE
}

// The lanes past the last row repeat it, so that they fail only if it does.
bool load_small(const u64* values, std::size_t rows, std::span<double> out) {
  if (values == nullptr) return false;
  u64 all = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    all |= values[i];
    // Below 2^52, these are the bits of 2^52 + the value.
    out[i] = std::bit_cast<double>(values[i] | std::bit_cast<u64>(0x1p52)) - 0x1p52;
  }
  std::ranges::fill(out.subspan(rows), out[rows - 1]);
  return all < kSmall;
}

bool run_small(const Formula& formula, const NarrowInput& narrow, std::span<double> stack,
               std::span<i128> out) {
  const std::size_t width = stack.size() / Formula::kDeepestStack;
  const auto level = [&](std::size_t i) { return stack.subspan(i * width, width); };
  std::size_t depth = 0;
  for (const FormulaStep& step : formula.steps) {
    const u32 operands = operands_of(step.operation);
    depth += 1 - std::size_t{operands};
    if (step.operation == Operation::kNumber) {
      if (step.number == kFailure || size_of(step.number) >= kSmall) return false;
      std::ranges::fill(level(depth - 1), static_cast<double>(static_cast<i64>(step.number)));
    } else if (operands == 0 ? !load_small(narrow(step.input), out.size(), level(depth - 1))
                             : !apply_in_lanes(step.operation, level(depth - 1),
                                               level(depth + operands - 2).data())) {
      return false;
    }
  }
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = static_cast<i64>(stack[i]);
  return true;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(run_small);

bool evaluate_small(const Formula& formula, const NarrowInput& narrow, std::vector<double>& stack,
                    std::span<i128> out) {
  if (out.empty()) return true;
  const std::size_t size = Formula::kDeepestStack * round_up(out.size(), 8);
  stack.resize(std::max(stack.size(), size));
  return HWY_DYNAMIC_DISPATCH(run_small)(formula, narrow, std::span(stack).first(size), out);
}

}  // namespace nimbit::cpu
#endif
