// A sweep computes statistics for each argument: the m of an orbit, or a modulus N. No row depends
// on another, so the window is cut into chunks, which a ChunkedRun computes and verifies on all
// threads and devices. Each worker also sums or formats its chunk, which leaves the calling thread
// only to add the totals or write the text, in order.
#pragma once

#include <functional>

#include "host/io/output.hpp"
#include "host/io/text.hpp"
#include "host/orbit/summary.hpp"
#include "host/orbit/sweep_plan.hpp"
#include "host/run/options.hpp"
#include "host/run/row_filter.hpp"

namespace nimbit {

struct SweepOptions {
  RunOptions run;
  SweepTiling tiling{};
  Journal* journal = nullptr;

  // Lets tests plant a fault between an engine and the checks.
  std::function<std::unique_ptr<SweepEngine>(std::unique_ptr<SweepEngine>)> intercept{};
};

struct RowSink {
  // Formats rows, given how many came before them. Their keys are the arguments, also for a list.
  // Several threads call it at once.
  std::function<void(const Rows& rows, u64 rows_before, Text& text)> format;
  Output& output;

  // For a sweep without statistics: drops each m for which this returns false.
  std::function<bool(u64 m)> keep{};

  u64 most_rows = kMaxU64;  // the sweep ends once it has this many

  // Written with the first rows, so that a job that is refused prints nothing.
  std::string header{};

  RowFilter* filter = nullptr;  // picks among rows that have one statistic
};

struct SweepResult {
  Summary summary;  // with a sink, only its count
  Report report;
};

SweepResult summarise_sweep(const SweepJob& job, const SweepOptions& options);
SweepResult stream_sweep(const SweepJob& job, const SweepOptions& options, const RowSink& sink);

// Runs the kernels that `job` needs on small windows, and has the reference check every value.
void self_test_sweep(const SweepJob& job, Backend backend);

}  // namespace nimbit
