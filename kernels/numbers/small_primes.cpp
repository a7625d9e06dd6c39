#include "kernels/numbers/small_primes.hpp"

#include <algorithm>
#include <cmath>
#include <primesieve.hpp>

#include "kernels/numbers/factor.hpp"

namespace nimbit {

u64 integer_sqrt(u64 n) {
  auto root = std::min(static_cast<u64>(std::sqrt(static_cast<double>(n))), kMaxU32);
  while (root * root > n) --root;
  while (root < kMaxU32 && (root + 1) * (root + 1) <= n) ++root;
  return root;
}

std::vector<u32> odd_primes_up_to(u32 bound) {
  std::vector<u32> primes;
  primesieve::generate_primes(3, bound, &primes);
  return primes;
}

std::vector<SievingPrime> sieving_primes_up_to(u32 bound) {
  const std::vector<u32> plain = odd_primes_up_to(bound);
  std::vector<SievingPrime> primes;
  primes.reserve(plain.size());
  for (const u32 prime : plain)
    primes.push_back({word_inverse(u64{prime}), kMaxU64 / prime, prime, 0, 0});
  return primes;
}

u32 sieving_bound(u64 largest, u64 count, u32 most) {
  const u64 worth_it = 8 * std::min(count, kMaxU32);
  const u64 bound = std::min({integer_sqrt(largest) + 1, worth_it, u64{most}});
  return std::max(static_cast<u32>(bound), kLeastSievingBound);
}

}  // namespace nimbit
