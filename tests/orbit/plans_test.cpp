// A plan changes neither a row nor an error. Each is compared with the plain sweep, on windows that
// are too long for the reference.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "host/base/errors.hpp"
#include "host/orbit/divisor_list.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/sweep.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

constexpr Moduli kAllModuli{Subset::kAll, false};
constexpr Moduli kPrimeModuli{Subset::kPrimes, false};

SweepJob asked(Window window, Moduli moduli, const std::string& where, const char* stats = "N") {
  SweepJob job{window, {}, moduli};
  ask(job, stats, where);
  return job;
}

RowTotals totals_on_cpu(const SweepJob& job, u64 limit = kMaxU64) {
  return run_sweep(job, {.run = {.backend = Backend::kCpu}, .limit = limit}, nullptr).totals;
}

TEST(Plans, AgreeWithThePlainSweep) {
  Random random;
  u64 with_rows = 0;
  const u64 count = rounds(150);
  for (u64 round = 0; round < count; ++round) {
    const Moduli moduli = random_moduli(random);
    const Window window{random.any_size(random.coin() ? 1000 : u64{1} << 36),
                        random.any_size(200'000) + 20'000};
    const std::string where = random_plan(random, moduli, 5000);
    SweepJob job = asked(window, moduli, where, random.coin() ? "N" : "order,cosets,phi");
    SCOPED_TRACE(describe(job) + " where " + where);
    const u64 limit = round % 3 == 0 ? random.any_size(1000) : kMaxU64;
    const RowTotals planned = totals_on_cpu(job, limit);
    job.plan = {};
    ASSERT_TRUE(planned == totals_on_cpu(job, limit));
    with_rows += planned.count > 0 ? 1 : 0;
  }
  EXPECT_GT(with_rows, count / 3);
}

TEST(Plans, AreReadFromTheConditions) {
  const auto step = [](Moduli moduli, const char* where) {
    return asked({1, 100}, moduli, where).plan.progression.step;
  };
  EXPECT_EQ(step(kAllModuli, "N>5 && N%4==1 && 0==(3N+1)%7"), 28);
  EXPECT_EQ(step({}, "N%1000==1"), 500);
  EXPECT_EQ(step(kAllModuli, "index==1000 && prime"), 1000);
  EXPECT_EQ(step(kPrimeModuli, "period==77"), 154);
  for (const char* where : {"index==1000", "N%4==1 || N>7", "N*N%4==1", "7//(N-9) && N%4==0"})
    EXPECT_EQ(step(kAllModuli, where), 1) << where;
}

TEST(Plans, SkipNoError) {
  for (const char* where :
       {"1//(N-7)<5 && N%10==1", "N^30>0 && order==30", "N*N*N>0 && N%2^50==0"}) {
    const u64 first = where[1] == '*' ? u64{1} << 50 | 1 : 1;
    EXPECT_THROW(totals_on_cpu(asked({first, 100}, kAllModuli, where)), Refusal) << where;
  }
}

// The values are from PARI/GP.
TEST(Plans, KnownValues) {
  const RowTotals periods = totals_on_cpu(asked({2, (u64{1} << 63) - 1}, {}, "period==30", "m"));
  EXPECT_EQ(periods.count, 112);
  EXPECT_EQ(periods.stats[0].sum_low, 1'754'638'292);
  EXPECT_EQ(periods.stats[0].max(), 536'870'913);
  EXPECT_EQ(totals_on_cpu(asked({1, 1'000'000'000}, kPrimeModuli, "index==2 && N%1000==1")).count,
            40'181);
  EXPECT_EQ(
      totals_on_cpu(asked({1, 1'000'000'000'000}, kPrimeModuli, "index==1 && N%1000003==1")).count,
      13'995);
  for (const auto& [where, least] : {std::pair<const char*, u64>{"index==613", 23'604'179},
                                     {"index==1000", 649'001},
                                     {"index==100003", 526'168'184'573},
                                     {"order==49", 4'432'676'798'593},
                                     {"order==101", 7'432'339'208'719},
                                     {"N%1009==0", 1009}})
    EXPECT_EQ(totals_on_cpu(asked({1, kMaxU64}, kPrimeModuli, where), 1).stats[0].max(), least)
        << where;
}

// 2^101 - 1 has two primes of 43 and 59 bits. 2^149 - 1 has two of 67 and 83 bits.
TEST(Plans, FactoringTakesAShareOfTheWork) {
  const auto listed = [](const char* where, u64 candidates) {
    SweepJob job = asked({1, kMaxU64}, kAllModuli, where);
    list_divisors(job, candidates);
    return job.plan.listed ? *job.plan.listed : std::vector<u64>();
  };
  EXPECT_EQ(listed("order==101", kMaxU64),
            (std::vector<u64>{1, 7'432'339'208'719, 341'117'531'003'194'129}));
  EXPECT_TRUE(listed("order==101", 1000).empty());
  EXPECT_TRUE(listed("order==149", 100'000'000).empty());
}

}  // namespace
}  // namespace nimbit::test
