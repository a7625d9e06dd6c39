// MARK-t. The known values are from brute force, after Fraenkel's and Guo's papers on the game.
#include "host/games/heaps/mark.hpp"

#include <gmock/gmock.h>

#include <set>

#include "host/base/errors.hpp"
#include "host/games/heaps/heap_table.hpp"
#include "host/reference/heaps.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

mpz_class power_of_ten(u64 exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, exponent);
  return power;
}

TEST(Mark, KnownValues) {
  const std::array first_forty{"0102120102012102120121020102120102012102",
                               "0120320132130120132130230120130230123120",
                               "0123042301430124312401230143012431240324"};
  for (u64 t = 2; t <= 4; ++t) {
    std::string values;
    for (int heap = 0; heap < 40; ++heap)
      values += std::to_string(MarkHeap({t, false}, heap).value());
    EXPECT_EQ(values, first_forty[t - 2]);
  }
  for (const auto& [exponent, expected] :
       {std::pair{6U, "110467"}, {18U, "210551"}, {100U, "114454"}}) {
    std::string values;
    for (u64 t = 2; t <= 7; ++t)
      values += std::to_string(MarkHeap({t, false}, power_of_ten(exponent)).value());
    EXPECT_EQ(values, expected);
  }
}

// The options of the heaps in group m lie in groups m - 1 and m, and at m itself. So if the mex
// rule holds for each pair of states that any m leads to, then by induction it holds for every
// heap.
TEST(Mark, TheAutomatonIsRightForAllHeaps) {
  for (u64 t = 2; t <= 40; ++t) {
    for (const bool misere : {false, true}) {
      const MarkAutomaton automaton(t, misere);
      const auto value = [&](MarkAutomaton::State group, u64 digit) {
        return automaton.value(automaton.step(group, digit));
      };
      std::vector<MarkAutomaton::Neighbours> open{{automaton.start(), automaton.start()}};
      std::set reached{std::pair(open[0].before.key(), open[0].at.key())};
      while (!open.empty()) {
        const auto pair = open.back();
        open.pop_back();
        const bool first_block = pair.at.size == 0;
        for (u64 digit = 0; digit < t; ++digit) {
          std::set<u64> options;
          if (!first_block || digit > 0) options.insert(automaton.value(pair.at));
          for (u64 j = 0; j < digit; ++j) options.insert(value(pair.at, j));
          for (u64 j = digit + 1; !first_block && j < t; ++j) options.insert(value(pair.before, j));
          u64 mex = options.empty() && misere ? 1 : 0;
          while (options.contains(mex)) ++mex;
          ASSERT_EQ(value(pair.at, digit), mex) << "t = " << t << (misere ? ", misere" : "");
          if (first_block && digit == 0) continue;
          if (const auto next = automaton.step(pair, digit);
              reached.emplace(next.before.key(), next.at.key()).second)
            open.push_back(next);
        }
      }
      EXPECT_GT(reached.size(), t);
    }
  }
}

TEST(Mark, MisereOutcomesFollowTheTrailingZeros) {
  for (u64 t = 2; t <= 12; ++t) {
    for (u64 heap = 1; heap < 3000; ++heap) {
      u64 rest = heap;
      u64 zeros = 0;
      for (; rest % t == 0; rest /= t) ++zeros;
      ASSERT_EQ(MarkHeap({t, true}, heap).value() == 0, zeros % 2 == (rest == 1 ? 0 : 1))
          << t << ' ' << heap;
    }
  }
}

TEST(Mark, TablesAgreeWithTheReference) {
  Random random;
  for (u64 round = 0; round < rounds(40); ++round) {
    const u64 t = 1 + random.any_size(700);
    const HeapJob job{{t},
                      t < 4 ? 5'000'000 : random.any_size(20'000'000 / (t + 60)),
                      {random.coin(), random.coin()}};
    SCOPED_TRACE(std::to_string(t) + " to " + std::to_string(job.size));
    reference::HeapTable table({t, {}, false, job.play.misere});
    u64 cells = 0;
    heap_table(job, {Backend::kCpu, 3, Verify::kCross}).run([&](const CellBlock& block) {
      for (; cells < block.end(); ++cells) {
        if (block.value(cells) != (job.play.grundy        ? table.at(cells)
                                   : table.at(cells) == 0 ? 1
                                                          : 0))
          FAIL() << cells;
      }
    });
    EXPECT_EQ(cells, job.size);
  }
}

TEST(HeapTables, APlantedFaultIsFound) {
  for (const char* game : {"mark:3", "kayles"}) {
    for (const Verify verify : {Verify::kSample, Verify::kCross, Verify::kFull}) {
      HeapJob job{parse_heap_game(game).value(), 300'000, {.grundy = true}};
      // A sample finds a wrong rule, and the others one flipped bit.
      job.intercept = [&](CellBlock& block) {
        for (u64 word = 0; word < block.count() / 64; ++word) {
          if (verify == Verify::kSample || block.first() / 64 + word == 4000)
            block.plane(0)[word] ^= verify == Verify::kSample ? kMaxU64 : 32;
        }
      };
      EXPECT_THROW(heap_table(job, {Backend::kCpu, 1, verify}).run([](const CellBlock&) {}),
                   Mismatch)
          << game;
    }
  }
}

}  // namespace
}  // namespace nimbit::test
