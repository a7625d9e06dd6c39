// The decimal formatter against the standard library's.
#include "host/io/text.hpp"

#include <gtest/gtest.h>

#include "host/io/counting_text.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

void check(u64 number) {
  std::array<char, kNumberWidth> buffer{};
  ASSERT_EQ(std::string(buffer.data(), put(buffer.data(), number, ' ')),
            std::to_string(number) + " ");
}

TEST(Text, EveryGroupOfFourDigitsInBothPlaces) {
  for (u64 group = 0; group < 10'000; ++group) {
    check(group);
    check(group * 10'000 + 9999 - group);
  }
}

TEST(Text, NumbersOfEveryLength) {
  for (u128 power = 1; power <= kMaxU64; power *= 10) {
    check(low_word(power));
    check(low_word(power - 1));
  }
  check(kMaxU64);
  Random random;
  for (u64 round = 0; round < rounds(100'000); ++round) check(random.any_size(kMaxU64));
}

TEST(Text, CountingUpAndJumping) {
  Random random;
  CountingText counting;
  std::array<char, kNumberWidth> buffer{};
  for (u64 round = 0; round < rounds(100); ++round) {
    u64 number = round == 0 ? kMaxU64 - 15'000 : random.any_size(kMaxU64);
    for (int i = 0; i < 30'000; ++i, ++number) {
      ASSERT_EQ(std::string(buffer.data(), counting(buffer.data(), number, ',')),
                std::to_string(number) + ",");
    }
  }
}

}  // namespace
}  // namespace nimbit::test
