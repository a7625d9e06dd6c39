// Runs a sweep: chunks of m go to the back end on all threads, are verified, and are then summed
// or formatted, and taken in order.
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
  // Called on several threads at once, with how many rows came before these.
  std::function<void(const Rows& rows, u64 rows_before, Text& text)> format;
  Output& output;

  // For rows that are only m: drops those that fail it.
  std::function<bool(u64 m)> keep{};

  // The sweep ends early once it has this many.
  u64 most_rows = kMaxU64;

  // Written with the first rows, so that a job that is refused prints nothing.
  std::string header{};

  // For rows with one statistic: picks among them.
  RowFilter* filter = nullptr;
};

struct SweepResult {
  Summary summary;  // with a sink, only its count
  RunReport report;
};

SweepResult summarise_sweep(const SweepJob& job, const SweepOptions& options);
SweepResult stream_sweep(const SweepJob& job, const SweepOptions& options, const RowSink& sink);

// Runs the kernels that `job` needs on small windows, and has the reference check every value.
void self_test_sweep(const SweepJob& job, Backend backend);

}  // namespace nimbit
