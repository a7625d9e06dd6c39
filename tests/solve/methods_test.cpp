// Each method of solve, against the reference that tries every move.
#include "host/solve/solve.hpp"

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

using solver::Method;

// Returns how many methods answered.
u64 expect_all_methods_agree(const GameText& text, const std::vector<std::string>& words) {
  SCOPED_TRACE(
      fmt::format("{} {} {}", text.game, fmt::join(words, " "), text.misere ? "--misere" : ""));
  solver::Problem problem;
  const solver::Solver all = solver::solver_for(parse_any_game(text), words, problem);
  solver::Problem slowly = problem;
  slowly.options.backend = Backend::kReference;
  slowly.deadline = Deadline(600);
  const solver::Answer expected = solve({all.dimensions, {}, all.reference}, slowly);
  problem.options.verify = Verify::kOff;
  u64 answered = 0;
  for (const Method& method : all.methods) {
    try {
      problem.deadline = Deadline(1);
      const solver::Answer found = solve({all.dimensions, {method}}, problem);
      EXPECT_EQ(found.is_p, expected.is_p) << method.name;
      EXPECT_TRUE(found.after == expected.after) << method.name;
      EXPECT_TRUE(!found.grundy || found.grundy == expected.grundy) << method.name;
      ++answered;
    } catch (const Undecided&) {
    }
  }
  return answered;
}

TEST(Solve, EveryMethodOfEveryKindOfGame) {
  struct Case {
    GameText text;
    std::size_t entries;
    u64 most_entry;
    bool has_misere = true;
  };
  const std::vector<Case> cases{{{"2,5,7"}, 1, 120},
                                {{"4,10,14"}, 1, 200},
                                {{"squares"}, 1, 60},
                                {{"wythoff"}, 2, 14},
                                {{"nim:3"}, 3, 4},
                                {{"(1,1)"}, 2, 9},
                                {{"(1,0) (0,2)"}, 2, 9},
                                {{"mark:2"}, 1, 90},
                                {{"mark:5"}, 1, 90},
                                {{"kayles"}, 1, 130, false},
                                {{"octal:0.137"}, 1, 200, false},
                                {{"octal:4.3"}, 1, 90, false},
                                {{"grundy"}, 1, 80, false},
                                {{"(1,0) (0,1) (-1,1)"}, 2, 6},
                                {{"(2,0) (-1,1)"}, 2, 5},
                                {{"kayles", false, {}, "5"}, 1, 5},
                                {{"octal:.07", false, {}, "4"}, 4, 2},
                                {{"mark:2", false, {}, "6"}, 1, 6}};
  Random random;
  for (Case chosen : cases) {
    for (u64 round = 0; round < rounds(16); ++round) {
      chosen.text.misere = chosen.has_misere && round % 2 == 1;
      std::vector<std::string> words(round < 8 ? 1
                                               : random.between(2, chosen.entries == 1 ? 3 : 2));
      for (std::string& word : words) {
        std::vector<u64> entries(chosen.entries);
        for (u64& entry : entries)
          entry = random.between(0, chosen.most_entry > 20 && chosen.text.misere && words.size() > 1
                                        ? 20
                                        : chosen.most_entry);
        word = fmt::to_string(fmt::join(entries, ","));
      }
      EXPECT_GT(expect_all_methods_agree(chosen.text, words), 0) << chosen.text.game;
    }
  }
}

TEST(Solve, AroundDefeatedPositions) {
  for (const bool misere : {false, true}) {
    for (const char* position : {"2,0", "0,1", "3,0", "1,1", "0,2", "4,5"})
      EXPECT_GT(expect_all_methods_agree({"(1,0) (0,1) (-1,1)", misere, "(0,0) (1,0)"}, {position}),
                0);
  }
}

}  // namespace
}  // namespace nimbit::test
