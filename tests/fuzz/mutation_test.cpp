// Each parser keeps its promises on its seeds, and on seeded random changes to them.
#include <gtest/gtest.h>

#include "tests/fuzz/targets.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

void mutate(Random& random, std::string& bytes) {
  const u64 at = random.between(0, bytes.size());
  const std::string piece =
      random.coin() ? bytes.substr(random.between(0, bytes.size()), random.between(0, 6))
                    : std::string(1, static_cast<char>(random.any_size(256)));
  bytes.replace(at, random.between(0, 2), piece);
}

TEST(Parsers, KeepTheirPromisesOnChangedInput) {
  Random random;
  for (const FuzzTarget& target : fuzz_targets()) {
    for (u64 round = 0; round < rounds(2000); ++round) {
      std::string bytes = target.seeds[round % target.seeds.size()];
      for (u64 i = 0; i < round / target.seeds.size() % 4; ++i) mutate(random, bytes);
      ASSERT_NO_THROW(target.run(bytes)) << target.name << ' ' << testing::PrintToString(bytes);
    }
  }
}

}  // namespace
}  // namespace nimbit::test
