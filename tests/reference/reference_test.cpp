// The reference against published values and against itself by other routes.
#include <gtest/gtest.h>

#include "host/reference/go.hpp"
#include "host/reference/orbit.hpp"
#include "host/reference/table.hpp"

namespace nimbit::reference {
namespace {

std::vector<std::uint32_t> values(const SubtractionGame& game, std::size_t cells) {
  Table table(game);
  std::vector<std::uint32_t> found(cells);
  for (auto& value : found) value = table.next();
  return found;
}

TEST(Reference, TheGoGameAgreesWithTheFormula) {
  EXPECT_EQ(play_go(2).period, 2);
  EXPECT_EQ(play_go(3).period, 6);
  // Up to 12, sums() itself plays the game; the program's tests hold those against A096259.
  for (Number n = 13; n <= 80; ++n) EXPECT_TRUE(Wide{play_go(n).period} * n == sums(n).go) << n;
}

TEST(Reference, CertifiedOrdersAgreeWithTheWalk) {
  for (Number m = 1001; m < 3000; ++m) {
    Number steps = 0;
    for (Number b = m; b != 1; b = next_term(m, b)) {
      if (++steps == 101) {
        ASSERT_EQ(term(m, 100), b) << m;
      }
    }
    ASSERT_EQ(describe(m).steps, steps) << m;
    ASSERT_EQ(is_full(m), steps == m - 2) << m;
    if (describe(m).coaches == 1) {
      ASSERT_TRUE(sums_of_one_coach(m, describe(m)).go == sums(m).go) << m;
    }
    ASSERT_TRUE(stretch_sum(m, 0, steps + 1) == sums(m).sum) << m;
  }
}

TEST(Reference, TheStepIsAsDefined) {
  for (const Number m : {Number{2}, Number{361}, Number{1} << 63}) {
    for (const Number b : {Number{1}, Number{2}, m / 2, m - 1, m})
      EXPECT_EQ(next_term(m, b), b % 2 == 0 ? b / 2 : m - (b + 1) / 2);
  }
}

TEST(Reference, PrimesAndTheLeastCompositesThatPassSomeBases) {
  Number primes = 0;
  for (Number n = 0; n < 1'000'000; ++n) primes += is_prime(n) ? 1U : 0U;
  EXPECT_EQ(primes, 78'498);
  for (const Number n : {2047UL, 1'373'653UL, 25'326'001UL, 3'215'031'751UL})
    EXPECT_FALSE(is_prime(n));
}

TEST(Reference, MersenneAndFermatNumbers) {
  for (unsigned k = 3; k <= 63; ++k) {
    EXPECT_EQ(describe(Number{1} << (k - 1)).order, k);
    EXPECT_EQ(describe((Number{1} << (k - 1)) + 1).order, 2 * k);
    EXPECT_EQ(describe((Number{1} << (k - 1)) + 1).period, k);
  }
}

TEST(Reference, NimValuesAreExclusiveOr) {
  std::vector<Position> moves;
  for (Number k = 1; k < 13; ++k) moves.insert(moves.end(), {{k, 0}, {0, k}});
  const auto normal = values(SubtractionGame({13, 11}, moves, true, false), 143);
  const auto misere = values(SubtractionGame({13, 11}, moves, false, true), 143);
  for (unsigned cell = 0; cell < 143; ++cell) {
    const unsigned x = cell / 11;
    const unsigned y = cell % 11;
    EXPECT_EQ(normal[cell], x ^ y);
    // Bouton: misere Nim is normal Nim, unless no heap is larger than 1.
    EXPECT_EQ(misere[cell] == 1, (x ^ y) == (x <= 1 && y <= 1 ? 1U : 0U));
  }
}

TEST(Reference, AMisereTerminalPositionHasValueOne) {
  EXPECT_EQ(values(SubtractionGame({7}, {{2}, {3}}, true, true), 7),
            (std::vector<std::uint32_t>{1, 1, 0, 0, 2, 1, 1}));
}

}  // namespace
}  // namespace nimbit::reference
