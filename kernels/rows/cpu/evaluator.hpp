// Evaluates a formula a column at a time, so that choosing an operation costs nothing for each row.
#pragma once

#include "kernels/rows/cpu/small_values.hpp"

namespace nimbit::cpu {

class Evaluator {
 public:
  // Writes the values of an input, for each of the rows.
  using Load = std::function<void(u32 input, std::span<i128> values)>;

  // With `narrow`, it first tries the quick way for small values. The result is valid until the
  // next call.
  std::span<const i128> run(const Formula& formula, std::size_t rows, const Load& load,
                            const NarrowInput& narrow = {});

 private:
  std::vector<i128> stack_;  // a column for each level
  std::vector<double> small_stack_;
};

}  // namespace nimbit::cpu
