// A back end's sweeps against the reference, on sizes that are no multiple of a warp or a tile.
#include <gtest/gtest.h>

#include <thread>

#include "host/orbit/stat_names.hpp"
#include "host/orbit/verify.hpp"
#include "host/reference/orbit.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {
namespace {

constexpr const char* kCheapStats = "steps,period,order,coaches,term:0,term:2,term:2^64-1";
constexpr const char* kOrderStats = "N,phi,prime,order,period,sign,index,cycle";

void check_totals(const SweepJob& job, SweepEngine& engine, Window part, const Rows& expected) {
  EXPECT_NO_THROW(
      compare_totals(job, part, engine.totals(part), totals_within(expected, part, job.query)));
}

void check_part(const SweepJob& job, SweepEngine& engine, Window part, const Rows& expected) {
  Rows found;
  engine.rows(part, found);
  const auto [first, end] = expected.within(part);
  ASSERT_EQ(found.keys.size(), end - first);
  EXPECT_NO_THROW(compare_rows(job, part, {found, "the back end"}, {expected, "the reference"}));
  check_totals(job, engine, part, expected);
}

// Two engines take the chunks in turn, each on a thread of its own.
void check_sweep(const SweepJob& job, SweepTiling tiling = {}) {
  const auto backend = tested_sweep(job, tiling);
  const u64 size = backend->chunk_size();
  const auto work = [&](u64 first) {
    SCOPED_TRACE(describe(job, tiling));
    const auto engine = backend->make_engine();
    for (u64 done = first; done < job.window.count; done += 2 * size) {
      const Window chunk{job.window.first + done, std::min(size, job.window.count - done)};
      engine->compute(chunk, {&chunk, 1});
      Rows expected;
      reference_rows(job, chunk, expected);
      check_part(job, *engine, chunk, expected);
      check_part(job, *engine, {chunk.first + chunk.count / 3, chunk.count / 2}, expected);
      if (chunk.count < 8) continue;
      const std::array kept{Window{chunk.first + 1, chunk.count / 4}, Window{chunk.last() - 2, 3}};
      engine->compute(chunk, kept);
      for (const Window part : kept) check_part(job, *engine, part, expected);
      check_totals(job, *engine, chunk, expected);
    }
  };
  const std::jthread other(work, size);
  work(0);
}

// The lower bounds leave composite parts of the moduli unsieved.
TEST(Sweep, LambdaAndOmegaOfWholeWindows) {
  for (const u64 first : {u64{1}, u64{1'000'000'000'000}, u64{1} << 50}) {
    for (const bool of_orbits : {false, true}) {
      const SweepJob job{
          {first, affordable(600)}, parse_stats("lambda,omega"), {.of_orbits = of_orbits}};
      for (const u32 bound : {0U, 256U}) check_sweep(job, {.chunk = 250, .sieving_bound = bound});
    }
  }
}

TEST(Sweep, EveryStatisticFromTheFirstM) {
  for (const bool full : {false, true}) {
    check_sweep({{1, affordable(3001) + 40},
                 parse_stats(std::string(kCheapStats) + ",sum,go"),
                 orbits(full)},
                {1001, 97, 0, 37});
    check_sweep({{1, 1}, parse_stats("period,go"), orbits(full)});
    check_sweep({{5, 1}, parse_stats("period,go"), orbits(full)});
  }
}

TEST(Sweep, DefaultTilesAndTheirEdges) {
  for (const bool integers_only : {false, true}) {
    check_sweep({{1, affordable(140'003)}, {}, kFullOrbits}, {.integers_only = integers_only});
    check_sweep({{2, affordable(35'003)}, parse_stats("period")}, {.integers_only = integers_only});
  }
}

TEST(Sweep, AroundTheEdgesOfWordsAndDoubles) {
  const u64 count = affordable(60) + 7;
  for (const u32 bits : {31U, 32U, 49U, 51U, 53U, 63U, 64U}) {
    const u64 edge = u64{1} << (bits - 1);
    const u64 after = bits == 64 ? 0 : 1;
    check_sweep({{edge - count + 1, count + after * count}, parse_stats(kCheapStats)});
    check_sweep(
        {{edge - 9 * count + 1, 9 * (count + after * count)}, parse_stats("order"), kFullOrbits});
  }
}

TEST(Sweep, ASieveThatStopsShortOfTheSquareRoot) {
  for (const bool full : {false, true}) {
    check_sweep({{40'000'000, affordable(5003)}, parse_stats("order,coaches"), orbits(full)},
                {0, 333, 256, 0});
  }
}

// Strong pseudoprimes to base 2 (A001262, A014233), with no factor that this sieve finds.
TEST(Sweep, PseudoprimesAreNotSelected) {
  for (const u64 n :
       {280'601UL, 1'373'653UL, 25'326'001UL, 2'152'302'898'747UL, 3'825'123'056'546'413'051UL}) {
    for (const Subset selection : {Subset::kFull, Subset::kPrimes, Subset::kPrimitive})
      check_sweep({{n / 2 - 9, 20}, {}, {selection}}, {.sieving_bound = 256});
  }
}

TEST(Sweep, PrimePowersThatDoAndDoNotLift) {
  constexpr u64 kWieferich = u64{1093} * 1093;
  constexpr u64 kOther = u64{3511} * 3511;
  constexpr u64 kThreeTo40 = 12'157'665'459'056'928'801U;
  for (const u64 n :
       {kWieferich, kWieferich * 1093, kOther * 3511 * 3, kWieferich * kOther, kThreeTo40,
        u64{65'537} * 65'537 * 65'537, u64{4'294'967'291} * 4'294'967'291}) {
    check_sweep({{n / 2 + 1, 1}, parse_stats("order,period,coaches")});
  }
  // With enough neighbours, the same primes are met in the sieve instead of by rho.
  check_sweep({{kWieferich / 2 - 300, 601}, parse_stats("order,coaches")});
  check_sweep({{kOther / 2 - 300, 601}, parse_stats("order,coaches")}, {0, 4000, 0, 0});
}

// These primes divide small Mersenne numbers. Only the one large prime of m - 1, which no sieve
// finds, shows that their orbits are not full.
TEST(Sweep, AnIndexThatIsALargePrime) {
  for (const u64 n : {71'119U, 86'171U, 228'479U, 1'212'847U, 97'685'839U}) {
    for (const bool full : {false, true})
      check_sweep({{n / 2 - 20, 41}, parse_stats("order"), orbits(full)});
  }
}

TEST(Sweep, TheLongestListsOfFactors) {
  constexpr u64 kFifteenPrimes = 16'294'579'238'595'022'365U;
  check_sweep({{kFifteenPrimes / 2 - 1, 5}, parse_stats("order,coaches")});
  constexpr u64 kFourteenPrimes = kFifteenPrimes / 53;
  for (u64 k = 1; k < 2 + affordable(20); ++k)
    check_sweep({{k * kFourteenPrimes + 1, 1}, {}, kFullOrbits});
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
    check_sweep({{first, count}, stats, orbits(full)}, tiling);
  }
}

TEST(Orders, EverySelectionFromTheFirstModulus) {
  for (const Base base : std::vector<Base>{
           2, -2, 3, 4, -27, 10, 0x7FFF'FFFF, 0, -1, {-21, 10}, {1, 3}, 0x7FFF'FFFF'FFFF'FFFF}) {
    for (const Subset selection : {Subset::kAll, Subset::kPrimes, Subset::kPrimitive}) {
      const auto stats = parse_stats(std::string(kOrderStats) + ",cosets");
      check_sweep({{1, affordable(600) + 20}, stats, {selection, false, base}}, {.chunk = 311});
    }
  }
  check_sweep({{1, 12}, parse_stats("order"), {Subset::kPrimitive, false, 3}}, {.chunk = 1});
  check_sweep({{1, affordable(900) + 9}, parse_stats("sum,cosets"), {Subset::kPrimes}});
}

TEST(Orders, RandomBasesAroundTheEdgesOfWordsAndDoubles) {
  Random random;
  for (u64 round = 0; round < rounds(affordable(8)); ++round) {
    for (const u32 bits : {31U, 32U, 48U, 53U, 63U, 64U}) {
      const Moduli moduli = random_moduli(random);
      const u64 count =
          random.between(20, 20 + affordable(moduli.selection == Subset::kAll ? 60 : 1500));
      const u64 edge = low_bits(moduli.of_orbits ? bits - 1 : bits);
      check_sweep(
          {{edge - (bits == 64 ? count - 1 : count / 2), count}, parse_stats(kOrderStats), moduli});
    }
  }
}

TEST(Orders, RandomBasesWindowsAndTilings) {
  Random random;
  for (u64 round = 0; round < rounds(affordable(100)); ++round) {
    const Moduli moduli = random_moduli(random);
    const u64 first = random.any_size(random.coin() ? u64{1} << 24 : u64{1} << 36);
    const u64 count = random.any_size(affordable(moduli.selection == Subset::kAll ? 6000 : 90'000));
    const SweepTiling tiling{
        .chunk = random.between(count / 2 + 1, count),
        .segment = random.coin() ? 0 : static_cast<u32>(random.between(200, 3000)),
        .integers_only = random.coin(),
        .method = first < 1 << 22 && random.coin() ? SweepTiling::Method::kProducts
                                                   : SweepTiling::Method::kSieve,
        .wheel = std::array{4U, 12U, 60U, 420U}.at(random.between(0, 3)),
        .table_limit = static_cast<u32>(first / random.any_size(200) % (1 << 18))};
    check_sweep({{first, count}, parse_stats(kOrderStats), moduli}, tiling);
  }
}

// A class of many cells takes the paths for dense multiples, and for a pattern of the symbol.
TEST(Orders, LongClasses) {
  for (const Subset selection : {Subset::kPrimes, Subset::kPrimitive}) {
    check_sweep({{50'000'000, affordable(300'000)}, parse_stats("order"), {selection, false, -11}},
                {.wheel = 4});
  }
}

// 487 and 56598313 are Wieferich primes to base 10, and p is one to the base p^2 + 1.
TEST(Orders, EachBaseHasItsOwnWieferichPrimes) {
  const auto stats = parse_stats("order,cosets");
  for (const auto method : {SweepTiling::Method::kSieve, SweepTiling::Method::kProducts}) {
    for (const u64 n : {u64{487} * 487, u64{487} * 487 * 487, u64{9} * 487 * 487})
      check_sweep({{n - 50, 101}, stats, {Subset::kAll, false, 10}}, {.method = method});
  }
  check_sweep({{u64{56'598'313} * 56'598'313 - 2, 5}, stats, {Subset::kAll, false, 10}});
  check_sweep({{u64{9001} * 9001 - 600, 1201}, stats, {Subset::kAll, false, 9001 * 9001 + 1}});
}

TEST(Orders, ListsOfArguments) {
  Random random;
  for (u64 round = 0; round < rounds(affordable(20)); ++round) {
    const Moduli moduli = random_moduli(random);
    auto list = std::make_shared<std::vector<u64>>(std::vector<u64>{2, 1});
    while (list->size() < 60)
      list->push_back(random.any_size(low_bits(moduli.of_orbits ? 63 : 64)));
    check_sweep(
        {{1, list->size()}, parse_stats(std::string(kOrderStats) + ",cosets"), moduli, list},
        {.chunk = 25});
  }
  check_sweep({{1, 3},
               parse_stats("go"),
               {},
               std::make_shared<std::vector<u64>>(std::vector<u64>{900, 5, 64})});
}

TEST(Sweep, SumsPastSixtyFourBits) {
  check_sweep({{3'000'000, affordable(6)}, parse_stats("sum,go")});
  check_sweep({{(u64{1} << 39), 1}, parse_stats("sum,go")});
}

TEST(Sweep, ClosedSumsUpToTheLimit) {
  u64 m = u64{1} << 40;
  for (u64 found = 0; found < affordable(12); --m) {
    const reference::Orbit orbit = reference::describe(m);
    if (orbit.coaches != 1) continue;
    ++found;
    const auto backend = tested_sweep({{m, 1}, parse_stats("go")}, {});
    const auto engine = backend->make_engine();
    engine->compute({m, 1}, {});
    EXPECT_TRUE(engine->totals({m, 1}).stats[0].max() ==
                static_cast<i128>(reference::sums_of_one_coach(m, orbit).go))
        << m;
  }
}

TEST(Sweep, StretchesOfLongOrbits) {
  Random random;
  const u64 largest = u64{1} << 40;
  const auto backend = tested_sweep({{largest, 1}, parse_stats("sum")}, {});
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
    const auto backend = tested_sweep({{m, 1}, parse_stats("sum")}, {.walk_threads = threads});
    EXPECT_TRUE(backend->make_engine()->walk(m, 7, length) == expected);
  }
}

}  // namespace
}  // namespace nimbit::test
