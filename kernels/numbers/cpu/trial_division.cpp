#include "kernels/numbers/cpu/trial_division.hpp"

#include "kernels/numbers/cpu/large_factors.hpp"
#include "kernels/numbers/small_primes.hpp"

#define HWY_TARGET_INCLUDE "kernels/numbers/cpu/trial_division.cpp"
#include "kernels/base/simd-inl.hpp"
#include "kernels/numbers/cpu/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
constexpr std::size_t kPrimesAtOnce = 32;

// The loop needs no bound: `primes` is padded with a number whose square exceeds every n.
std::size_t scan_primes(double n, const double* primes, const double* inverses, std::size_t from,
                        std::size_t none) {
  const Reals number = hn::Set(kReals, n);
  const auto divides = [&](std::size_t i) HWY_ATTR {
    return is_multiple(number, hn::LoadU(kReals, primes + i), hn::LoadU(kReals, inverses + i));
  };
  for (; primes[from] * primes[from] <= n; from += kPrimesAtOnce) {
    auto any = divides(from);
    for (std::size_t i = hn::Lanes(kReals); i < kPrimesAtOnce; i += hn::Lanes(kReals))
      any = hn::Or(any, divides(from + i));
    if (hn::AllFalse(kReals, any)) continue;
    u64 found = 0;
    for (std::size_t i = 0; i < kPrimesAtOnce; i += hn::Lanes(kReals))
      found |= u64{bits_of(kReals, divides(from + i))} << i;
    return from + lowest_bit(found);
  }
  return none;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

TrialDivision::TrialDivision(std::span<const SievingPrime> primes) : size_(primes.size()) {
  for (const SievingPrime& sieving : primes) {
    primes_.push_back(sieving.prime);
    inverses_.push_back(1.0 / sieving.prime);
  }
  primes_.resize(size_ + HWY_NAMESPACE::kPrimesAtOnce, 0x1p60);
  inverses_.resize(primes_.size(), 0.0);
}

std::size_t TrialDivision::next_divisor(u64 n, std::size_t from) const {
  return NIMBIT_SIMD(scan_primes)(static_cast<double>(static_cast<i64>(n)), primes_.data(),
                                  inverses_.data(), from, size_);
}

namespace {

struct LanePrimes {
  static constexpr u32 kBound = 1 << 15;
  static constexpr std::size_t kFirst = 53;  // the odd primes up to kLeastSievingBound

  std::vector<SievingPrime> primes = sieving_primes_up_to(kBound);
  TrialDivision division{primes};

  static const LanePrimes& get() {
    static const LanePrimes table;
    return table;
  }
};

}  // namespace

TrialPrimes ByLanes::first_primes() {
  const SievingPrime* primes = LanePrimes::get().primes.data();
  return {.next = primes, .end = primes + LanePrimes::kFirst, .bound = kLeastSievingBound};
}

u64 ByLanes::prime_factor(u64 n, u32 cleared) {
  if (n <= u64{cleared} * cleared || n >= TrialDivision::kLimit)
    return ByCurves::prime_factor(n, cleared);
  const LanePrimes& table = LanePrimes::get();
  const std::size_t found = table.division.next_divisor(n, LanePrimes::kFirst);
  if (found < table.primes.size()) return table.primes[found].prime;
  return ByCurves::prime_factor(n, LanePrimes::kBound);
}

}  // namespace nimbit::cpu
#endif
