// The operations of an expression, for its parser and for the kernels that evaluate it.
#pragma once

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
  kIsPrime,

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
};

NIMBIT_HD constexpr u32 operands_of(Operation operation) {
  if (operation <= Operation::kName) return 0;
  return operation < Operation::kAdd ? 1 : 2;
}

}  // namespace nimbit
