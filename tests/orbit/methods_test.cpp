// The CPU's methods on windows that are too long for the reference.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "host/orbit/question.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep.hpp"
#include "kernels/orbit/cpu/sweep.hpp"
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
                       parse_stats(round % 2 == 0 ? "period,cycle,phi" : "cosets"),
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

TEST(SweepMethods, TheLongestWindowBeginsAsAShortOne) {
  const SweepJob job{{1, kMaxU64}, parse_stats("order"), {Subset::kAll, false}};
  const auto backend = cpu::make_sweep_backend(job, {.sieving_bound = 256, .table_limit = 256});
  const auto engine = backend->make_engine();
  const Window start{1, 1000};
  engine->compute(start, {});
  EXPECT_TRUE(engine->totals(start) == on_cpu(job.on(start)));
}

// With a low bound, large primes serve everywhere. Short chunks do not repay them, and are split by
// elliptic curves instead.
TEST(SweepMethods, LargePrimesAgreeWithCurves) {
  Random random;
  for (u64 round = 0; round < rounds(16); ++round) {
    Moduli moduli = random_moduli(random);
    if (moduli.selection == Subset::kAll) moduli.selection = Subset::kPrimes;
    const u64 step = round % 2 == 0 ? 1 : random.any_size(3000);
    const u64 first = round == 0 ? u64{1} << 52 : random.between(1 << 28, u64{1} << 32) * step;
    SweepJob job{{first, round == 0 ? 600'000 : 100'000 * step}, {}, moduli};
    ask(job, round % 3 == 2 ? "N" : "order", fmt::format("N%{}==1%{}", step, step));
    const SweepTiling large{.sieving_bound = round == 0 ? 0U : 300U,
                            .wheel = std::array{0U, 420U, 12U}.at(round % 3)};
    ASSERT_TRUE(on_cpu(job, large) ==
                on_cpu(job, {.chunk = (round == 0 ? 100'000 : 32) * step, .sieving_bound = 300}))
        << describe(job) << " step " << step;
  }
}

}  // namespace
}  // namespace nimbit::test
