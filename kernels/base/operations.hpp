// The operations of an expression, for its parser and for the kernels that evaluate it.
#pragma once

#include <span>

#include "kernels/base/integers.hpp"

namespace nimbit {

// A comparison, kNot, kAnd and kOr give 1 or 0.
enum class Operation : u8 {
  kNumber,
  kName,

  kNegate,
  kNot,
  kAbs,
  kSign,  // of a divisor: 1 or -1, and a failure for 0
  kIsqrt,
  kIsSquare,
  kIsPrime,
  kPhi,
  kLambda,
  kOmega,

  kAdd,
  kSubtract,
  kMultiply,
  kDivide,  // fails unless the quotient is a whole number
  kFloorDivide,
  kModulo,  // has the sign of the divisor
  kPower,
  kEqual,
  kUnequal,
  kLess,
  kAtMost,
  kGreater,
  kAtLeast,
  kAnd,  // these two ignore a failure on the right if the left decides
  kOr,
  kGcd,
  kLcm,
  kMin,
  kMax,
  kXor,
  kValuation,
  kKronecker,

  kIf,  // ignores a failure on the side that it does not take

  // The first two operands of the rest are the numerator and the denominator of a base. The
  // denominator is not 0, or else the numerator fails.
  kOrder,  // the third is the modulus
  kIndex,
  kPowerMod,        // the exponent and the modulus follow
  kPowerModSquare,  // only in formulas: the last operand is the root of the modulus
};

NIMBIT_HD constexpr u32 operands_of(Operation operation) {
  if (operation <= Operation::kName) return 0;
  if (operation < Operation::kIf) return operation < Operation::kAdd ? 1 : 2;
  return operation < Operation::kPowerMod ? 3 : 4;
}

// Whether its first operand decides which of the others is evaluated.
constexpr bool is_conditional(Operation operation) {
  return operation == Operation::kAnd || operation == Operation::kOr || operation == Operation::kIf;
}

// An operand of the last node. The nodes are in postfix order, and the `size` of each counts the
// nodes of the part that ends with it.
template <class Node>
std::span<const Node> operand_of(std::span<const Node> whole, u32 which) {
  std::span<const Node> rest = whole.first(whole.size() - 1);
  for (u32 later = operands_of(whole.back().operation) - 1; later > which; --later)
    rest = rest.first(rest.size() - rest.back().size);
  return rest.last(rest.back().size);
}

}  // namespace nimbit
