// The quota of a control group, in both of its versions.
#include "host/base/machine.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/files.hpp"

namespace nimbit::test {
namespace {

TEST(Machine, AQuotaIsRoundedUpToWholeCores) {
  const ScratchFolder group;
  EXPECT_TRUE(std::isinf(core_limit_in(group.path(), true)));
  write_file(group.path("cpu.max"), "max 100000\n");
  EXPECT_TRUE(std::isinf(core_limit_in(group.path(), true)));
  write_file(group.path("cpu.max"), "250000 100000\n");
  EXPECT_EQ(core_limit_in(group.path(), true), 3);
  write_file(group.path("cpu.cfs_period_us"), "100000\n");
  write_file(group.path("cpu.cfs_quota_us"), "-1\n");
  EXPECT_TRUE(std::isinf(core_limit_in(group.path(), false)));
  write_file(group.path("cpu.cfs_quota_us"), "50000\n");
  EXPECT_EQ(core_limit_in(group.path(), false), 1);
}

TEST(Machine, AGroupsFreeMemoryIsItsLimitLessWhatCannotBeDropped) {
  const ScratchFolder group;
  write_file(group.path("memory.max"), "max\n");
  write_file(group.path("memory.current"), "7000\n");
  EXPECT_TRUE(std::isinf(free_memory_in(group.path(), true)));
  write_file(group.path("memory.max"), "8000\n");
  write_file(group.path("memory.stat"),
             "anon 4500\ninactive_file 2000\nactive_file 500\ntotal_inactive_file 100\n");
  EXPECT_EQ(free_memory_in(group.path(), true), 3500);
  write_file(group.path("memory.limit_in_bytes"), "900\n");
  write_file(group.path("memory.usage_in_bytes"), "600\n");
  EXPECT_EQ(free_memory_in(group.path(), false), 400);
}

}  // namespace
}  // namespace nimbit::test
