// The search for sectors and what follows from them, against known values and the reference.
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "host/check/certificate.hpp"
#include "host/games/any/any_game.hpp"
#include "host/games/lattice/search.hpp"
#include "host/games/sectors/core.hpp"
#include "host/games/sectors/search.hpp"
#include "host/games/sectors/strata.hpp"
#include "host/games/strategy/findings.hpp"
#include "tests/games/lattice/series.hpp"
#include "tests/games/sectors/two_heaps.hpp"

namespace nimbit::test {
namespace {

using sectors::Description;
using testing::HasSubstr;

FiniteRules rules_of(const std::string& text) { return parse_any_game({text}).as_lattice(); }

Description proved(const FiniteRules& rules) {
  return sectors::find_sectors(rules, Deadline()).proved.value();
}

// The lattice [width,shift,height] and the density of each sector, with the slopes between them.
std::string as_line(const std::vector<Sector>& list) {
  std::string line;
  for (const auto& [from, to, basis, density] : list) {
    line += fmt::format("[{},{},{}] {}", basis[0][0], basis[1][0], basis[1][1], density);
    if (to[0] != 0) line += fmt::format(" <{}/{}> ", to[1], to[0]);
  }
  return line;
}

// A separately written program proved these, and their lattices and densities fit plain tables.
TEST(Sectors, KnownGames) {
  for (const auto& [game, known] :
       {std::pair{"(9,0) (18,1)", "[18,9,1] 1/2 <1/27> [27,0,1] 1/3"},
        {"(0,3) (1,5) (4,6)", "[1,0,9] 1/3 <9/4> [23,3,1] 11/23 <17/5> [30,25,1] 7/15"},
        {"(1,6) (3,3) (4,1)",
         "[1,0,9] 1/3 <18/17> [9,4,9] 4/9 <9/7> [105,28,1] 16/35 <19/7> [7,0,1] 2/7"},
        {"(1,5) (5,1) (6,6)", "[1,0,11] 3/11 <11/31> [840,461,1] 9/35 <31/11> [11,0,1] 3/11"},
        {"(2,5) (5,2) (7,7)", "[1,0,22] 3/11 <11/17> [336,278,2] 9/32 <17/11> [22,0,1] 3/11"},
        {"(18,2) (19,0)", "[38,37,2] 1/2 <2/37> [37,0,1] 18/37"},
        {"(1,4) (1,5) (5,1) (6,4)",
         "[1,0,8] 1/4 <1/2> [128,114,1] 49/128 <4847/4334> [231,187,1] 13/33 <26/11> "
         "[11,0,1] 3/11"}}) {
    EXPECT_EQ(as_line(list_sectors(proved(rules_of(game)))), known) << game;
  }
}

TEST(Sectors, AStripWithTheSamePatternOnBothSides) {
  const Description found = proved(rules_of("(1,6) (3,1) (3,5) (5,6) (6,6)"));
  EXPECT_EQ(describe(found.strips.at(1).wall), "(16,11)");
  EXPECT_TRUE(found.patterns.at(0) == found.patterns.at(1));
}

TEST(Sectors, AStripWhosePeriodIsLongerThanItsLatticeForces) {
  const Description found = proved(rules_of("(0,2) (0,4) (3,1)"));
  EXPECT_EQ(found.patterns.back().lattice.least_multiple(sectors::kYAxis), 3);
  EXPECT_EQ(found.strips.back().repeat, 6);
}

TEST(Sectors, AVeryWideStrip) {
  const Description found = proved(rules_of("(0,5) (1,2) (4,1) (6,0) (6,5)"));
  EXPECT_EQ(found.strips.back().high - found.strips.back().low, 2862);
}

// Two separately written programs agree on the values of these two positions.
TEST(Sectors, KnownFarValues) {
  constexpr i64 kFar = 1'000'000'000'000'000'000;
  FiniteRules rules = rules_of("(2,1) (1,3) (5,2) (0,3) (4,0)");
  rules.play.grundy = true;
  EXPECT_EQ(proved(rules).at({kFar, kFar / 10 * 6}), 3);
  EXPECT_EQ(proved(rules_of("(18,2) (19,0)")).at({kFar, kFar}), 0);
}

TEST(Sectors, RandomGamesAgreeWithTheReference) {
  constexpr i64 kSide = 260;
  constexpr double kBytes = 0x1p24;
  Random random;
  u64 found = 0;
  u64 past_core = 0;
  for (u64 round = 0; round < rounds(200); ++round) {
    const FiniteRules rules = random_two_heaps(random, 6);
    SCOPED_TRACE(name_of(rules));
    const auto description = sectors::find_sectors(rules, Deadline(), kBytes).proved;
    if (!description) continue;
    ++found;
    if (description->core > kSide) continue;
    ++past_core;
    const TrueValues truth(rules, kSide);
    ASSERT_FALSE(truth.refute(*description));
    lattice::Findings certificate{lattice::validated(rules), *description};
    certificate.add_consequences(Deadline());
    EXPECT_EQ(prove_again(certificate.certificate()).scope.starts_with("the Grundy values"),
              rules.play.grundy);
    if (!certificate.strata) continue;
    const auto series = Series(generating_function(*certificate.strata), {kSide, kSide}).sum();
    EXPECT_TRUE(std::ranges::equal(series, truth.all(), [](i64 coefficient, u32 value) {
      return coefficient == (value == 0 ? 1 : 0);
    }));
  }
  EXPECT_GE(100 * found, 95 * rounds(200));
  EXPECT_GE(100 * past_core, 80 * rounds(200));
}

// The fill keeps values in words of 8, 16 or 64 bits.
TEST(Sectors, TheCoreHoldsLargeGrundyValues) {
  constexpr i64 kSide = 150;
  for (const i64 largest : {7, 8, 15, 16, 61}) {
    FiniteRules rules{.dimensions = 2, .play = {.grundy = true}};
    for (i64 taken = 1; taken <= largest; ++taken) rules.moves.push_back({taken, 0});
    i64 agreeing = 0;
    sectors::fill_antidiagonals(rules, kSide - 1, kSide, Deadline(), [&](i64 sum, auto values) {
      for (i64 y = 0; y <= sum; ++y)
        agreeing += values[static_cast<std::size_t>(y)] == (sum - y) % (largest + 1) ? 1 : 0;
    });
    EXPECT_EQ(agreeing, kSide) << largest;
  }
}

// The other methods guess from plain tables and have their own checker.
TEST(Sectors, AgreeWithTheOtherMethodsAndYieldOnlyToAQuotient) {
  Random random;
  std::array<u64, 3> by_method{};
  for (u64 found = 0; found < rounds(40);) {
    FiniteRules rules = random_two_heaps(random, 3);
    rules.play.grundy = false;
    SCOPED_TRACE(name_of(rules));
    const FiniteRules game = lattice::validated(rules);
    const auto strategy = lattice::find_strategy(game, Deadline(0.3)).proved;
    if (!strategy) continue;
    ++found;
    ++by_method.at(strategy->index());
    const std::string by_blocks = as_line(list_sectors(proved(rules)));
    EXPECT_EQ(
        as_line(list_sectors(sectors::sectors_of(rules, *strategy, Deadline()).proved.value())),
        by_blocks);
    if (const auto* folding = std::get_if<lattice::Folding>(&*strategy)) {
      EXPECT_EQ(as_line({sectors::only_sector(*folding, Deadline())}), by_blocks);
    }
    const auto findings = lattice::investigate(game, lattice::Scope::kFull, Deadline(), {});
    const bool has_quotient = findings.sectors.size() == 1;
    EXPECT_EQ(findings.method() == std::string("sectors"), !has_quotient);
    EXPECT_EQ(findings.quotient.has_value(), has_quotient);
    EXPECT_EQ(as_line(findings.sectors), by_blocks);
  }
  EXPECT_GT(by_method[1], 0);
  EXPECT_GT(by_method[2], 0);
}

TEST(Sectors, TheSearchObeysItsLimits) {
  const FiniteRules irregular = rules_of("(2,4) (3,0) (3,5) (4,1) (6,5)");
  const sectors::Search cramped = sectors::find_sectors(irregular, Deadline(), 0x1p20);
  EXPECT_FALSE(cramped.proved);
  EXPECT_THAT(cramped.reason, HasSubstr("MiB allowed ran out"));
  const sectors::Search hurried = sectors::find_sectors(irregular, Deadline(1e-9));
  EXPECT_FALSE(hurried.proved);
  EXPECT_THAT(hurried.reason, HasSubstr("`budget`"));
  // Counted work ends every run at one place, which the reason names.
  const auto counted = [&] { return sectors::find_sectors(irregular, Deadline().with_steps(1e6)); };
  EXPECT_THAT(counted().reason, HasSubstr("work allowed ran out when"));
  EXPECT_EQ(counted().reason, counted().reason);
  std::stop_source stop;
  stop.request_stop();
  EXPECT_THROW(sectors::find_sectors(irregular, Deadline(Deadline::kNever, stop.get_token())),
               Stopped);
}

TEST(Sectors, TheReferenceFindsAPlantedFault) {
  const FiniteRules rules = rules_of("(0,3) (1,5) (4,6)");
  const Description right = proved(rules);
  EXPECT_GT(verify_sectors(rules, right, {}), 1000);
  Description far_off = right;
  far_off.core = sectors::kLargestCore;  // out of reach of the table, so the samples must find it
  EXPECT_GT(verify_sectors(rules, far_off, {}), 0);
  far_off.patterns[1].cells[0] ^= 1;
  EXPECT_THROW(verify_sectors(rules, far_off, {}), Mismatch);
  EXPECT_EQ(verify_sectors(rules, far_off, {.verify = Verify::kOff}), 0);
  // With the move (1,1), these values obey the rule outside the core, but begin wrongly.
  const FiniteRules diagonal = rules_of("(1,1)");
  Description shifted = proved(diagonal);
  shifted.strips[1].high = 1;
  shifted.strips[1].low = 0;
  shifted.strips[1].cells = {1, 0};
  shifted.core = 10;
  EXPECT_THROW(verify_sectors(diagonal, shifted, {}), Mismatch);
}

TEST(Sectors, StrataOfFalseSectorsAreNotHandedOut) {
  const FiniteRules rules = rules_of("(0,3) (1,5) (4,6)");
  Description changed = proved(rules);
  changed.patterns[0].cells[0] ^= 1;
  EXPECT_THROW(stratify(rules, changed, Deadline()), Mismatch);
}

}  // namespace
}  // namespace nimbit::test
