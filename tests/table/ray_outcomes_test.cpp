// The CPU's outcomes of games with rays, against the reference with every move listed.
#include "kernels/table/cpu/ray_outcomes.hpp"

#include <gtest/gtest.h>

#include "host/base/deadline.hpp"
#include "host/games/subtraction/fill/verify.hpp"
#include "tests/support/cases.hpp"

namespace nimbit::test {
namespace {

TEST(RayOutcomes, RandomBoxesInBlocksOfAnySize) {
  Random random;
  for (u64 round = 0; round < rounds(150); ++round) {
    TableJob job = random_rays(random, random.any_size(5), 4000);
    job.play.grundy = false;
    SCOPED_TRACE(describe(job));
    const Geometry geometry(job);
    const reference::SubtractionGame game = reference_game(listed(job));
    StartCheck whole(game, geometry, Deadline::kNever);
    cpu::RayOutcomes outcomes(geometry);
    for (u64 left = geometry.cells(); left > 0;) {
      const CellBlock block = outcomes.next(random.any_size(left));
      ASSERT_NO_THROW(whole.check(block));
      left -= block.count();
    }
  }
}

}  // namespace
}  // namespace nimbit::test
