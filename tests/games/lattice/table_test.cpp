// Tables of lattice games, whose moves leave the box.
#include "host/games/lattice/table.hpp"

#include <gmock/gmock.h>

#include "host/games/any/any_game.hpp"
#include "host/games/general/verify.hpp"
#include "host/reference/lattice.hpp"
#include "tests/games/lattice/games.hpp"

namespace nimbit::test {
namespace {

using namespace lattice;

TEST(LatticeTable, RandomGamesAreRightUpToTheEdges) {
  Random random;
  for (u64 round = 0; round < rounds(200); ++round) {
    FiniteRules game = random_lattice_game(random);
    const bool grundy = game.play.grundy = game.defeated.empty() && random.coin();
    std::vector<u64> sizes(game.dimensions);
    for (u64& size : sizes) size = random.any_size(game.dimensions > 2 ? 6 : 50);
    // Only a box that is long in two directions is swept by levels.
    if (round % 4 == 3 && sizes.size() > 1) sizes[0] = sizes[1] = sizes.size() > 2 ? 20 : 45;
    reference::LatticeGame reference(game.moves, game.defeated, game.play.misere, grundy);
    u64 cell = 0;
    const RunOptions options{.backend = Backend::kCpu, .verify = static_cast<Verify>(round % 4)};
    table(game, sizes, options).run([&](const CellBlock& block) {
      for (; cell < block.end(); ++cell)
        ASSERT_EQ(block.value(cell),
                  reference.value(position_at(cell, {sizes.begin(), sizes.end()})))
            << describe(game);
    });
    EXPECT_EQ(cell, count_cells(sizes));
  }
}

TEST(LatticeTable, FinksGameHoldsASierpinskiTriangle) {
  constexpr u64 kSide = 6 * 48;
  const AnyGame fink = parse_any_game({"fink"});
  EXPECT_EQ(fink.as_lattice().weights, (Vec{1, 1, 3}));
  CellBlock cells(0, kSide * kSide * 2, 1);
  fink.table({kSide, kSide, 2}, false, {}).run([&](const CellBlock& block) {
    cells.include(block);
  });
  for (u64 i = 0; i < kSide / 6; ++i) {
    for (u64 j = 0; j < kSide / 6; ++j)
      ASSERT_EQ(cells.value((6 * i * kSide + 6 * j) * 2 + 1), (i & j) == 0 ? 1 : 0);
  }
}

TEST(LatticeTable, TheReferenceFindsAWrongRule) {
  const FiniteRules game = validated({2, {{1, 0}, {-1, 2}}});
  general::Evaluator wrong(validated({2, {{1, 0}, {0, 1}}}), {},
                           reach_from(game, {900, 400}).layout);
  for (Vec x(2); advance(x, {400, 400});) wrong.table_cell(x);
  EXPECT_THROW(verify_cells(game, wrong, {400, 400}, {}), Mismatch);
}

}  // namespace
}  // namespace nimbit::test
