#include "kernels/numbers/cpu/trial_division.hpp"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/numbers/cpu/trial_division.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace nimbit::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kPrimesAtOnce = 32;

// The loop needs no bound: `primes` is padded with a number whose square exceeds every n.
std::size_t scan_primes(double n, const double* primes, const double* inverses, std::size_t from,
                        std::size_t none) {
  const hn::CappedTag<double, 8> d;
  const auto number = hn::Set(d, n);
  const auto rounder = hn::Set(d, 0x1.8p52);
  const auto divides = [&](std::size_t i) {
    const auto quotient = hn::Sub(hn::MulAdd(number, hn::LoadU(d, inverses + i), rounder), rounder);
    return hn::Eq(hn::Mul(quotient, hn::LoadU(d, primes + i)), number);
  };
  for (; primes[from] * primes[from] <= n; from += kPrimesAtOnce) {
    auto any = divides(from);
    for (std::size_t i = hn::Lanes(d); i < kPrimesAtOnce; i += hn::Lanes(d)) {
      any = hn::Or(any, divides(from + i));
    }
    if (hn::AllFalse(d, any)) continue;
    u64 found = 0;
    for (std::size_t i = 0; i < kPrimesAtOnce; i += hn::Lanes(d)) {
      std::array<u8, 8> mask{};
      hn::StoreMaskBits(d, divides(from + i), mask.data());
      found |= u64{mask[0]} << i;
    }
    return from + lowest_bit(found);
  }
  return none;
}

}  // namespace nimbit::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace nimbit::cpu {

HWY_EXPORT(scan_primes);

TrialDivision::TrialDivision(std::span<const SievingPrime> primes) : size_(primes.size()) {
  for (const SievingPrime& sieving : primes) {
    primes_.push_back(sieving.prime);
    inverses_.push_back(1.0 / sieving.prime);
  }
  primes_.resize(size_ + HWY_NAMESPACE::kPrimesAtOnce, 0x1p60);
  inverses_.resize(primes_.size(), 0.0);
}

std::size_t TrialDivision::next_divisor(u64 n, std::size_t from) const {
  return HWY_DYNAMIC_DISPATCH(scan_primes)(static_cast<double>(static_cast<i64>(n)), primes_.data(),
                                           inverses_.data(), from, size_);
}

}  // namespace nimbit::cpu
#endif
