// Octal games. The known periods are those of Achim Flammenkamp's tables of octal games.
#include <gmock/gmock.h>

#include <numeric>

#include "host/games/heaps/octal_sequence.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

TEST(Octal, KnownPeriods) {
  for (const auto& [game, known] : {std::pair{"kayles", Periodicity{12, 71}},
                                    {"dawson-chess", {34, 52}},
                                    {"dawson-kayles", {34, 53}},
                                    {"octal:0.16", {149'459, 105'351}},
                                    {"octal:.354", {1180, 10'061'916}}}) {
    EXPECT_TRUE(
        find_octal_period(parse_heap_game(game).value(), {.grundy = true}, Deadline(600), {})
            .proved == known)
        << game;
  }
}

TEST(Octal, UnsolvedGamesStayUndecided) {
  for (const char* game : {"octal:0.6", "grundy"}) {
    const PeriodResult result =
        find_octal_period(parse_heap_game(game).value(), {.grundy = true}, Deadline(0.2), {});
    EXPECT_FALSE(result.proved);
    EXPECT_TRUE(result.positions > 0);
  }
}

TEST(Octal, RandomCodesAgreeWithTheReferenceAlsoPastTheirProvedPeriod) {
  Random random;
  u64 periodic = 0;
  for (u64 round = 0; round < rounds(150); ++round) {
    std::string name = random.between(0, 5) == 0 ? "octal:4." : "octal:0.";
    for (u64 digits = random.between(0, 3); digits > 0; --digits)
      name += std::to_string(random.between(0, 7));
    name += std::to_string(random.between(1, 7));
    if (round == 0) name = "grundy";
    const HeapRules rules = parse_heap_game(name).value();
    OctalSequence sequence(rules, {Backend::kCpu, 1, Verify::kOff});
    reference::HeapTable table(reference_game(rules, false));
    constexpr u64 kHeaps = 2500;
    while (!sequence.knows(kHeaps)) sequence.advance(kHeaps + 1);
    for (u64 heap = 0; heap < kHeaps; ++heap)
      ASSERT_EQ(sequence.value(heap), table.at(heap)) << name << ' ' << heap;
    if (!sequence.period()) continue;
    ++periodic;
    for (const bool grundy : {true, false}) {
      const auto [period, start] =
          find_octal_period(rules, {.grundy = grundy}, Deadline(600), {}).proved.value();
      const auto repeats = [&, grundy](u64 first, u64 shift) {
        for (u64 heap = first; heap + shift < kHeaps; ++heap) {
          const u32 a = table.at(heap);
          const u32 b = table.at(heap + shift);
          if (grundy ? a != b : (a == 0) != (b == 0)) return false;
        }
        return true;
      };
      EXPECT_TRUE(repeats(low_word(start), low_word(period))) << name;
      EXPECT_TRUE(start == 0 || !repeats(low_word(start) - 1, low_word(period))) << name;
      for (u64 shorter = 1; shorter < period; ++shorter)
        EXPECT_FALSE(repeats(low_word(start), shorter)) << name;
    }
  }
  EXPECT_GT(periodic, 20);
}

std::vector<u16> values_of(const std::string& name, u64 heaps, unsigned threads,
                           SparseTiling tiling, Verify verify = Verify::kOff) {
  OctalSequence sequence(parse_heap_game(name).value(), {Backend::kCpu, threads, verify}, false,
                         std::move(tiling));
  while (!sequence.knows(heaps - 1)) sequence.advance(heaps);
  std::vector<u16> values(heaps);
  for (u64 heap = 0; heap < heaps; ++heap) values[heap] = sequence.value(heap);
  return values;
}

// Two other programs agree on these totals of Officers.
TEST(Octal, AMillionValuesOfOfficers) {
  const std::vector<u16> values = values_of("octal:0.6", 1'000'000, 2, {});
  EXPECT_EQ(std::accumulate(values.begin(), values.end(), u64{0}), 113'743'004);
  EXPECT_EQ(std::ranges::max(values), 302);
}

// Blocks begin at once here, and so they meet many rare heaps.
TEST(Octal, BlocksOfHeapsAgreeWithTheReference) {
  Random random;
  std::vector<std::string> names{"grundy", "octal:0.6", "octal:0.16", "octal:0.56", "octal:0.127"};
  while (names.size() < 5 + rounds(40))
    names.push_back(
        fmt::format("octal:{}.{:03o}", 4 * random.between(0, 1), random.between(1, 511)));
  u64 with_blocks = 0;
  for (const std::string& name : names) {
    std::atomic<bool> has_blocks = false;
    const std::vector<u16> values =
        values_of(name, 7000, static_cast<unsigned>(random.between(1, 3)),
                  {.quiet_heaps = 0, .intercept = [&](std::span<u16>) { has_blocks = true; }});
    if (!has_blocks) continue;
    ++with_blocks;
    reference::HeapTable table(reference_game(parse_heap_game(name).value(), false));
    for (u64 heap = 0; heap < values.size(); ++heap)
      ASSERT_EQ(values[heap], table.at(heap)) << name << ' ' << heap;
  }
  EXPECT_GE(with_blocks, 5);
}

TEST(Octal, AFaultInTheBlocksIsFound) {
  const auto run = [](Verify verify, const std::function<void(std::span<u16>)>& fault) {
    values_of("octal:0.6", verify == Verify::kSample ? 200'000 : 24'000, 1, {.intercept = fault},
              verify);
  };
  const auto spoil_all = [](std::span<u16> values) {
    for (u16& value : values) value ^= 3;
  };
  const auto spoil_one = [](std::span<u16> values) {
    if (!values.empty()) values[values.size() / 2] ^= 3;
  };
  EXPECT_THROW(run(Verify::kSample, spoil_all), Mismatch);
  EXPECT_THROW(run(Verify::kCross, spoil_one), Mismatch);
  EXPECT_THROW(run(Verify::kFull, spoil_one), Mismatch);
}

}  // namespace
}  // namespace nimbit::test
