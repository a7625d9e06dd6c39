// The CPU's methods on windows that are too long for the reference.
#include <gtest/gtest.h>

#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

RowTotals on_cpu(const SweepJob& job, SweepTiling tiling = {}) {
  return run_sweep(job, {{.backend = Backend::kCpu}, tiling}).totals;
}

// A086018(9).
TEST(SweepMethods, PrimesWithPrimitiveRootTen) {
  EXPECT_EQ(on_cpu({{1, 1'000'000'000}, {}, {Subset::kPrimitive, false, 10}}).count, 19'016'617);
}

// The table has several blocks, and ends below the largest primes that the products need.
TEST(SweepMethods, ProductsAndFactoringAgree) {
  Random random;
  for (u64 round = 0; round < rounds(4); ++round) {
    Moduli moduli = random_moduli(random);
    moduli.selection = Subset::kAll;
    const SweepJob job{{random.between(100'000'000, 5'000'000'000), 1'500'000},
                       parse_stats("period,cycle,phi"),
                       moduli};
    ASSERT_TRUE(
        on_cpu(job, {.method = SweepTiling::Method::kProducts, .table_limit = 20'000'003}) ==
        on_cpu(job, {.method = SweepTiling::Method::kSieve}))
        << describe(job);
  }
}

// Near 2^48, the products of factors just fit their floats.
TEST(SweepMethods, ProductsOfFactorsAgreeWithDivision) {
  for (const Moduli moduli : {kFullOrbits, Moduli{Subset::kPrimes}}) {
    const SweepJob job{{(u64{1} << 47) - 2'200'000, 2'200'000}, parse_stats("order"), moduli};
    ASSERT_TRUE(on_cpu(job) == on_cpu(job, {.sieving_bound = 1 << 20}));
  }
}

}  // namespace
}  // namespace nimbit::test
