// A back end's formulas and histograms against the reference, which evaluates them with GMP.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "host/base/errors.hpp"
#include "host/orbit/divisor_list.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/verify.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {
namespace {

// NOLINTNEXTLINE(misc-no-recursion)
std::string random_expression(Random& random, u32 depth) {
  const auto pick = [&](std::initializer_list<const char*> words) {
    return words.begin()[random.between(0, words.size() - 1)];
  };
  if (depth == 0)
    return pick({"N", "order", "sign", "index", "phi", "0", "1", "2", "7", "(-3)", "(2^25)",
                 "(2^51-1)", "(2^63)", "(2^64-1)", "(2^126)", "(1-2^126-2^126)"});
  const std::string a = random_expression(random, depth - 1);
  const std::string b = random_expression(random, static_cast<u32>(random.between(0, depth - 1)));
  switch (random.between(0, 4)) {
    case 0:
      return fmt::format("{}({})", pick({"-", "!", "abs", "isqrt", "isprime"}), a);
    case 1:
      return fmt::format("{}({},{})", pick({"gcd", "lcm", "min", "max"}), a, b);
    default:
      return fmt::format("({}){}({})", a,
                         pick({"+", "-", "*", "*", "/", "//", "%", "^", "==", "!=", "<", "<=", ">",
                               ">=", "&&", "||"}),
                         b);
  }
}

// Returns whether a formula failed.
bool check_query(const SweepJob& job, SweepTiling tiling = {}) {
  SCOPED_TRACE(describe(job, tiling));
  const auto backend = tested_sweep(job, tiling);
  const auto engine = backend->make_engine();
  const Window chunk{job.window.first, std::min(job.window.count, backend->chunk_size())};
  Rows expected;
  const u64 failure = reference_rows(job, chunk, expected).key;
  EXPECT_EQ(engine->compute(chunk, {&chunk, 1}), failure);
  if (failure != 0) return true;
  for (const Window part : {chunk, Window{chunk.first + chunk.count / 3, chunk.count / 2 + 1}}) {
    Rows found;
    engine->rows(part, found);
    EXPECT_NO_THROW(compare_rows(job, part, {found, "the back end"}, {expected, "the reference"}));
    EXPECT_NO_THROW(
        compare_totals(job, part, engine->totals(part), totals_within(expected, part, job.query)));
  }
  return false;
}

TEST(Query, RandomExpressions) {
  Random random;
  u64 failures = 0;
  const u64 count = rounds(affordable(600));
  for (u64 round = 0; round < count; ++round) {
    SweepJob job{{random.any_size(3000), 12}, {}, {Subset::kAll, false, 3}};
    ask(job, random_expression(random, 3),
        round % 2 == 0 ? "N%5!=1" : random_expression(random, 2));
    failures += check_query(job) ? 1U : 0U;
  }
  EXPECT_GT(failures, count / 20);
  EXPECT_LT(failures, count - count / 4);
}

TEST(Query, FiltersAndTalliesOfEverySelection) {
  Random random;
  for (u64 round = 0; round < rounds(affordable(48)); ++round) {
    SweepJob job{{random.any_size(1 << 20), random.between(10, affordable(40'000))},
                 {},
                 random_moduli(random)};
    const bool has_marks = round % 3 == 0;
    ask(job, has_marks ? "" : std::array{"index", "sign*order"}.at(round % 2),
        std::array{"index<3", "N%3==1&&prime&&1==index", "order==N-1&&prime", "N>0"}.at(round % 4));
    job.query.tallies = true;
    for (u64 mark = job.window.first; has_marks && job.window.holds(mark);
         mark += random.any_size(job.window.count))
      job.query.marks.push_back(mark);
    EXPECT_FALSE(check_query(job, {.method = random.coin() ? SweepTiling::Method::kProducts
                                                           : SweepTiling::Method::kSieve}));
  }
}

TEST(Query, Plans) {
  Random random;
  for (u64 round = 0; round < rounds(affordable(100)); ++round) {
    const Moduli moduli = random_moduli(random);
    const u64 most_first = round % 8 == 0 ? u64{1} << 62 : 1 << 20;
    SweepJob job{
        {random.any_size(most_first), random.any_size(round % 8 == 0 ? 300 : 6000)}, {}, moduli};
    const std::string where = random_plan(random, moduli, 3000);
    SCOPED_TRACE(where);
    // The last column fails on some rows.
    ask(job, round % 4 == 0 ? "period,1//(N%13)" : "period,cosets", where);
    if (random.coin()) list_divisors(job, 0);
    check_query(job, {.sieving_bound = random.coin() ? 256U : 0U});
  }
  // These steps are too long for any sieve, and the second pair of them for a word.
  for (const char* where :
       {"N%2^60==2^60-93", "N%2^40==2^40-93 && (N+93)%(2^40+1)==2^60%(2^40+1)"}) {
    SweepJob job{{(u64{1} << 60) - 100, 50}, {}, {Subset::kPrimes, false, 3}};
    ask(job, "order", where);
    check_query(job);
  }
}

TEST(Query, SumsAndLists) {
  SweepJob job{{1, 300}, {}};
  ask(job, "go-sum,sum", "sum%3==0");
  EXPECT_FALSE(check_query(job));
  job = {{1, 5}, {}, {}, std::make_shared<std::vector<u64>>(std::vector<u64>{9, 4, 7, 4, 2})};
  ask(job, "m*cosets", "prime&&m>2");
  EXPECT_FALSE(check_query(job));
}

TEST(Query, ASelectionDecidesWhatItCan) {
  SweepJob job{{1, 100}, {}, {Subset::kAll, false, 10}};
  ask(job, "", "index==1 && prime");
  EXPECT_EQ(job.moduli.selection, Subset::kPrimitive);
  EXPECT_FALSE(job.query.filter || job.needs_factors());
}

}  // namespace
}  // namespace nimbit::test
