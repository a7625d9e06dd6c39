// Each method of solve, against the reference that tries every move.
#include "host/games/solve/solve.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <map>

#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

using solver::Method;

// For each method that applied to some problem, by its place in the list and its name: whether it
// has answered one.
using Answered = std::map<std::string, bool>;

void expect_all_answered(const Answered& answered) {
  EXPECT_FALSE(answered.empty());
  for (const auto& [method, has_answered] : answered)
    EXPECT_TRUE(has_answered) << method << " always gave up";
}

void expect_all_methods_agree(const nimbit::Game& text, const std::vector<std::string>& words,
                              Answered& answered) {
  SCOPED_TRACE(
      fmt::format("{} {} {}", text.rules, fmt::join(words, " "), text.misere ? "--misere" : ""));
  solver::Problem problem;
  const AnyGame game = parse_any_game(text);
  solver::Solver all = solver::solver_for(game, words, problem);
  solver::Problem slowly = problem;
  slowly.options.backend = Backend::kReference;
  slowly.deadline = Deadline(600);
  const solver::Answer expected = solve({all.dimensions, {}, all.reference}, slowly);
  problem.options.verify = Verify::kOff;
  bool any = false;
  for (const Method& method : all.methods) {
    problem.play.grundy = !text.misere && method.scope != Method::Scope::kOutcome;
    if (!applies(method, problem)) continue;
    bool& has_answered = answered[fmt::format("{} {} {}", text.misere ? "misere" : "normal",
                                              &method - all.methods.data(), method.name)];
    try {
      problem.deadline = Deadline(10);
      // A method for both kinds of value is also asked for the outcome alone.
      std::vector ways{method};
      if (method.scope == Method::Scope::kValues && problem.positions.size() == 1)
        ways.emplace_back(method).scope = Method::Scope::kOutcome;
      for (const Method& way : ways) {
        const solver::Answer found = solve({all.dimensions, {way}}, problem);
        EXPECT_EQ(found.is_p, expected.is_p) << method.name;
        EXPECT_TRUE(found.after == expected.after) << method.name;
        EXPECT_TRUE(!found.grundy || found.grundy == expected.grundy) << method.name;
        any = has_answered = true;
      }
    } catch (const Undecided&) {
    }
  }
  EXPECT_TRUE(any);
}

TEST(Solve, EveryMethodOfEveryKindOfGame) {
  struct Case {
    nimbit::Game text;
    std::size_t entries;
    u64 most_entry;
    u64 most_in_misere = kMaxU64;
  };
  const std::vector<Case> cases{
      {.text = {"2,5,7"}, .entries = 1, .most_entry = 120},
      {.text = {"4,10,14"}, .entries = 1, .most_entry = 200},
      {.text = {"squares"}, .entries = 1, .most_entry = 60},
      {.text = {"wythoff"}, .entries = 2, .most_entry = 14},
      {.text = {"nim:3"}, .entries = 3, .most_entry = 4},
      {.text = {"(1,1)"}, .entries = 2, .most_entry = 9},
      {.text = {"(1,0) (0,2)"}, .entries = 2, .most_entry = 9},
      {.text = {"mark:2"}, .entries = 1, .most_entry = 90},
      {.text = {"mark:5"}, .entries = 1, .most_entry = 90},
      {.text = {"kayles"}, .entries = 1, .most_entry = 130, .most_in_misere = 9},
      {.text = {"octal:0.137"}, .entries = 1, .most_entry = 200, .most_in_misere = 9},
      {.text = {"octal:4.3"}, .entries = 1, .most_entry = 90, .most_in_misere = 9},
      {.text = {"grundy"}, .entries = 1, .most_entry = 80, .most_in_misere = 9},
      {.text = {"(1,0) (0,1) (-1,1)"}, .entries = 2, .most_entry = 6},
      {.text = {"(2,0) (-1,1)"}, .entries = 2, .most_entry = 5},
      {.text = {.rules = "kayles", .max_heap = 5}, .entries = 1, .most_entry = 5},
      {.text = {.rules = "octal:.07", .max_heap = 4}, .entries = 4, .most_entry = 2},
      {.text = {.rules = "mark:2", .max_heap = 6}, .entries = 1, .most_entry = 6}};
  Random random;
  for (Case chosen : cases) {
    SCOPED_TRACE(chosen.text.rules);
    Answered answered;
    for (u64 round = 0; round < rounds(16); ++round) {
      chosen.text.misere = round % 2 == 1;
      const u64 most =
          std::min({chosen.most_entry, chosen.text.misere ? chosen.most_in_misere : kMaxU64,
                    chosen.text.misere && round >= 8 ? 20 : kMaxU64});
      std::vector<std::string> words(round < 8 ? 1
                                               : random.between(2, chosen.entries == 1 ? 3 : 2));
      for (std::string& word : words) {
        std::vector<u64> entries(chosen.entries);
        for (u64& entry : entries) entry = random.between(0, most);
        word = fmt::to_string(fmt::join(entries, ","));
      }
      expect_all_methods_agree(chosen.text, words, answered);
    }
    expect_all_answered(answered);
  }
}

// The first heap has the values x mod 2, and the second y/2 mod 2.
TEST(Solve, EveryTryOfBlocksAnswersForLargeHeaps) {
  solver::Problem problem;
  const auto all = solver::solver_for(parse_any_game({"(1,0) (0,2)"}), {"10^9+1,10^9+1"}, problem);
  u64 tries = 0;
  for (const Method& method : all.methods) {
    if (!method.verifies) continue;
    const solver::Answer answer = solve({2, {method}}, problem);
    EXPECT_EQ(solver::describe(answer.after.value()), "(1000000000,1000000001)");
    EXPECT_EQ(answer.report.remark, "by equal blocks");
    ++tries;
  }
  EXPECT_EQ(tries, 2);
}

// These quotients have a period within 31 heaps, so the larger heaps have stand-ins.
TEST(Solve, MisereSumsPastThePeriod) {
  Random random;
  for (const char* game : {"octal:0.123", "1,3,4", "octal:0.75"}) {
    const bool splits = game == std::string("octal:0.75");
    Answered answered;
    for (u64 round = 0; round < rounds(splits ? 3 : 12); ++round) {
      const std::vector words{std::to_string(random.between(22, splits ? 25 : 70)),
                              std::to_string(random.between(0, splits ? 2 : 50))};
      expect_all_methods_agree({game, true}, words, answered);
    }
    expect_all_answered(answered);
  }
}

TEST(Solve, AroundDefeatedPositions) {
  Answered answered;
  for (const bool misere : {false, true}) {
    for (const char* position : {"2,0", "0,1", "3,0", "1,1", "0,2", "4,5"})
      expect_all_methods_agree({"(1,0) (0,1) (-1,1)", misere, "(0,0) (1,0)"}, {position}, answered);
  }
  expect_all_answered(answered);
}

}  // namespace
}  // namespace nimbit::test
