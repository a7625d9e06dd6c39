// A back end's tables against the reference, with bands, slabs and tiles small enough that a small
// box crosses many of their edges.
#include <gtest/gtest.h>

#include "host/games/subtraction/fill/verify.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {
namespace {

// Cells of the levels that the ring still holds.
void check_reads(const Geometry& geometry, const Band& band, BandFill& fill, u64 end_level,
                 const std::vector<u32>& expected, Random& random) {
  std::vector<LevelCell> cells;
  std::vector<u32> wanted;
  for (int attempt = 0; attempt < 100; ++attempt) {
    const u64 row = random.between(band.first_row, band.end_row - 1);
    const u64 level = random.between(minus_or_zero(end_level, geometry.depth), end_level - 1);
    const u64 column = level - geometry.level_of_row(row);
    if (column >= geometry.columns) continue;
    cells.push_back({row, level});
    wanted.push_back(expected[row * geometry.columns + column]);
  }
  std::vector<u32> found(cells.size());
  fill.read(cells, found.data());
  EXPECT_EQ(found, wanted) << "before level " << end_level;
}

void check(const TableJob& job, TableTiling tiling, bool keep_cells, Random& random) {
  SCOPED_TRACE(describe(job, tiling));
  const Geometry geometry(job);
  const reference::SubtractionGame game = reference_game(listed(job));
  reference::Table table(game);
  std::vector<u32> expected(geometry.cells());
  for (u32& value : expected) value = table.next();

  const auto wavefront = tested_wavefront(geometry, tiling, keep_cells);
  u64 cell = 0;
  for (u64 index = 0; index < wavefront->band_count(); ++index) {
    const Band band = wavefront->band(index);
    const auto fill = wavefront->open(index);
    for (u64 level = band.levels.first; level < band.levels.end;) {
      level =
          std::min(band.levels.end, level + random.any_size(band.levels.end - band.levels.first));
      fill->advance(level);
      if (geometry.rays.empty()) check_reads(geometry, band, *fill, level, expected, random);
    }
    const CellBlock block = keep_cells ? fill->take_cells() : CellBlock(0, 0, 1);
    reference::Tally tally;
    for (; cell < band.end_row * geometry.columns; ++cell) {
      tally.add(game, expected[cell]);
      if (keep_cells && block.value(cell) != expected[cell]) FAIL() << "cell " << cell;
    }
    EXPECT_NO_THROW(compare_totals("a band", fill->take_totals(), totals_from(tally)));
  }
  EXPECT_EQ(cell, geometry.cells());
}

void check_random(std::size_t dimensions, u64 cases, u64 most_cells) {
  Random random;
  for (u64 done = 0; done < rounds(affordable(cases));) {
    const TableJob job = random_table(random, dimensions, affordable(most_cells));
    const Geometry geometry(job);
    if (geometry.row_axes() == 0 || geometry.most_levels(geometry.rows) > affordable(4000))
      continue;
    const TableTiling tiling{
        random.coin() ? 0 : random.between(geometry.rows / 8 + 1, geometry.rows),
        static_cast<u32>(random.any_size(300)), static_cast<u32>(random.any_size(40))};
    check(job, tiling, random.coin(), random);
    ++done;
  }
}

TEST(Wavefront, EachConventionAcrossBandsAndTiles) {
  Random random;
  for (const bool grundy : {false, true}) {
    for (const bool misere : {false, true}) {
      const TableJob job{
          {affordable(1300) + 421, affordable(500) + 13}, five_moves(), {grundy, misere}};
      check(job, {affordable(600) + 350, 37, 4}, grundy == misere, random);
    }
  }
}

// Big enough for threads that lie wholly inside the box, which take a shorter path.
TEST(Wavefront, DefaultTiling) {
  Random random;
  check({{affordable(4000) + 300, affordable(900) + 170}, five_moves(), true, true}, {0, 16, 0},
        false, random);
  check({{affordable(3001), affordable(2999)}, five_moves(), false, false}, {}, true, random);
}

TEST(Wavefront, TheSteepestMovesThatTilesTake) {
  Random random;
  check({{affordable(2000) + 500, 97}, {{1, 0}, {31, 0}, {30, 1}, {0, 2}}, false, false},
        {0, 96, 4}, true, random);
}

TEST(Wavefront, MovesLongerThanAWordAStripOrABand) {
  Random random;
  const std::vector<Point> moves{{32, 0}, {65, 1}, {1, 7}, {affordable(700) + 40, 2}};
  check({{affordable(1800) + 99, 23}, moves, true, false}, {64, 0, 0}, true, random);
}

// A device's tiles read these from the ring, beside the short ones in shared memory.
TEST(Wavefront, MovesLongerThanALaunch) {
  Random random;
  for (const bool grundy : {false, true}) {
    for (const bool misere : {false, true}) {
      const TableJob job{{affordable(900) + 300, affordable(300) + 260},
                         {{2, 1}, {0, 130}, {31, 100}, {5, 201}, {1, 4}},
                         {grundy, misere}};
      check(job, {256, 0, grundy == misere ? 8U : 0U}, misere, random);
    }
  }
  check({{200, 400}, {{0, 111}, {7, 150}}, true, true}, {}, true, random);
}

// The first game's tall moves are long ones for a device's tiles. The second outgrows shared
// memory.
TEST(Wavefront, TallMovesAndManyPlanesInLongLaunches) {
  Random random;
  std::vector<Point> many{{33, 0}};
  for (u64 i = 1; i <= 20; ++i) many.push_back({i, 7 * i % 20 + 1});
  for (const bool misere : {false, true}) {
    const std::vector<u64> sizes{affordable(1500) + 1100, affordable(1000) + 50};
    const TableTiling tiling{.band_rows = misere ? 1000U : 0U, .tile_threads = 4};
    check({sizes, {{2, 1}, {3, 0}, {40, 3}, {64, 0}, {97, 30}}, misere, misere}, tiling, misere,
          random);
    check({sizes, many, true, misere}, tiling, !misere, random);
  }
}

// On a device, these moves lead some of a thread's words out of their line. The rows are so long
// that the line before has cells in the levels of those options.
TEST(Wavefront, TallMovesAlongAMiddleAxis) {
  Random random;
  const std::vector<Point> moves{{1, 0, 1}, {0, 35, 0}, {1, 64, 2}, {0, 133, 1}};
  for (const bool grundy : {false, true})
    check({{3, 140, 170}, moves, {grundy, !grundy}}, {.band_rows = 350}, grundy, random);
}

// On a device this game outgrows shared memory, and its levels are wide enough for two tiles.
TEST(Wavefront, SeveralTilesInGlobalMemory) {
  Random random;
  const std::vector<Point> moves{{1, 0}, {0, 2}, {2, 1}, {3, 5}, {9, 4}, {5, 15}};
  check({{500, 450}, moves, {.grundy = true}}, {.tile_threads = 4}, false, random);
}

TEST(Wavefront, NoMoveFits) {
  Random random;
  for (const bool misere : {false, true})
    check({{33, 5}, {{40, 0}}, true, misere}, {}, true, random);
}

TEST(Wavefront, ValuesPastOneByte) {
  Random random;
  TableJob job{{3, affordable(270) + 5}, {{1, 0}}, {true, false}};
  for (u64 k = 1; k < job.sizes[1]; ++k) job.moves.push_back({0, k});
  check(job, {}, true, random);
}

class CompiledGame : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string why = why_no_compiled_kernel(); !why.empty()) GTEST_SKIP() << why;
  }
};

// Only a device heeds `compiled`. These games take 8, 4 or 2 words in a lane.
TEST_F(CompiledGame, EachWidthAndConventionAcrossBandsAndTiles) {
  Random random;
  const std::vector<Point> irregular{{2, 4}, {3, 0}, {3, 5}, {4, 1}, {6, 5}};
  const std::vector<Point> steep{{31, 0}, {0, 2}};
  for (const bool misere : {false, true}) {
    for (const auto& [moves, grundy] :
         {std::pair{irregular, false}, {five_moves(), true}, {irregular, true}, {steep, false}}) {
      const TableJob job{{affordable(1300) + 621, affordable(500) + 213}, moves, {grundy, misere}};
      check(job,
            {.band_rows = misere == grundy ? 0 : affordable(600) + 350,
             .tile_threads = 1,
             .compiled = true},
            false, random);
    }
  }
}

// The steepest moves carry wrong values as far into the overlap as they can go.
TEST_F(CompiledGame, TilesOfTheRealSize) {
  Random random;
  check({{1500, 1000}, {{1, 0}, {9, 0}, {8, 2}, {0, 2}}, true, false}, {.compiled = true}, false,
        random);
  check({{affordable(3000) + 1500, affordable(4000)}, {{1, 0}, {31, 0}}}, {.compiled = true}, false,
        random);
  check({{affordable(6000) + 1500, affordable(7000)}, {{1, 0}, {19, 0}, {7, 1}}},
        {.compiled = true}, false, random);
}

TEST_F(CompiledGame, RandomGames) {
  Random random;
  for (u64 done = 0; done < rounds(affordable(16)); ++done) {
    TableJob job{
        {random.between(9, 700), random.between(9, 200)}, {}, {random.coin(), random.coin()}};
    for (u64 moves = random.between(1, 5); job.moves.size() < moves;) {
      const Point move{random.between(0, 5), random.between(0, 5)};
      if (level_of(move) > 0 && std::ranges::count(job.moves, move) == 0) job.moves.push_back(move);
    }
    check(job,
          {random.coin() ? 0 : random.between(32, 400), static_cast<u32>(random.any_size(300)), 1,
           0, 0, true},
          random.coin(), random);
  }
}

TEST(Wavefront, RandomPlanes) { check_random(2, 60, 400'000); }
TEST(Wavefront, RandomSolids) { check_random(3, 40, 200'000); }

TEST(Wavefront, RandomBoxesUpToEightDimensions) {
  for (std::size_t dimensions = 4; dimensions <= kMaxDimensions; ++dimensions) {
    check_random(dimensions, 6, 100'000);
  }
}

TEST(Rays, WythoffWithValuesInSeveralWords) {
  Random random;
  const std::vector<Ray> wythoff{{{}, {1, 0}}, {{}, {0, 1}}, {{}, {1, 1}}};
  for (const bool misere : {false, true}) {
    check({{affordable(150) + 40, affordable(200) + 70}, {}, true, misere, wythoff},
          {misere ? 37U : 0U, 50}, true, random);
  }
}

// Past 4096 values, a line's summary of full words has more than one word itself.
TEST(Rays, LongLines) {
  Random random;
  const std::vector<Ray> rays{{{}, {1, 0}}, {{}, {0, 1}}, {{0, 1}, {1, 1}}};
  check({{3, affordable(4500)}, {{1, 2}}, true, false, rays}, {}, true, random);
}

TEST(Rays, RandomBoxes) {
  Random random;
  for (u64 done = 0; done < rounds(affordable(120));) {
    TableJob job = random_rays(random, random.any_size(4) + 1, affordable(6000) + 300);
    job.play.grundy = job.play.grundy || !wavefront_takes_ray_outcomes();
    const Geometry geometry(job);
    if (geometry.row_axes() == 0 || geometry.columns > 500 || geometry.rows > 2000) continue;
    const TableTiling tiling{
        random.coin() ? 0 : random.between(geometry.rows / 8 + 1, geometry.rows),
        static_cast<u32>(random.any_size(100))};
    check(job, tiling, true, random);
    ++done;
  }
}

}  // namespace
}  // namespace nimbit::test
