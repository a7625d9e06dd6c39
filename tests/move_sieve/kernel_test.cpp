// The sieve against the reference, with a back end taking every strike that it can.
#include "kernels/move_sieve/cpu/sieve.hpp"

#include <gtest/gtest.h>

#include "host/base/deadline.hpp"
#include "host/games/subtraction/fill/verify.hpp"
#include "tests/support/cases.hpp"
#include "tests/support/tested.hpp"

namespace nimbit::test {
namespace {

void check_sieve(const TableJob& job, u32 modulus, u64 least_work) {
  SCOPED_TRACE(describe(job, {.modulus = modulus}));
  const Geometry geometry(job);
  const auto engine = tested_sieve_engine(cpu::Sieve::pool_bytes(geometry, {modulus}), least_work);
  u64 work = 0;
  const CellBlock block = cpu::Sieve::fill(geometry, {modulus}, engine.get(), work);
  const reference::SubtractionGame game = reference_game(listed(job));
  StartCheck whole(game, geometry, Deadline::kNever);
  EXPECT_NO_THROW(whole.check(block));
}

TEST(Sieve, SquaresInEachConventionAndSeveralModuli) {
  const u64 size = affordable(60'000) + 5000;
  const auto squares = std::make_shared<std::vector<u64>>();
  for (u64 k = 1; k * k < size; ++k) squares->push_back(k * k);
  check_sieve({{size}, {}, false, false, {}, squares}, 5, 1);
  check_sieve({{size}, {}, false, true, {}, squares}, 1, 1);
  check_sieve({{size}, {}, true, false, {}, squares}, 2, 200);
  check_sieve({{size}, {}, true, true, {}, squares}, 31, 200);
}

TEST(Sieve, RandomHeaps) {
  Random random;
  for (u64 round = 0; round < rounds(affordable(24)); ++round) {
    check_sieve(random_sieve(random, 1, affordable(90'000) + 4000),
                static_cast<u32>(random.any_size(31)), random.any_size(300));
  }
}

TEST(Sieve, RandomBoxes) {
  Random random;
  for (u64 round = 0; round < rounds(affordable(24)); ++round) {
    check_sieve(random_sieve(random, random.between(2, 4), affordable(20'000) + 2000),
                static_cast<u32>(random.any_size(3)), random.any_size(300));
  }
}

}  // namespace
}  // namespace nimbit::test
