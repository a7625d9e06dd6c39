// Trial division of one number by many primes at once, a prime in each SIMD lane.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/numbers/divisor.hpp"

namespace nimbit::cpu {

class TrialDivision {
 public:
  // Numbers from here on do not fit the doubles that the lanes hold.
  static constexpr u64 kLimit = u64{1} << 51;

  explicit TrialDivision(std::span<const SievingPrime> primes);

  // The index of the first prime that divides n, given that none before index `from` does. Returns
  // size() if no prime up to the square root of n divides it.
  [[nodiscard]] std::size_t next_divisor(u64 n, std::size_t from) const;

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::size_t size_;
  std::vector<double> primes_;
  std::vector<double> inverses_;
};

}  // namespace nimbit::cpu
