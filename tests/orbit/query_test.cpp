// A back end's formulas and histograms against the reference, which evaluates them with GMP.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include "host/base/errors.hpp"
#include "host/orbit/divisor_list.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/verify.hpp"
#include "kernels/orbit/cpu/late_factors.hpp"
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
  switch (random.between(0, 5)) {
    case 0:
      return fmt::format("{}({})", pick({"-", "!", "abs", "isqrt", "isprime", "issquare"}), a);
    case 1:
      return fmt::format("{}({},{})",
                         pick({"gcd", "lcm", "min", "max", "xor", "kronecker", "valuation"}), a, b);
    case 2:
      return fmt::format("if({},{},{})", b, a, random_expression(random, depth - 1));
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

// A call of a costly function, with operands that mostly lie within its limits.
std::string random_call(Random& random) {
  const auto pick = [&](std::initializer_list<const char*> words) {
    return words.begin()[random.between(0, words.size() - 1)];
  };
  const char* base = pick({"2", "2", "3", "47", "-2", "0", "1", "-1", "1/2", "-21/6", "N%97",
                           "N//3", "2^49", "1-2^63", "N^1*2^40+1", "(N%9+1)/(N%5+1)"});
  const char* word = pick({"N", "N", "N", "N-1", "N//2*2", "N//512*512", "N%9+1", "N+30"});
  switch (random.between(0, 5)) {
    case 0:
      return fmt::format("{}({})", pick({"phi", "lambda", "omega", "isprime"}), word);
    case 1:
      return fmt::format("{}({},{})", pick({"order", "index"}), base, word);
    case 2:
      return pick({"root", "lambda", "omega", "order(10)", "index(-3/2)", "index(3)==1", "cosets"});
    default:
      return fmt::format(
          "powmod({},{},{})", base,
          pick({"N-1", "N-1", "N", "N%40", "0", "-N", "N%3-1", "N*2^62+5"}),
          fmt::format(fmt::runtime(pick({"{}", "{}", "({})^2", "({})^2", "({})*(2^62+1)"})), word));
  }
}

// Each edge is one at which some function changes its arithmetic.
TEST(Query, RandomFunctionsAroundTheEdgesOfWordsAndDoubles) {
  Random random;
  u64 jobs = 0;
  u64 failures = 0;
  for (u64 round = 0; round < rounds(affordable(16)); ++round) {
    for (const u32 bits : {7U, 27U, 32U, 44U, 49U, 50U, 60U, 61U, 62U, 64U}) {
      const bool of_primes = random.coin();
      const u64 count = of_primes ? 250 : 24;
      const u64 first = low_bits(bits) - random.between(bits == 64 ? count : 0,
                                                        std::min(low_bits(bits) - 1, 2 * count));
      SweepJob job{{first, count}, {}, {of_primes ? Subset::kPrimes : Subset::kAll, false, 3}};
      const std::string call = random_call(random);
      ask(job, random.coin() ? call : fmt::format("if(N%3==1,{},-({}))", call, random_call(random)),
          random.coin() ? "N>0" : fmt::format("N%4==1||({})%3&&N%7!=2", random_call(random)));
      job.query.factors_late = !job.needs_cosets() && random.between(0, 3) == 0;
      ++jobs;
      failures += check_query(job) ? 1U : 0U;
    }
  }
  EXPECT_LT(failures, jobs / 2);
}

// Doubles are nearest to being inexact just below these moduli.
TEST(Query, PowersAtTheLimitsOfARidingBase) {
  for (const u64 base : {2U, 3U, 8U, 47U}) {
    for (const u64 limit : {RealLimits::kRidingLimit, RealLimits::kOneDigitLimit}) {
      const u64 count = affordable(1000) + 70;
      SweepJob job{{limit / base - count, count}, {}, {Subset::kAll, false}};
      ask(job,
          fmt::format("powmod({0},N-1,N),powmod({0},2^51-N,N^2),powmod(2,2^51-N,N^2)+0", base));
      EXPECT_FALSE(check_query(job));
    }
  }
}

TEST(Query, FunctionsOfPrimesFromTheFactorsOfASieve) {
  Random random;
  for (const Subset selection : {Subset::kPrimes, Subset::kPrimitive, Subset::kFull}) {
    for (const u64 first : {u64{1}, u64{1} << 36, u64{1} << 54}) {
      SweepJob job{{first, affordable(first == 1 ? 70'000 : 3000)},
                   {},
                   {selection, selection == Subset::kFull}};
      ask(job, random.coin() ? "root,index(6)" : "root,order(-5/22),order",
          "index(3)==1||N%5==2||1==index(22)");
      EXPECT_FALSE(
          check_query(job, {.sieving_bound = 1 << 19, .wheel = random.coin() ? 420U : 12U}));
    }
  }
}

TEST(Query, StatisticsThatAreComputedOnlyForTheRowsOfAFilter) {
  for (const Subset selection : {Subset::kAll, Subset::kPrimes}) {
    SweepJob job{{1, 1 << 14}, {}, {selection}};
    ask(job, "order,period,sign,index,cycle,phi,prime+0,steps,coaches,full,root",
        "issquare(m-1)&&period!=5");
    job.query.factors_late = true;
    EXPECT_FALSE(job.needs_factors());
    EXPECT_FALSE(check_query(job));
  }
  for (const auto& [filter, is_late] : {std::pair{"issquare(m)&&order>9", true},
                                        {"order>9&&issquare(m)", false},
                                        {"issquare(m)||order>9", false},
                                        {"omega(m)==2", false}}) {
    SweepJob job{{1, 1 << 20}, {}};
    ask(job, "period", filter);
    EXPECT_EQ(cpu::few_rows_need_factors(job), is_late) << filter;
  }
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
