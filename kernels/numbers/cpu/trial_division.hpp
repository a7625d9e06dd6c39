// Trial division of one number by many primes at once, a prime in each SIMD lane.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "kernels/numbers/factor.hpp"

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

// A Splitter for for_each_prime_factor() that needs no sweep's primes: it has a table of its own
// for trial division in lanes, and leaves the rest to elliptic curves.
struct ByLanes {
  static TrialPrimes first_primes();  // to be tried one by one, before prime_factor()
  static u64 prime_factor(u64 n, u32 cleared);
};

}  // namespace nimbit::cpu
