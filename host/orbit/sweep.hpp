// A sweep computes statistics for each argument: the m of an orbit, or a modulus N. No row depends
// on another, so the window is cut into chunks, which a ChunkedRun computes and verifies on all
// threads and devices. Each worker also totals or formats its chunk, which leaves the calling
// thread only to add the totals or write the text, in order.
#pragma once

#include <functional>

#include "host/orbit/sweep_plan.hpp"
#include "host/rows/source.hpp"

namespace nimbit {

struct SweepOptions {
  RunOptions run;
  SweepTiling tiling{};
  Journal* journal = nullptr;

  // The sweep ends once it has this many rows. It goes through the window in growing *stages*, so
  // that a window far longer than is needed costs nothing.
  u64 limit = kMaxU64;

  // Lets tests plant a fault between an engine and the checks.
  std::function<std::unique_ptr<SweepEngine>(std::unique_ptr<SweepEngine>)> intercept{};
};

// An expression that has no value for a row is a Refusal, after the rows before it. The keys that a
// sink sees are the arguments, also for a list. With no sink, it returns the totals.
RowResult run_sweep(const SweepJob& job, const SweepOptions& options,
                    const RowSink* sink = nullptr);

// Runs the kernels that `job` needs on small windows, and has the reference check every value.
void self_test_sweep(const SweepJob& job, Backend backend);

}  // namespace nimbit
