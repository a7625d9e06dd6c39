// A back end's sweeps against the reference, on sizes that are no multiple of a warp or a tile.
#include <gtest/gtest.h>

#include <thread>

#include "host/orbit/stat_names.hpp"
#include "host/orbit/verify.hpp"
#include "host/reference/orbit.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {
namespace {

constexpr const char* kCheapStats = "steps,period,order,coaches,term:0,term:2,term:2^64-1";

void check_part(const SweepJob& job, SweepEngine& engine, Window part, const Rows& expected) {
  Rows found;
  engine.rows(part, found);
  const auto [first, end] = expected.within(part);
  ASSERT_EQ(found.m.size(), end - first);
  EXPECT_NO_THROW(compare_rows(job, part, {found, "the back end"}, {expected, "the reference"}));
  Summary totals(job.stats.size());
  Summary expected_totals(job.stats.size());
  totals.add(engine.totals(part));
  expected_totals.add(expected, first, end);
  EXPECT_NO_THROW(compare_totals(job, part, totals, expected_totals));
}

// Two engines take the chunks in turn, each on a thread of its own.
void check(const SweepJob& job, SweepTiling tiling = {}) {
  const auto backend = tested_sweep(job, tiling);
  const u64 size = backend->chunk_size();
  const auto work = [&](u64 first) {
    SCOPED_TRACE(describe(job, tiling));
    const auto engine = backend->make_engine();
    for (u64 done = first; done < job.window.count; done += 2 * size) {
      const Window chunk{job.window.first + done, std::min(size, job.window.count - done)};
      engine->compute(chunk);
      Rows expected;
      reference_rows(job, chunk, expected);
      check_part(job, *engine, chunk, expected);
      check_part(job, *engine, {chunk.first + chunk.count / 3, chunk.count / 2}, expected);
    }
  };
  const std::jthread other(work, size);
  work(0);
}

TEST(Sweep, EveryStatisticFromTheFirstM) {
  for (const bool full : {false, true}) {
    check({{1, affordable(3001) + 40}, parse_stats(std::string(kCheapStats) + ",sum,go"), full},
          {1001, 97, 0, 37});
    check({{1, 1}, parse_stats("period,go"), full});
    check({{5, 1}, parse_stats("period,go"), full});
  }
}

TEST(Sweep, DefaultTilesAndTheirEdges) {
  for (const bool integers_only : {false, true}) {
    check({{1, affordable(140'003)}, {}, true}, {.integers_only = integers_only});
    check({{2, affordable(35'003)}, parse_stats("period"), false},
          {.integers_only = integers_only});
  }
}

TEST(Sweep, AroundTheEdgesOfWordsAndDoubles) {
  const u64 count = affordable(60) + 7;
  for (const u32 bits : {31U, 32U, 49U, 51U, 53U, 63U, 64U}) {
    const u64 edge = u64{1} << (bits - 1);
    const u64 after = bits == 64 ? 0 : 1;
    check({{edge - count + 1, count + after * count}, parse_stats(kCheapStats), false});
    check({{edge - 9 * count + 1, 9 * (count + after * count)}, parse_stats("order"), true});
  }
}

TEST(Sweep, ASieveThatStopsShortOfTheSquareRoot) {
  for (const bool full : {false, true}) {
    check({{40'000'000, affordable(5003)}, parse_stats("order,coaches"), full}, {0, 333, 256, 0});
  }
}

TEST(Sweep, PrimePowersThatDoAndDoNotLift) {
  constexpr u64 kWieferich = u64{1093} * 1093;
  constexpr u64 kOther = u64{3511} * 3511;
  constexpr u64 kThreeTo40 = 12'157'665'459'056'928'801U;
  for (const u64 n :
       {kWieferich, kWieferich * 1093, kOther * 3511 * 3, kWieferich * kOther, kThreeTo40,
        u64{65'537} * 65'537 * 65'537, u64{4'294'967'291} * 4'294'967'291}) {
    check({{n / 2 + 1, 1}, parse_stats("order,period,coaches"), false});
  }
  // With enough neighbours, the same primes are met in the sieve instead of by rho.
  check({{kWieferich / 2 - 300, 601}, parse_stats("order,coaches"), false});
  check({{kOther / 2 - 300, 601}, parse_stats("order,coaches"), false}, {0, 4000, 0, 0});
}

// These primes divide small Mersenne numbers. Only the one large prime of m - 1, which no sieve
// finds, shows that their orbits are not full.
TEST(Sweep, AnIndexThatIsALargePrime) {
  for (const u64 n : {71'119U, 86'171U, 228'479U, 1'212'847U, 97'685'839U}) {
    for (const bool full : {false, true}) check({{n / 2 - 20, 41}, parse_stats("order"), full});
  }
}

TEST(Sweep, TheLongestListsOfFactors) {
  constexpr u64 kFifteenPrimes = 16'294'579'238'595'022'365U;
  check({{kFifteenPrimes / 2 - 1, 5}, parse_stats("order,coaches"), false});
  constexpr u64 kFourteenPrimes = kFifteenPrimes / 53;
  for (u64 k = 1; k < 2 + affordable(20); ++k) check({{k * kFourteenPrimes + 1, 1}, {}, true});
}

TEST(Sweep, RandomWindowsAndTilings) {
  Random random;
  for (u64 round = 0; round < rounds(affordable(60)); ++round) {
    const u64 first = random.any_size(u64{1} << 62);
    const bool full = random.coin();
    const u64 count =
        random.any_size(affordable(first < u64{1} << 44 ? 6000 : 200) * (full ? 4 : 1));
    const auto stats = parse_stats(first < 5000 ? "sum,go,order" : kCheapStats);
    const SweepTiling tiling{random.between(count / 4 + 1, count),
                             static_cast<u32>(random.between(16, 3000)),
                             static_cast<u32>(random.any_size(1 << 17)),
                             static_cast<u32>(random.between(50, 3000)),
                             0,
                             random.coin()};
    check({{first, count}, stats, full}, tiling);
  }
}

TEST(Sweep, SumsPastSixtyFourBits) {
  check({{3'000'000, affordable(6)}, parse_stats("sum,go"), false});
  check({{(u64{1} << 39), 1}, parse_stats("sum,go"), false});
}

TEST(Sweep, ClosedSumsUpToTheLimit) {
  u64 m = u64{1} << 40;
  for (u64 found = 0; found < affordable(12); --m) {
    const reference::Orbit orbit = reference::describe(m);
    if (orbit.coaches != 1) continue;
    ++found;
    const auto backend = tested_sweep({{m, 1}, parse_stats("go"), false}, {});
    const auto engine = backend->make_engine();
    engine->compute({m, 1});
    EXPECT_TRUE(engine->totals({m, 1}).stats[0].max() == reference::sums_of_one_coach(m, orbit).go)
        << m;
  }
}

TEST(Sweep, StretchesOfLongOrbits) {
  Random random;
  const u64 largest = u64{1} << 40;
  const auto backend = tested_sweep({{largest, 1}, parse_stats("sum"), false}, {});
  const auto engine = backend->make_engine();
  for (const u64 edge : {u64{1} << 20, u64{1} << 31, largest - 1}) {
    for (const u64 m : {edge, edge + 1, random.between(edge / 2, edge)}) {
      const u64 start = random.between(0, m);
      const u64 length = random.between(1, affordable(300'000));
      EXPECT_TRUE(engine->walk(m, start, length) == reference::stretch_sum(m, start, length))
          << "m " << m << ", start " << start << ", length " << length;
    }
  }
}

TEST(Sweep, AWalkCarriesIntoItsHighWord) {
  const u64 m = (u64{1} << 40) - 5;
  const u64 length = affordable(50'000'000);
  const u128 expected = reference::stretch_sum(m, 7, length);
  for (const u32 threads : {1U, 3U}) {
    const auto backend =
        tested_sweep({{m, 1}, parse_stats("sum"), false}, {.walk_threads = threads});
    EXPECT_TRUE(backend->make_engine()->walk(m, 7, length) == expected);
  }
}

}  // namespace
}  // namespace nimbit::test
