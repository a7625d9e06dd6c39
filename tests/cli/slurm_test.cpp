// What nimbit-slurm submits, seen through a stand-in for sbatch. tests/slurm.sh has a real Slurm.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/program.hpp"

namespace nimbit::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Slurm : public testing::Test, public Shell {
 protected:
  Slurm() {
    static_cast<void>(out(R"(mkdir bin; cat >bin/sbatch <<'END'
#!/bin/bash
echo "$@" >>submitted
[[ $* == *nimbit-merge* ]] || cat >shard.sh
[[ $* != *nimbit-merge* || -z $REFUSE_MERGE ]] && echo '77;east'
END
printf '#!/bin/sh\nexit 1\n' >bin/scontrol; chmod +x bin/*)"));
  }

  static std::string submit(const std::string& arguments) {
    return "PATH=$PWD/bin:$PATH " NIMBIT_SOURCE_DIR "/scripts/nimbit-slurm " + arguments;
  }
};

TEST_F(Slurm, TheMergeIsChargedAndPlacedLikeTheShards) {
  EXPECT_EQ(out(submit("3 out -A lab --qos=long -p cpu --time 4:00 -M east,west --gpus=1 --signal "
                       "USR1@60 -- sweep 9")),
            "77 77\n");
  EXPECT_THAT(out("head -n 1 submitted"), HasSubstr("--gpus=1 --signal=B:USR1@60"));
  const std::string merge = out("tail -n 1 submitted");
  EXPECT_THAT(merge,
              HasSubstr("--account=lab --qos=long --partition=cpu --time=4:00 --clusters=east\n"));
  EXPECT_THAT(merge, Not(HasSubstr("--gpus")));
}

TEST_F(Slurm, ADryRunComesFirst) {
  EXPECT_THAT(run(submit("3 out -- sweep 9 --threads 16")).err,
              HasSubstr("core-hours for each of the 3 parts"));
}

TEST_F(Slurm, ARefusedMergeStillGivesTheArray) {
  const Exit outcome = run("REFUSE_MERGE=1 " + submit("3 out -- sweep 9"));
  EXPECT_EQ(outcome.code, 3);
  EXPECT_EQ(outcome.out, "77\n");
  EXPECT_THAT(outcome.err, HasSubstr("nimbit merge"));
}

TEST_F(Slurm, WhatWouldFailLaterIsRefusedFirst) {
  static_cast<void>(
      out(submit("3 queued -- sweep 9") +
          "; rm submitted; mkdir old.shards; nimbit sweep 9 --shard 1/3 -o old.shards/1.shard"));
  expect_failure(submit("1001 out -- sweep 9"), 2, "MaxArraySize");
  expect_failure(submit("4 queued -- sweep 9"), 2, "3 parts");
  expect_failure(submit("4 old -- sweep 9"), 2, "3 parts");
  expect_failure(submit("4 out.png -- sweep 9"), 2, "picture");
  expect_failure(submit("4 out -- sweep 9 --format png"), 2, "picture");
  expect_failure(submit("4 out -- sweep 1e15 --where 'perod==3'"), 2, "perod");
  EXPECT_THAT(names(), testing::ElementsAre("bin", "old.shards", "queued.shards", "shard.sh"));
}

TEST_F(Slurm, AShardFindsFilesByTheirRelativeNames) {
  for (const char* file : {"plain", "'{shard}'"}) {
    EXPECT_EQ(out("printf '7\\n11\\n' >list; " +
                  submit(fmt::format("1 {} -- orders @list >/dev/null; ", file)) +
                  fmt::format("SLURM_ARRAY_TASK_ID=1 bash shard.sh; nimbit merge {}.shards/1.shard",
                              file)),
              "7 3\n11 10\n");
  }
}

TEST_F(Slurm, ItsGrantLimitsTheThreads) {
  EXPECT_THAT(out("SLURM_CPUS_ON_NODE=1 nimbit doctor"), HasSubstr(", 1 cores"));
}

}  // namespace
}  // namespace nimbit::test
