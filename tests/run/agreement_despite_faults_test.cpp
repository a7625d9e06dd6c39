// A single flipped bit, at a random place and on each back end, ends a job that is cross-checked or
// verified in full. The message names the place, whether the job writes its values or only totals.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "host/games/subtraction/fill/table.hpp"
#include "host/orbit/stat_names.hpp"
#include "host/orbit/sweep.hpp"
#include "host/store/resumable_file.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/files.hpp"
#include "tests/support/runs.hpp"

namespace nimbit::test {
namespace {

using testing::ContainsRegex;
using testing::ThrowsMessage;

RunOptions checked_in(u64 round) {
  RunOptions run = checked_by(round % 3 == 2 ? Verify::kFull : Verify::kCross, round);
  if (!cuda::list_devices().devices.empty()) run.backend = Backend::kCuda;
  return run;
}

TEST(OneFlippedBit, InARowIsNamedWithBothValues) {
  const SweepJob job{{1, 4000}, parse_stats("order")};
  const RowSink sink{.prepare = [](const RowView&, u64) { return RowSink::Delivery(); }};
  Random random;
  for (u64 round = 0; round < rounds(12); ++round) {
    const u64 m = random.between(1, job.window.count);
    const u64 order = run_sweep(job.on({m, 1}), {by_reference()}).totals.stats[0].sum_low;
    const u64 flipped = order ^ u64 { 1 } << random.between(0, 62);
    const SweepFault fault{.rows =
                               [&](Rows& rows) {
                                 if (const auto [row, end] = rows.within({m, 1}); row < end)
                                   rows.columns[0].low[row] = flipped;
                               },
                           .totals =
                               [&](Window part, RowTotals& totals) {
                                 if (part.holds(m)) totals.stats[0].sum_low += flipped - order;
                               }};
    SweepOptions options{checked_in(round), {1500}};
    options.intercept = [&](auto sound) {
      return std::make_unique<FaultyEngine>(std::move(sound), fault);
    };
    EXPECT_THAT([&] { run_sweep(job, options, round % 2 == 0 ? &sink : nullptr); },
                ThrowsMessage<Mismatch>(ContainsRegex(
                    fmt::format("order of m = {}: .* has {}, and .* has {}$", m, flipped, order))));
  }
}

TEST(OneFlippedBit, InACellIsNamed) {
  const TableJob job{{2100, 40}, five_moves(), {false, false}};
  Random random;
  for (u64 round = 0; round < rounds(12); ++round) {
    const u64 x = random.between(0, 2099);
    const u64 y = random.between(0, 39);
    const TableFault fault{.flipped_cell = x * 40 + y,
                           .miscounted_row = round % 2 == 0 ? kMaxU64 : x};
    // With checkpoints, the cell is sought from the last halo on that both fills agree.
    const ScratchFolder folder;
    ResumableFile file({folder.path("out"), false, {"job"}, 1e-9, Verify::kOff, ignore_warning});
    TableOptions options{checked_in(round),
                         {512, 0, 0},
                         CpuFill::kWavefront,
                         round % 4 == 3 ? file.journal() : nullptr};
    options.intercept = [&](auto sound) {
      return std::make_unique<FaultyWavefront>(std::move(sound), fault);
    };
    const BlockSink sink = round % 2 == 0 ? BlockSink([](const CellBlock&) {}) : BlockSink();
    EXPECT_THAT([&] { fill_table(job, options, sink); },
                ThrowsMessage<Mismatch>(
                    ContainsRegex(fmt::format("position \\({},{}\\).*[01].*[01]", x, y))));
  }
}

}  // namespace
}  // namespace nimbit::test
