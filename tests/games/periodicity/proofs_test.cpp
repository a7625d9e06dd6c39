// Proofs for eventually periodic sets, against known values and against the reference's tables.
#include <gmock/gmock.h>

#include "host/games/periodicity/search.hpp"
#include "host/games/periodicity/series.hpp"
#include "host/games/subtraction/star.hpp"
#include "host/include/nimbit/nimbit.hpp"
#include "tests/games/periodicity/plain.hpp"

namespace nimbit::test {
namespace {

periodic::Table periodic_moves(const std::string& game) {
  return periodic::moves_of(parse_game(game), Deadline());
}

TEST(PeriodicSets, KnownStepsOfMiserePlay) {
  const std::vector<std::pair<std::string, u64>> known{
      {"1", 1},      {"2", 5},       {"3", 5},          {"70", 5},    {"4,9", 5},
      {"4,7,11", 4}, {"3,4", 6},     {"4,6", 7},        {"2,5,6", 9}, {"2,6,9", 13},
      {"2,5,7", 17}, {"2,9,11", 18}, {"2,5,8,9,11", 19}};
  for (const auto& [game, steps] : known) {
    const StarProof proof = prove_star({.rules = game, .misere = true});
    EXPECT_TRUE(proof.proved) << game;
    EXPECT_EQ(proof.steps, steps) << game;
  }
  std::vector<std::pair<u64, u64>> shapes;
  for (const auto& iterate : prove_star({.rules = "4,9", .misere = true}).iterates)
    shapes.emplace_back(iterate.preperiod, iterate.period);
  EXPECT_EQ(shapes, (decltype(shapes){{10, 1}, {0, 13}, {8, 13}, {52, 13}, {85, 1}, {0, 11}}));
}

// The theorem of Dufour, Heubach and Larsson.
TEST(PeriodicSets, TheLimitOfOneHeapFollowsFromTheLeastMove) {
  for (const u64 k : {1U, 2U, 3U, 64U}) {
    const std::string game = fmt::format("{},{}", k, 2 * k);
    const auto expected =
        periodic_moves(fmt::format("(k : k>={0} && (k-{0})%{1}<{0})", k, 3 * k - 1));
    for (const bool at_once : {false, true}) {
      const StarProof proof = prove_star({.rules = game, .misere = true, .limit = at_once});
      EXPECT_EQ(periodic_moves(proof.limit.value()), expected) << k;
    }
  }
}

TEST(PeriodicSets, KnownLimitsOfTwoHeaps) {
  const std::vector<std::tuple<std::string, std::vector<u64>, std::vector<u64>>> known{
      {"(4,0) (0,3)", {15, 11}, {11, 8}},
      {"(4,0) (0,3) (1,1)", {12, 10}, {11, 8}},
      {"(2,1) (1,3)", {4, 6}, {1, 1}},
      {"(0,5) (1,3) (5,0)", {99, 122}, {14, 14}},
      // These have the minimal moves of the first game and of the third.
      {"(4k,0) (0,3k^2) (1e15,7)", {15, 11}, {11, 8}},
      {"(2,1) (k,l+2 : k<=l)", {4, 6}, {1, 1}}};
  for (const auto& [game, thresholds, periods] : known) {
    const StarProof proof = prove_star({.rules = game, .misere = true, .limit = true});
    EXPECT_EQ(proof.thresholds, thresholds) << game;
    EXPECT_EQ(proof.periods, periods) << game;
  }
}

TEST(PeriodicSets, KnownSaltusesOfAllMovesButAFew) {
  const auto all_but = [](const std::vector<int>& moves) {
    return prove_period({fmt::format("(k : k!={})", fmt::join(moves, " && k!="))},
                        Table::Values::kGrundy);
  };
  const std::vector<std::pair<std::vector<int>, std::array<Wide, 3>>> known{
      {{2, 3}, {0, 4, 2}},           {{2, 8, 10}, {0, 24, 8}},
      {{2, 3, 5, 7}, {2, 10, 3}},    {{2, 3, 6, 8}, {42, 9, 3}},
      {{5, 14, 19}, {0, 1110, 370}}, {{1, 4, 19, 20}, {227, 1218, 424}}};
  for (const auto& [moves, expected] : known) {
    const Period found = all_but(moves);
    EXPECT_EQ((std::array<Wide, 3>{found.preperiod, found.period, found.saltus}), expected);
  }
  EXPECT_EQ(all_but({4, 9, 26, 30}).saltus, 4702);
}

TEST(PeriodicSets, ProvedValuesEqualTheReferenceAndAreShortest) {
  std::mt19937 random(1);
  int proved = 0;
  int with_saltus = 0;
  for (int round = 0; round < 400; ++round) {
    const std::string game = random_periodic_game(random);
    const Play play{.grundy = round % 4 != 0, .misere = random() % 2 == 0};
    periodic::Proved found;
    try {
      found = prove_values(periodic_moves(game), play, Deadline().with_steps(2e6));
    } catch (const Undecided&) {
      continue;
    }
    const periodic::Table& table = found.table;
    const std::vector<u64> box{std::min<u64>(2 * found.cases + 500, 1500)};
    const std::vector<u32> plain = plain_table(*list_moves(parse_game(game), box), box, play);
    for (u64 heap = 0; heap < plain.size(); ++heap) ASSERT_EQ(table.at(heap), plain[heap]) << game;
    std::vector<u64> rises(table.side());
    for (u64 heap = 0; heap < table.side(); ++heap)
      rises[heap] = table.at(heap + 1) - table.at(heap);
    EXPECT_EQ(least_periodicity(rises, table.axes[0]), table.axes[0]) << game;
    ++proved;
    with_saltus += table.saltus > 0 ? 1 : 0;
  }
  EXPECT_GT(proved, 350);
  EXPECT_GT(with_saltus, 100);
}

TEST(PeriodicSets, TheCheckerRejectsEveryDamagedTableOfGrundyValues) {
  std::mt19937 random(2);
  int rejected = 0;
  for (int round = 0; round < 150; ++round) {
    const std::string game = random_periodic_game(random);
    const bool misere = round % 2 == 0;
    const periodic::Table moves = periodic_moves(game);
    const std::vector<u64> box{600};
    const std::vector<u32> plain = plain_table(members_below(moves, box[0]), box, {true, misere});
    // Each claim is right for as long as it lists the values, and only the checker can tell more.
    for (int claims = 0; claims < 40; ++claims) {
      periodic::Table claim{{{.period = 1 + random() % 12, .preperiod = random() % 30}}};
      claim.values.assign(plain.data(), plain.data() + claim.side());
      claim.saltus = minus_or_zero(plain[claim.side()], plain[claim.threshold()]);
      bool holds = true;
      for (u64 heap = 0; heap < box[0]; ++heap) holds = holds && claim.at(heap) == plain[heap];
      if (holds) continue;
      ASSERT_THROW(check_grundy_values(moves, claim, misere, Deadline()), Mismatch) << game;
      ++rejected;
    }
  }
  EXPECT_GT(rejected, 4000);
}

TEST(PeriodicSets, ProvedIteratesEqualTheReferenceAndAreReadBack) {
  std::mt19937 random(3);
  const std::vector<u64> box{700};
  for (int round = 0; round < 200; ++round) {
    const std::string game =
        round % 2 == 0 ? random_periodic_game(random) : random_vectors(random, 1, 12);
    periodic::Iteration iteration{.misere = round % 3 != 0, .sets = {periodic_moves(game)}};
    iteration.extend(4, Deadline());
    std::vector<u64> plain = *list_moves(parse_game(game), box);
    for (const periodic::Table& set : iteration.sets) {
      ASSERT_EQ(members_below(set, box[0]), plain) << game;
      if (!plain.empty()) {
        ASSERT_EQ(periodic_moves(as_game(set)), set) << as_game(set);
      }
      plain = plain_star(plain, box, iteration.misere);
    }
  }
}

TEST(PeriodicSets, ProvedLimitsEqualTheSieveFarPastTheirProofs) {
  std::mt19937 random(4);
  int undecided = 0;
  for (int round = 0; round < 150; ++round) {
    const std::size_t heaps = round % 5 == 0 ? 3 : 2;
    const MoveSet game = parse_game(random_vectors(random, heaps, heaps == 3 ? 2 : 4));
    periodic::Table limit;
    try {
      limit = periodic::prove_limit(game, Deadline().with_steps(3e7)).table;
    } catch (const Undecided&) {
      // On three heaps, some limits seem to have diagonal sectors.
      EXPECT_EQ(heaps, 3) << stored_name(game);
      EXPECT_LT(++undecided, 5);
      continue;
    }
    std::vector<u64> box = limit.sides();
    for (u64& side : box) side = 3 * side + 7;
    const StarResult sieved = iterate_star(game, {.sizes = box, .misere = true, .limit = true},
                                           {{.backend = Backend::kCpu}}, {});
    std::vector<u64> cells;
    sieved.sets[0].for_each_odd([&](u64 cell) { cells.push_back(cell); });
    ASSERT_EQ(members_in(limit, box), cells) << stored_name(game);
  }
}

std::string random_expression(std::mt19937& random, int depth) {
  if (depth == 0) return random() % 3 != 0 ? "k" : std::to_string(1 + random() % 40);
  const std::string a = random_expression(random, depth - 1);
  const std::string b = random_expression(random, static_cast<int>(random() % 2) * (depth - 1));
  constexpr std::array kForms{"({0}+{1})",    "({0}-{1})",    "({2}*{0})",      "({0}%{2})",
                              "({0}//{2})",   "gcd({0},{2})", "abs({0}-9*{2})", "min({0},{1})",
                              "({0}<{1})",    "({0}=={1})",   "({0}*{1})",      "({0}&&{1})",
                              "if({0},{1},k)"};
  return fmt::format(fmt::runtime(kForms.at(random() % kForms.size())), a, b, 2 + random() % 6);
}

TEST(PeriodicSets, RecognisedRulesHaveTheirPeriodFarOut) {
  std::mt19937 random(5);
  int recognised = 0;
  for (int round = 0; round < 500; ++round) {
    const std::string text = fmt::format(
        "({}k+abs({}) : k>=1 && {} != {})", 1 + random() % 3, random_expression(random, round % 2),
        random_expression(random, 3), random_expression(random, round % 3));
    std::optional<MoveSet> game;
    try {
      game = parse_game(text);
    } catch (const Refusal&) {
      continue;
    }
    if (!periodic::is_recognised(*game)) continue;
    const periodic::Table moves = periodic::moves_of(*game, Deadline());
    const u64 heaps = 3 * moves.side() + 20'000;
    ASSERT_EQ(members_below(moves, heaps), *list_moves(*game, {heaps})) << text;
    ++recognised;
  }
  EXPECT_GT(recognised, 300);
  for (const char* text : {"squares", "primes", "fibonacci", "(k : isprime(k))", "(k : 5000%k!=0)",
                           "(k : isqrt(k)%2==0)", "(k+isqrt(2k^2))", "(k,0) (0,k)"})
    EXPECT_FALSE(periodic::is_recognised(parse_game(text))) << text;
}

// With `verify` cross, every iterate comes from the sieve.
TEST(PeriodicSets, IteratesByPeriodsEqualThoseOfTheSieve) {
  const std::vector<Star> jobs{{.rules = "(4,0) (0,3)", .size = "1000x1051", .misere = true},
                               {.rules = "(0,5) (1,1) (5,0)", .size = "180x6000", .misere = true},
                               {.rules = "(1,2) (3,1)", .size = "2700x400", .steps = 3},
                               {.rules = "2,6,9", .size = 300'001, .misere = true},
                               {.rules = "2,5,7", .size = 300'001, .steps = 4}};
  for (Star job : jobs) {
    job.all_steps = true;
    EXPECT_TRUE(iterate(job).sets.cells == iterate(job, {.verify = Verify::kCross}).sets.cells)
        << job.rules;
  }
}

// The corner only suggests the factors, so a wrong one must not change the result.
TEST(PeriodicSets, SeriesAreExactForAnyFactors) {
  const std::vector<u64> box{720, 750};
  for (const bool misere : {false, true}) {
    const auto moves = list_moves(parse_game("(k,l : k>=0 && l>=0 && (k+2l)%3==1)"), box);
    const auto odd_corner = [](const CellList& /*moves*/, const std::vector<u64>& sides) {
      return *list_moves(parse_game("(k,l : k%6<3 && l%3<2)"), sides);
    };
    const auto found = periodic::p_positions_by_series({.rows = box[0],
                                                        .columns = box[1],
                                                        .moves = *moves,
                                                        .misere = misere,
                                                        .fill_corner = odd_corner},
                                                       Deadline());
    std::vector<u64> expected;
    fill_table(job_with_moves(moves, box, {.misere = misere}), {{.backend = Backend::kCpu}},
               [&](const CellBlock& block) {
                 block.for_each_odd([&](u64 cell) { expected.push_back(cell); });
               });
    EXPECT_TRUE(found == expected);
  }
}

}  // namespace
}  // namespace nimbit::test
