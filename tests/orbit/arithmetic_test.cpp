// The arithmetic that both back ends share, and the CPU's SIMD cross_fillers of it, against the
// reference.
#include <gtest/gtest.h>

#include "host/reference/number_theory.hpp"
#include "kernels/orbit/base_primes.hpp"
#include "kernels/orbit/cpu/large_factors.hpp"
#include "kernels/orbit/cpu/powers.hpp"
#include "kernels/orbit/cpu/prime_base.hpp"
#include "kernels/orbit/floating_ring.hpp"
#include "kernels/orbit/statistics.hpp"
#include "kernels/table/geometry.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

TEST(Arithmetic, MontgomeryPowersAtEverySize) {
  Random random;
  for (u64 round = 0; round < rounds(5000); ++round) {
    const u64 n = (round < 100 ? kMaxU64 - round : random.any_size(kMaxU64)) | 1;
    const u64 exponent = random.any_size(kMaxU64);
    const Montgomery<u64> wide(n);
    ASSERT_EQ(wide.decode(wide.power_of_two(exponent)), reference::power(2, exponent, n)) << n;
    const Montgomery<u32> narrow(static_cast<u32>(n));
    ASSERT_EQ(narrow.decode(narrow.power_of_half(exponent)),
              reference::power(narrow.modulus() / 2 + 1, exponent, narrow.modulus()))
        << n;
  }
}

TEST(Arithmetic, StrongPseudoprimesAreComposite) {
  // From A014233 and Jaeschke (1993): each fools a set of bases, two of them the sets used here.
  for (const u64 n : {2047UL, 1373653UL, 25326001UL, 3215031751UL, 4759123141UL, 1122004669633UL,
                      2152302898747UL, 3474749660383UL, 341550071728321UL, 3825123056546413051UL}) {
    EXPECT_FALSE(is_odd_prime(n)) << n;
    EXPECT_FALSE(reference::is_prime(n)) << n;
    EXPECT_FALSE(cpu::is_prime_word(n)) << n;
  }
}

TEST(Arithmetic, SmallPrimesMatchTheSieve) {
  std::vector<u32> primes;
  for (u32 n = 3; n < 100'000; n += 2) {
    if (is_odd_prime(n)) primes.push_back(n);
    ASSERT_EQ(reference::is_prime(n), !primes.empty() && primes.back() == n) << n;
  }
  EXPECT_EQ(primes, odd_primes_up_to(100'000));
}

TEST(Arithmetic, RhoSplitsTheSmallestNumbersThatReachIt) {
  const auto primes = odd_primes_up_to(900);
  for (const u32 p : primes) {
    for (const u32 q : primes) {
      if (p <= kLeastBaseBound || q < p) continue;
      const u32 factor = rough_prime_factor(p * q, kLeastBaseBound);
      ASSERT_TRUE(factor == p || factor == q) << p << " * " << q;
    }
  }
}

TEST(Arithmetic, FactorsOfRandomWords) {
  Random random;
  const cpu::PrimeBase base(kLeastBaseBound);
  for (u64 round = 0; round < rounds(500); ++round) {
    const u64 n = random.any_size(kMaxU64) | 1;
    std::vector<u64> factors;
    for_each_prime_factor(n, base.scalar_trial(0), [&](auto q) { factors.push_back(q.value); });
    std::ranges::sort(factors);
    ASSERT_EQ(factors, reference::prime_factors(n)) << n;
  }
}

TEST(Arithmetic, CurvesSplitProductsOfEverySize) {
  Random random;
  const auto prime_below = [&](u64 bound) {
    u64 prime = (random.between(std::max<u64>(bound / 2, 300), bound - 1) - 1) | 1;
    while (!reference::is_prime(prime)) prime -= 2;
    return prime;
  };
  for (u64 round = 0; round < rounds(1000); ++round) {
    const u64 p = prime_below(u64{1} << random.between(9, 32));
    const u64 q =
        round % 8 == 0 ? p : prime_below(std::max<u64>(kMaxU64 / p >> random.between(0, 20), 512));
    const u64 r = kMaxU64 / p / q >= p && random.coin() ? p : 1;
    const u64 factor = cpu::ByCurves::prime_factor(p * q * r, kLeastBaseBound);
    ASSERT_TRUE(factor == p || factor == q) << p << " * " << q << " * " << r;
    ASSERT_EQ(cpu::ByCurves::prime_factor(q, kLeastBaseBound), q);
  }
}

// Fermat's theorem makes half of the tests come out as 1, which an inexact step would spoil.
TEST(Arithmetic, FloatingAndSimdPowersAreExactUpToTheirLimitAndBeyond) {
  Random random;
  for (const u32 bits : {3U, 26U, 32U, 48U, 49U, 50U, 64U}) {
    std::vector<u64> moduli;
    std::vector<u64> exponents;
    std::vector<u32> expected;
    for (u32 i = 0; i < rounds(1001); ++i) {
      u64 prime = random.between(low_bits(bits) - low_bits(bits) / 8, low_bits(bits)) | 1;
      while (!is_odd_prime(prime)) prime -= 2;
      moduli.push_back(prime);
      exponents.push_back(random.coin() ? prime - 1 : random.between(0, prime));
      if (reference::power(2, exponents.back(), prime) == 1) expected.push_back(i);
      if (prime >= FloatingRing::kLimit) continue;
      ASSERT_EQ(FloatingRing(prime).is_unit_power(exponents.back()),
                !expected.empty() && expected.back() == i)
          << prime;
    }
    std::vector<u32> found(moduli.size());
    found.resize(cpu::find_unit_powers(moduli, exponents, found.data()));
    EXPECT_EQ(found, expected) << bits << " bits";
  }
}

TEST(Arithmetic, OrdersGrowFromAPrimeToItsSquareWhereThePowerSaysSo) {
  for (const u64 prime : odd_primes_up_to(1'000'000)) {
    const bool stays = reference::power(2, prime - 1, prime * prime) == 1;
    ASSERT_EQ(lift_order(prime - 1, prime, prime * prime), (prime - 1) * (stays ? 1 : prime));
  }
}

TEST(Arithmetic, TotalsCarryAndKeepTheFirstMaximum) {
  const StatTotal early = StatTotal::of(4, ~u128{0});
  const StatTotal late = StatTotal::of(9, ~u128{0});
  for (const StatTotal total : {early + late, late + StatTotal{} + early}) {
    EXPECT_EQ(total.sum_high, 1);
    EXPECT_EQ(total.sum_middle, kMaxU64);
    EXPECT_EQ(total.sum_low, kMaxU64 - 1);
    EXPECT_EQ(total.argmax, 4);
  }
}

TEST(Arithmetic, SquareRootsAtTheTopOfTheRange) {
  EXPECT_EQ(integer_sqrt(kMaxU64), kMaxU32);
  EXPECT_EQ(integer_sqrt(kMaxU32 * kMaxU32 - 1), kMaxU32 - 1);
}

TEST(Arithmetic, LevelsOfARangeOfRows) {
  Random random;
  for (u64 round = 0; round < rounds(500); ++round) {
    const Geometry geometry(random_table(random, random.between(1, 8), 20'000));
    const u64 first = random.between(0, geometry.rows - 1);
    const u64 end = random.between(first + 1, geometry.rows);
    LevelRange expected{kMaxU64, 0};
    for (u64 row = first; row < end; ++row) {
      expected.first = std::min(expected.first, geometry.level_of_row(row));
      expected.end = std::max(expected.end, geometry.level_of_row(row) + geometry.columns);
    }
    ASSERT_EQ(geometry.levels_of(first, end).first, expected.first);
    ASSERT_EQ(geometry.levels_of(first, end).end, expected.end);
    ASSERT_GE(geometry.most_levels(end - first), expected.end - expected.first);
  }
}

}  // namespace
}  // namespace nimbit::test
