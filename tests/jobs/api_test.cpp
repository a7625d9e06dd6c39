// The three functions of the first release, called as programs written against it call them.
#include <gmock/gmock.h>

#include <nimbit/nimbit.hpp>

namespace nimbit {
namespace {

using testing::ElementsAre;
using enum Error::Kind;

auto fails_as(Error::Kind kind) {
  return testing::Throws<Error>(testing::Property(&Error::kind, kind));
}

TEST(Api, ASweepCallsBackInOrder) {
  std::vector<std::uint64_t> found;
  sweep({1, 6, "steps,go"}, [&](std::uint64_t m, std::span<const Wide> values) {
    found.insert(found.end(),
                 {m, static_cast<std::uint64_t>(values[0]), static_cast<std::uint64_t>(values[1])});
  });
  EXPECT_THAT(found, ElementsAre(1, 0, 1, 2, 1, 2, 3, 1, 6, 4, 2, 24, 5, 2, 70, 6, 4, 180));
  found.clear();
  sweep({1, 10'000'000, "", true}, [&](std::uint64_t m, auto) { found.push_back(m); },
        {.threads = 3});
  EXPECT_EQ(found.size(), 713'156);
  EXPECT_TRUE(std::ranges::is_sorted(found));
}

TEST(Api, WhatACallbackThrowsEndsTheSweep) {
  EXPECT_THROW(
      sweep({1, 1'000'000'000'000}, [](std::uint64_t, auto) { throw std::domain_error("enough"); }),
      std::domain_error);
}

TEST(Api, TablesOfEachKindOfGame) {
  const Table nim = fill_table({"nim:2"}, {40, 70}, Table::Values::kGrundy);
  EXPECT_EQ(nim.at({37, 69}), 37 ^ 69);
  EXPECT_THROW(static_cast<void>(nim.at({1, 70})), std::out_of_range);
  EXPECT_THROW(static_cast<void>(nim.at({1})), std::out_of_range);
  EXPECT_THAT(fill_table({"mark:2", true}, {7}).cells, ElementsAre(0, 1, 0, 0, 1, 0, 1));
  EXPECT_THAT(fill_table({"octal:0.33", false, "(0,0)", 2}, {2, 3}).cells,
              ElementsAre(0, 0, 1, 1, 0, 0));
}

TEST(Api, AWinningMoveLeadsToAPPosition) {
  const Solution won = solve({"kayles"}, {"3", "10^30"});
  ASSERT_FALSE(won.is_p_position);
  EXPECT_EQ(solve({"kayles"}, won.after).grundy, "0");
  EXPECT_THAT(solve({"wythoff"}, {"3,6"}).after, ElementsAre("(3,5)"));
}

TEST(Api, FailuresHaveTheirKind) {
  EXPECT_THAT([] { sweep({0, 5}, {}); }, fails_as(kRefused));
  EXPECT_THAT([] { sweep({6, 5}, {}); }, fails_as(kRefused));
  EXPECT_THAT([] { fill_table({"wythoff"}, {5}); }, fails_as(kRefused));
  EXPECT_THAT([] { fill_table({"wythoff"}, {5, 0}); }, fails_as(kRefused));
  EXPECT_THAT([] { fill_table({"1,2"}, {std::uint64_t{1} << 50}); }, fails_as(kRefused));
  EXPECT_THAT([] { solve({"1,2"}, {}); }, fails_as(kRefused));
  EXPECT_THAT([] { solve({"squares"}, {"10^30"}); }, fails_as(kUndecided));
}

}  // namespace
}  // namespace nimbit
