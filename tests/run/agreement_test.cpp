// Seeded random jobs give the same bytes on every back end, thread count and chunk size.
#include <gtest/gtest.h>

#include <set>

#include "host/cells/writers.hpp"
#include "host/games/subtraction/fill/table.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/terms.hpp"
#include "host/reference/orbit.hpp"
#include "tests/support/rows.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

TEST(Agreement, Sweeps) {
  Random random;
  for (u64 round = 0; round < rounds(60); ++round) {
    const u64 first = random.any_size(u64{1} << 42);
    const u64 count = random.any_size(first < 20'000 ? 3000 : 8000);
    const Moduli moduli = random_moduli(random);
    const char* of_orbits = first < 20'000 ? "go,steps,sum" : "coaches,term:77,period";
    const SweepJob job{
        {first, count}, parse_stats(moduli.of_orbits ? of_orbits : "sign,cycle,index"), moduli};
    const SweepOptions options{
        random_run(random, round),
        {random.between(count / 20 + 1, count), static_cast<u32>(random.between(32, 2000))}};
    if (skips(options.run.backend == Backend::kCuda)) continue;
    SCOPED_TRACE(describe(job, options.tiling));
    const auto text = [&](const SweepOptions& how) {
      return bytes_of([&](Output& output) { write_sweep(job, how, {Format::kCsv}, output); });
    };
    ASSERT_TRUE(text(options) == text({by_reference()}));
    ASSERT_TRUE(run_sweep(job, options).totals == run_sweep(job, {by_reference()}).totals);
  }
}

TEST(Agreement, OrbitsOfARange) {
  Random random;
  for (u64 round = 0; round < rounds(12); ++round) {
    const Window ms{random.any_size(100'000), random.any_size(12)};
    const RunOptions run = random_run(random, round);
    if (skips(run.backend == Backend::kCuda)) continue;
    const std::string expected = bytes_of([&](Output& output) {
      for (u64 m = ms.first; ms.holds(m); ++m) {
        for (u64 b = m; b != 1; b = reference::next_term(m, b))
          output.write(std::to_string(b) + ' ');
        output.write("1\n");
      }
    });
    ASSERT_TRUE(bytes_of([&](Output& output) {
                  OrbitSource(OrbitSource::Kind::kMany, ms.last(), ms).write({run}, {}, output);
                }) == expected);
  }
}

TEST(Agreement, Tables) {
  Random random;
  for (u64 round = 0; round < rounds(200); ++round) {
    const TableJob job =
        random_table(random, random.any_size(8), round % kDeviceRounds == 0 ? 6000 : 150'000);
    const Geometry geometry(job);
    const RunOptions run =
        random_run(random, geometry.most_levels(geometry.rows) < 400 ? round : 1);
    const TableOptions options{
        run,
        {random.coin() ? 0 : random.between(geometry.rows / 16 + 1, geometry.rows + 500),
         static_cast<u32>(random.any_size(100))},
        static_cast<CpuFill>(random.between(0, 2))};
    if (skips(options.run.backend == Backend::kCuda)) continue;
    SCOPED_TRACE(describe(job, options.tiling));
    std::vector<TableFormat> formats{{Format::kCsv}, {Format::kGrid}, {Format::kNpy}};
    if (!job.play.grundy)
      formats.insert(formats.end(), {{Format::kPositions}, {Format::kNpy, true}});
    if (job.sizes.size() <= 2) formats.insert(formats.end(), {{Format::kBfile}, {Format::kPng}});
    const TableFormat format = formats[random.between(0, formats.size() - 1)];
    const auto bytes = [&](const TableOptions& how) {
      return bytes_of([&](Output& output) {
        write_cells(whole_table(job, how), format, how.run.threads, output);
      });
    };
    ASSERT_TRUE(bytes(options) == bytes({by_reference()})) << name_of(format.format);
    ASSERT_TRUE(fill_table(job, options).totals == fill_table(job, {by_reference()}).totals);
  }
}

TEST(Agreement, RaysAndTheSieveWithTheirMovesListed) {
  Random random;
  for (u64 round = 0; round < rounds(160); ++round) {
    const std::size_t dimensions = random.any_size(4);
    const TableJob job = random.coin()
                             ? random_rays(random, dimensions, dimensions == 1 ? 1500 : 4000)
                             : random_sieve(random, dimensions, 15'000);
    const TableOptions options{
        random_run(random, round),
        {random.coin() ? 0 : random.between(Geometry(job).rows / 8 + 1, 300 + Geometry(job).rows),
         static_cast<u32>(random.any_size(100)), 0, static_cast<u32>(random.between(0, 7)),
         random.any_size(1000)}};
    if (skips(options.run.backend == Backend::kCuda)) continue;
    SCOPED_TRACE(describe(job, options.tiling));
    const auto bytes = [&](const TableJob& game, const TableOptions& how) {
      return bytes_of([&](Output& output) {
        write_cells(whole_table(game, how), {Format::kNpy, !job.play.grundy}, how.run.threads,
                    output);
      });
    };
    ASSERT_TRUE(bytes(job, options) == bytes(listed(job), {by_reference()}));
    ASSERT_TRUE(fill_table(job, options).totals == fill_table(job, {by_reference()}).totals);
  }
}

// Large enough for segments of several tiles, which is when planes run side by side.
TEST(Agreement, SievedPlanesOnManyThreads) {
  Random random;
  for (u64 round = 0; round < rounds(8) && !skips(false); ++round) {
    const std::vector<u64> sizes =
        round % 2 == 0 ? std::vector<u64>{random.between(400'000, 500'000)}
                       : std::vector<u64>{random.between(700, 800), random.between(500, 600)};
    std::set<u64> moves;
    while (moves.size() < 70) moves.insert(random.any_size(300'000));
    const TableJob job{sizes,
                       {},
                       {true, random.coin()},
                       {},
                       std::make_shared<std::vector<u64>>(moves.begin(), moves.end())};
    const RunOptions run{Backend::kCpu, static_cast<unsigned>(random.between(2, 8)), Verify::kFull};
    const TableTiling tiling{.modulus = static_cast<u32>(random.between(1, 3))};
    SCOPED_TRACE(describe(job, tiling));
    EXPECT_EQ(fill_table(job, {run, tiling}).report.verified, Geometry(job).cells());
  }
}

// Many bands at once, whose carry wraps around many times.
TEST(Agreement, BandsOnManyThreads) {
  Random random;
  for (u64 round = 0; round < rounds(30) && !skips(false); ++round) {
    TableJob job = random_table(random, random.between(2, 4), 40'000);
    job.sizes[0] *= 40;
    const RunOptions run{Backend::kCpu, static_cast<unsigned>(random.between(2, 8)),
                         Verify::kSample, round};
    SCOPED_TRACE(describe(job));
    ASSERT_TRUE(fill_table(job, {run, {512, 8}, CpuFill::kWavefront}).totals ==
                fill_table(job, {run, {}, CpuFill::kRows}).totals);
  }
}

}  // namespace
}  // namespace nimbit::test
