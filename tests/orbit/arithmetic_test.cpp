// The arithmetic that both back ends share, and the CPU's SIMD versions of it, against the
// reference.
#include <gtest/gtest.h>

#include "host/reference/number_theory.hpp"
#include "kernels/numbers/cpu/large_factors.hpp"
#include "kernels/numbers/cpu/powers.hpp"
#include "kernels/numbers/small_primes.hpp"
#include "kernels/orbit/cpu/sieving_primes.hpp"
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

// Many products p(2p - 1) pass the test to base 2, which leaves them to the Lucas test.
TEST(Arithmetic, LargePrimesAndPseudoprimes) {
  Random random;
  u64 pseudoprimes = 0;
  for (u64 round = 0; round < rounds(30'000); ++round) {
    const u64 n = (random.between(0, kMaxU64 - 1) >> random.between(0, 22)) | 1;
    ASSERT_EQ(cpu::is_prime_word(n), reference::is_prime(n)) << n;
    const u64 p = 4 * random.between(1 << 19, 1 << 29) + 1;
    ASSERT_FALSE(cpu::is_prime_word(p * p)) << p;
    ASSERT_FALSE(cpu::is_prime_word(p * (2 * p - 1))) << p;
    if (is_strong_probable_prime<u64>(Montgomery(p * (2 * p - 1)), 2)) ++pseudoprimes;
  }
  EXPECT_GT(pseudoprimes, 10);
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
      if (p <= kLeastSievingBound || q < p) continue;
      const u32 factor = rough_prime_factor(p * q, kLeastSievingBound);
      ASSERT_TRUE(factor == p || factor == q) << p << " * " << q;
    }
  }
}

TEST(Arithmetic, FactorsOfRandomWords) {
  Random random;
  const cpu::SievingPrimes base(kLeastSievingBound);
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
    const u64 factor = cpu::ByCurves::prime_factor(p * q * r, kLeastSievingBound);
    ASSERT_TRUE(factor == p || factor == q) << p << " * " << q << " * " << r;
    ASSERT_EQ(cpu::ByCurves::prime_factor(q, kLeastSievingBound), q);
  }
}

// Fermat's theorem makes half of the tests come out as 1, which an inexact step would spoil.
TEST(Arithmetic, FloatingAndSimdPowersAreExactUpToTheirLimitAndBeyond) {
  Random random;
  for (const i32 base : {2, -2, 3, 10, -1000, 0x7FFF'FFFF}) {
    for (const u32 bits : {3U, 18U, 19U, 27U, 28U, 32U, 40U, 46U, 48U, 49U, 50U, 64U}) {
      std::vector<u64> moduli;
      std::vector<u64> exponents;
      std::vector<u32> expected;
      for (u32 i = 0; i < rounds(301); ++i) {
        u64 prime = random.between(low_bits(bits) - low_bits(bits) / 8, low_bits(bits)) | 1;
        while (!is_odd_prime(prime)) prime -= 2;
        moduli.push_back(prime);
        exponents.push_back(random.coin() ? prime - 1 : random.between(0, prime));
        const u64 size = Base(base).size() % prime;
        const bool is_one =
            reference::power(base < 0 ? prime - size : size, exponents.back(), prime) == 1;
        if (is_one) expected.push_back(i);
        if (!FloatingRing::serves(prime, base)) continue;
        ASSERT_EQ(FloatingRing(prime, base).is_unit_power(exponents.back()), is_one) << prime;
      }
      std::vector<u32> found(moduli.size() + 16);
      found.resize(cpu::find_unit_powers(Base(base), cpu::Units::kOne, moduli, exponents.data(),
                                         found.data()));
      EXPECT_EQ(found, expected) << bits << " bits, base " << base;
    }
  }
}

TEST(Arithmetic, OrdersGrowFromAPrimeToItsSquareWhereThePowerSaysSo) {
  for (const u64 prime : odd_primes_up_to(1'000'000)) {
    const bool stays = reference::power(2, prime - 1, prime * prime) == 1;
    ASSERT_EQ(order_grows(prime - 1, prime * prime, 2), !stays);
  }
}

TEST(Arithmetic, TotalsCarryAndKeepTheFirstMaximum) {
  const auto largest = static_cast<i128>(~u128{0} >> 1);
  const StatTotal early = StatTotal::of(4, largest);
  const StatTotal late = StatTotal::of(9, largest) + StatTotal::of(1, -1) + StatTotal::of(2, 5);
  for (const StatTotal total : {early + late, late + StatTotal{} + early}) {
    EXPECT_EQ(total.sum_high, 1);
    EXPECT_EQ(total.sum_middle, 0);
    EXPECT_EQ(total.sum_low, 2);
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
