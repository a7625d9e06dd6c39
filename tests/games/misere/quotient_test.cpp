#include "host/games/misere/quotient.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "host/games/any/any_game.hpp"
#include "host/games/misere/verify.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::misere {
namespace {

QuotientSearch search_of(const std::string& game, u64 heap = kLargestHeap) {
  QuotientSearch search(parse_any_game({game}).as_heap_game());
  search.reach(heap, Deadline());
  return search;
}

// "heap:order/P-classes" at each change, and then the period, the preperiod and the last heap.
std::string outline(const QuotientSearch& search) {
  std::string text;
  for (const auto& [heap, order, p_classes] : search.growth())
    text += fmt::format("{}:{}/{} ", heap, order, p_classes);
  if (const auto& found = search.period())
    text += fmt::format("{},{},", found->period, found->preperiod);
  return text + std::to_string(search.last_heap());
}

// The orders are those of Aaron Siegel's MisereSolver, and the periods those of a separate program.
TEST(Quotients, HaveTheKnownOrdersAndPeriods) {
  for (const auto& [code, known] :
       {std::pair{"0.77", "1:2/1 2:6/2 5:12/3 9:18/6 12:24/8 25:32/9 27:40/9 12,71,167"},
        {"0.123", "1:2/1 3:6/2 8:12/3 9:20/5 5,5,22"},
        {"0.15", "1:2/1 6:6/2 14:8/2 18:16/4 20:20/5 23:30/8 27:36/9 29:40/11 30:42/12 10,66,153"},
        {"0.75", "1:2/1 2:6/2 5:8/2 2,8,21"},
        {"0.34", "1:2/1 4:6/2 10:12/3 8,7,31"},
        {"0.152", "1:2/1 4:6/2 10:10/2 21:18/4 24:34/6 48,25,148"},
        {"0.156", "1:2/1 4:6/2 7:10/2 29:18/2 243:34/2 349,3479,7658"},
        {"0.644",
         "2:2/1 3:6/2 5:10/2 7:12/2 11:16/3 12:28/4 16:30/4 17:38/5 22:46/5 25:54/6 26:56/6 "
         "27:76/7 62:108/7 333:172/7 442,3256,7398"}}) {
    EXPECT_EQ(outline(search_of(fmt::format("octal:{}", code))), known);
  }
  EXPECT_EQ(outline(search_of("dawson-kayles", 33)),
            "2:2/1 4:6/2 10:12/3 14:24/5 25:144/23 27:176/28 30:360/65 31:520/89 32:552/93 "
            "33:638/109 33");
}

// Those of Kayles follow from the rule of Sibert and Conway, and the small ones from play.
TEST(Quotients, GiveTheKnownOutcomes) {
  struct Known {
    const char* code;
    std::vector<mpz_class> p_position;
    std::vector<mpz_class> n_position;
  };
  for (const auto& [code, p_position, n_position] :
       std::vector<Known>{{"0.77", {1000, 1}, {1000, 1002}},
                          {"0.77", {1'000'000, 1001, 25, 12}, {}},
                          {"0.123", {103, 105}, {100, 101}},
                          {"0.123", {49, 54, 61}, {}},
                          {"0.15", {29, 29}, {70}},
                          {"0.15", {1000, 1000}, {1000, 1001}},
                          {"0.75", {25, 27}, {24, 27}},
                          {"0.34", {36, 36}, {34, 34}},
                          {"0.07", {2}, {33, 33}},
                          {"0.07", {3}, {30, 31}}}) {
    const QuotientSearch search =
        search_of(fmt::format("octal:{}", code), code == std::string("0.07") ? 33 : kLargestHeap);
    EXPECT_TRUE(search.quotient().monoid().is_p[search.image(p_position)]) << code;
    EXPECT_FALSE(search.quotient().monoid().is_p[search.image(n_position)]) << code;
  }
}

TEST(Quotients, HaveTheKnownPresentations) {
  const Presentation small(search_of("octal:0.34").quotient().monoid());
  EXPECT_EQ(small.text, "<a,b,c | a^2=1, b^4=b^2, b^2*c=b^3, c^2=1>");
  EXPECT_THAT(small.p_portion, testing::ElementsAre("a", "b^2", "a*c"));
  const std::string kayles = Presentation(search_of("kayles").quotient().monoid()).text;
  EXPECT_THAT(kayles, testing::StartsWith("<a,b,c,d,e,f,g | "));
  EXPECT_EQ(std::ranges::count(kayles, '='), 20);
}

// Every sum of up to 14 beans is played out. A quotient that is hard to find stays partial.
void compare_with_play(const std::string& game) {
  constexpr u64 kBeans = 14;
  SCOPED_TRACE(game);
  const HeapRules rules = parse_any_game({game}).as_heap_game();
  QuotientSearch search(rules);
  try {
    while (search.last_heap() < 200 && !search.period() && search.quotient().monoid().order() < 100)
      search.reach(search.last_heap() + 1,
                   Deadline(search.last_heap() < 4 ? Deadline::kNever : 0.05));
  } catch (const Undecided&) {
    ASSERT_GE(search.last_heap(), 4);
  }
  reference::SumSearch play(reference_moves(rules), true, kMaxU64);
  const std::function<void(reference::Sum, Element, u64)> extend = [&](reference::Sum sum,
                                                                       Element image, u64 beans) {
    ASSERT_EQ(search.quotient().monoid().is_p[image], play.value(sum) == 0)
        << fmt::format("{}", sum);
    const u64 largest = std::min(
        {beans, sum.empty() ? beans : sum.back()[0], search.period() ? beans : search.last_heap()});
    sum.emplace_back();
    for (u64 heap = 1; heap <= largest; ++heap) {
      sum.back() = {heap};
      extend(sum, search.quotient().product(image, search.image(heap)), beans - heap);
    }
  };
  extend({}, 0, kBeans);
}

TEST(Quotients, OfEveryCodeOfThreeDigitsAgreeWithPlay) {
  for (u64 code = 1; code < 512; ++code) compare_with_play(fmt::format("octal:0.{:03o}", code));
}

TEST(Quotients, OfOtherGamesAgreeWithPlay) {
  for (const char* game : {"grundy", "mark:2", "mark:3", "1,3,4", "2,5,7", "squares", "k",
                           "octal:4", "octal:4.7", "octal:4.12", "3,200000"})
    compare_with_play(game);
}

TEST(Quotients, OfAGameWithUnlistedMovesAreNeverForAllHeaps) {
  EXPECT_TRUE(search_of("1,2", 99).period());
  EXPECT_FALSE(search_of("1,2,200000", 99).period());
  EXPECT_FALSE(search_of("1,2,200000k", 99).period());
}

TEST(Quotients, ThatAreDamagedInOneEntryAreRefused) {
  for (const char* game : {"octal:0.123", "octal:0.34", "kayles"}) {
    const QuotientSearch search = search_of(game, 30);
    const CheckedQuotient& sound = search.quotient();
    const std::vector<Element> images(sound.images().begin(), sound.images().end());
    const auto expect_refused = [&](const Monoid& monoid, const std::vector<Element>& damaged) {
      EXPECT_THROW(CheckedQuotient(sound.rules(), monoid, damaged, Deadline()), Mismatch) << game;
    };
    const std::size_t order = sound.monoid().order();
    for (std::size_t x = 0; x < order; ++x) {
      Monoid monoid = sound.monoid();
      monoid.is_p[x].flip();
      expect_refused(monoid, images);
      for (std::size_t g = 0; g < monoid.times.size(); ++g) {
        monoid = sound.monoid();
        monoid.times[g][x] =
            static_cast<Element>((monoid.times[g][x] + 1 + x % (order - 1)) % order);
        expect_refused(monoid, images);
      }
      for (std::size_t heap = 0; heap < images.size(); ++heap) {
        std::vector<Element> damaged = images;
        if (std::exchange(damaged[heap], x) != x) expect_refused(sound.monoid(), damaged);
      }
    }
  }
}

TEST(Quotients, ThatAreNotReducedOrNotGeneratedAreRefused) {
  // In the game of taking one bean, heaps count modulo 2. Modulo 4 every outcome is right too.
  const HeapRules take_one = *parse_heap_game("octal:0.3");
  const std::vector<Element> images{0, 1};
  EXPECT_NO_THROW(CheckedQuotient(take_one, {{{1, 0}}, {false, true}}, images, Deadline()));
  EXPECT_THROW(
      CheckedQuotient(take_one, {{{1, 2, 3, 0}}, {false, true, false, true}}, images, Deadline()),
      Mismatch);
  const QuotientSearch kayles = search_of("kayles", 5);
  EXPECT_THROW(CheckedQuotient(kayles.quotient().rules(), kayles.quotient().monoid(),
                               kayles.quotient().images().first(5), Deadline()),
               Mismatch);
}

TEST(Quotients, TellSumsApartAsPlayDoes) {
  const QuotientSearch search = search_of("kayles", 6);
  reference::SumSearch play(reference_moves(search.quotient().rules()), true, kMaxU64);
  for (u64 first = 0; first <= 6; ++first) {
    for (u64 second = 0; second < first; ++second) {
      if (search.image(first) == search.image(second)) continue;
      reference::Sum sum{{first}};
      for (const u64 heap : search.tell_apart(search.image(first), search.image(second)))
        sum.push_back({heap});
      const bool is_p = play.value(sum) == 0;
      sum[0] = {second};
      EXPECT_NE(play.value(sum) == 0, is_p);
    }
  }
}

TEST(Genus, AgreesWithPlayBesideNimHeaps) {
  test::Random random;
  for (u64 round = 0; round < test::rounds(40); ++round) {
    const HeapRules rules = *parse_heap_game(
        round == 0 ? "grundy" : fmt::format("octal:0.{:03o}", random.between(1, 511)));
    GenusSearch search(rules);
    GenusCheck check(rules, {.verify = Verify::kFull});
    for (u64 heap = 0; heap < 13; ++heap)
      EXPECT_NO_THROW(check.check(heap, search.of({heap}, Deadline()), true)) << rules.name();
    EXPECT_EQ(check.verified(), 13);
    Genus wrong = search.of({12}, Deadline());
    wrong.misere.back() ^= 1;
    EXPECT_THROW(check.check(12, wrong, true), Mismatch);
  }
}

}  // namespace
}  // namespace nimbit::misere
