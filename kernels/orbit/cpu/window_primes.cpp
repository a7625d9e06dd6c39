#include "kernels/orbit/cpu/window_primes.hpp"

#include <primesieve.hpp>

#include "kernels/orbit/base_primes.hpp"
#include "kernels/orbit/cpu/large_factors.hpp"

namespace nimbit::cpu {

void list_window_primes(Window window, const PrimeBase& base, std::vector<u64>& primes) {
  // primesieve first lists all primes to the square root, which a short window cannot repay.
  constexpr u64 kMostRootPerValue = 100;
  const u64 low = std::max<u64>(modulus_of(window.first), 3);
  const u64 high = modulus_of(window.last());
  primes.clear();
  if (integer_sqrt(high) <= std::max(kMostRootPerValue * window.count, u64{base.bound})) {
    if (low <= high) primesieve::generate_primes(low, high, &primes);
    return;
  }
  std::vector<bool> composite(window.count);
  for (const BasePrime& p : base.primes) {
    for (u64 i = p.distance(window.first, p.half()); i < window.count; i += p.prime) {
      composite[i] = true;
    }
  }
  // The window lies above the base primes, so no base prime was marked as its own multiple.
  for (u64 i = 0; i < window.count; ++i) {
    const u64 n = modulus_of(window.first + i);
    if (!composite[i] && is_prime_word(n)) primes.push_back(n);
  }
}

}  // namespace nimbit::cpu
