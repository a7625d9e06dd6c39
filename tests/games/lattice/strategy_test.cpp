// Strategies, their strata and their quotients, against the reference.
#include <gmock/gmock.h>

#include "host/base/errors.hpp"
#include "host/check/certificate.hpp"
#include "host/games/any/any_game.hpp"
#include "host/games/lattice/proof.hpp"
#include "host/games/lattice/search.hpp"
#include "host/games/strategy/findings.hpp"
#include "host/reference/lattice.hpp"
#include "tests/games/lattice/games.hpp"
#include "tests/games/lattice/series.hpp"

namespace nimbit::test {
namespace {

using namespace lattice;

Findings findings_of(const FiniteRules& game, const lattice::Strategy& strategy) {
  Findings found{game, strategy};
  found.add_consequences(Deadline());
  return found;
}

const lattice::Strategy& strategy_in(const Findings& found) {
  return std::get<lattice::Strategy>(found.proved);
}

Findings proved(const nimbit::Game& text) {
  const FiniteRules game = parse_any_game(text).as_lattice();
  return findings_of(game, find_strategy(game, Deadline(600)).proved.value());
}

// Returns the number of P-positions.
u64 expect_right_in(const Findings& found, const Vec& sizes) {
  const FiniteRules& game = found.game;
  reference::LatticeGame reference(game.moves, game.defeated, game.play.misere, false);
  const auto series =
      found.strata ? Series(generating_function(*found.strata), sizes).sum() : Series::Terms();
  u64 p_positions = 0;
  Vec x(sizes.size());
  do {
    const u32 expected = reference.value(x);
    p_positions += expected;
    if (is_p_position(strategy_in(found), widen(x)) != (expected == as_cell(Outcome::kP)) ||
        (found.strata && series[cell_at(x, sizes)] != expected)) {
      ADD_FAILURE() << describe(game) << " at " << nimbit::describe(x);
      break;
    }
  } while (advance(x, sizes));
  return p_positions;
}

TEST(Strategy, NimWithHeapsOfUpToTwo) {
  const std::string nim = "(1,0) (0,1) (-1,1)";
  EXPECT_EQ(generating_function(proved({nim}).strata.value()), "1/((1-x1^2)*(1-x2^2))");
  const Findings misere = proved({nim, true});
  EXPECT_EQ(generating_function(misere.strata.value()), "x1/(1-x1^2) + x2^2/((1-x1^2)*(1-x2^2))");
  // With 0 the only position that has no move, defeating it is misere play.
  Findings defeated = proved({nim, false, "(0,0)"});
  defeated.game = misere.game;
  expect_right_in(defeated, {30, 30});
}

// From Plambeck and Siegel, "Misere quotients for impartial games".
TEST(Strategy, KnownMisereQuotients) {
  for (const auto& [game, heap, order, p_classes] : {std::tuple{"octal:0.3333", 1U, 2U, 1U},
                                                     {"octal:0.3333", 2U, 6U, 2U},
                                                     {"octal:0.3333", 3U, 6U, 2U},
                                                     {"octal:0.3333", 4U, 10U, 2U},
                                                     {"kayles", 5U, 12U, 3U},
                                                     {"octal:0.123", 6U, 6U, 2U}}) {
    EXPECT_TRUE(proved({game, true, {}, heap}).quotient == (Quotient{order, p_classes}))
        << game << ' ' << heap;
  }
}

TEST(Strategy, GamesThatNeedPolyhedralPieces) {
  for (const auto& [game, periods, side] :
       {std::tuple{"(1,1)", Vec{2, 2}, 200}, {"(1,3) (2,-1)", Vec{21, 14}, 700}}) {
    const Findings found = proved({game});
    EXPECT_EQ(std::get<Pieces>(strategy_in(found)).periods, periods);
    EXPECT_FALSE(found.quotient);
    expect_right_in(found, {side, side});
  }
}

TEST(Strategy, AGameWithAnInfiniteQuotient) {
  const Findings found =
      proved({"(1,0,0,0,0) (0,1,0,0,0) (-1,1,0,0,0) (0,-1,1,0,0) (0,0,0,1,0) (0,0,-1,1,0) "
              "(0,0,0,0,1) (0,0,0,-1,1)",
              true});
  EXPECT_EQ(std::get<Pieces>(strategy_in(found)).periods, Vec(5, 2));
  EXPECT_FALSE(found.strata);
  EXPECT_EQ(expect_right_in(found, Vec(5, 6)), 1899);
  EXPECT_EQ(expect_right_in(found, Vec(5, 8)), 8096);
  EXPECT_NO_THROW(prove_again(found.certificate()));
}

TEST(Strategy, ARuleWithTwoPositiveEntriesIsNotSquarefree) {
  const FiniteRules game = parse_any_game({"(1,0,0) (0,1,0) (0,0,1) (1,1,0)"}).as_lattice();
  const lattice::Strategy strategy = find_strategy(game, Deadline(600)).proved.value();
  EXPECT_FALSE(game.is_squarefree());
  EXPECT_TRUE(is_p_position(strategy, {1, 0, 1}));
  EXPECT_FALSE(is_p_position(strategy, {1, 2, 1}));
}

TEST(Strategy, RandomGamesAreRightWellOutsideTheirTables) {
  Random random;
  std::array<u64, 3> by_method{};
  for (u64 found = 0; found < rounds(300);) {
    const FiniteRules game = random_lattice_game(random);
    Search search = find_strategy(game, Deadline(0.3));
    // The reference is too slow to go well outside a large table.
    if (!search.proved || volume(search.table) > 10'000) continue;
    ++found;
    ++by_method.at(search.proved->index());
    Vec sizes =
        search.table.empty() ? Vec(game.dimensions, game.dimensions > 3 ? 6 : 10) : search.table;
    for (i64& size : sizes) size = game.dimensions > 2 ? size * 3 / 2 : size * 2;
    const Findings certificate = findings_of(game, *std::move(search.proved));
    expect_right_in(certificate, sizes);
    EXPECT_NO_THROW(prove_again(certificate.certificate())) << describe(game);
  }
  EXPECT_THAT(by_method, testing::Each(testing::Gt(10)));
}

TEST(Strategy, TheCheckerRejectsEveryChangedCellValueOrLeaf) {
  const auto expect_refuted = [](const FiniteRules& game, const lattice::Strategy& changed) {
    EXPECT_TRUE(prove(game, changed, Deadline()).failure);
  };
  const Findings periodic = proved({"kayles", true, {}, 4});
  for (std::size_t cell = 0; cell < std::get<Folding>(strategy_in(periodic)).cells.size(); ++cell) {
    Folding changed = std::get<Folding>(strategy_in(periodic));
    changed.cells[cell] = p_if(changed.cells[cell] == Outcome::kN);
    expect_refuted(periodic.game, changed);
  }
  const Findings squarefree = proved({"kayles", false, {}, 9});
  for (std::size_t heap = 0; heap < 9; ++heap) {
    NimValues changed = std::get<NimValues>(strategy_in(squarefree));
    changed.values[heap] ^= 1;
    expect_refuted(squarefree.game, changed);
  }
  const Findings polyhedral = proved({"(1,1) (3,0)", true});
  const auto& pieces = std::get<Pieces>(strategy_in(polyhedral));
  for (std::size_t tree = 0; tree < pieces.trees.size(); ++tree) {
    for (std::size_t node = 0; node < pieces.trees[tree].size(); ++node) {
      Pieces changed = pieces;
      Node& leaf = changed.trees[tree][node];
      leaf.is_p = !leaf.is_p;
      if (leaf.is_leaf()) expect_refuted(polyhedral.game, changed);
    }
  }
}

TEST(Congruence, AWitnessIsRealAndItsAbsenceIsToo) {
  Random random;
  std::array<u64, 2> verdicts{};
  for (u64 round = 0; round < rounds(150); ++round) {
    const FiniteRules game = random_lattice_game(random);
    const auto strategy = find_strategy(game, Deadline(0.1)).proved;
    if (!strategy) continue;
    reference::LatticeGame reference(game.moves, game.defeated, game.play.misere, false);
    Vec p(game.dimensions);
    for (i64& entry : p) entry = static_cast<i64>(random.between(0, 4));
    Vec q = p;
    q[random.between(0, q.size() - 1)] += 2;
    const auto outcome = [&](Vec x, const LongPoint& r) {
      for (std::size_t axis = 0; axis < x.size(); ++axis) x[axis] += r[axis].get_si();
      return reference.value(x) == as_cell(Outcome::kP);
    };
    const auto witness = witness_by_strategy(game, *strategy, widen(p), widen(q), Deadline());
    ++verdicts.at(witness ? 1 : 0);
    if (witness) {
      EXPECT_EQ(outcome(p, witness->r), witness->first_is_p) << describe(game);
      EXPECT_NE(outcome(q, witness->r), witness->first_is_p) << describe(game);
      continue;
    }
    Vec r(game.dimensions);
    do {
      ASSERT_EQ(outcome(p, widen(r)), outcome(q, widen(r))) << describe(game);
    } while (advance(r, Vec(game.dimensions, game.dimensions > 2 ? 5 : 30)));
  }
  EXPECT_THAT(verdicts, testing::Each(testing::Gt(10)));
}

}  // namespace
}  // namespace nimbit::test
