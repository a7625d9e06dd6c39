// Runs a census: chunks of move sets go to the back end on all threads, are verified and summed,
// and are taken in order.
#pragma once

#include <functional>

#include "host/base/numbers.hpp"
#include "host/io/output.hpp"
#include "host/io/text.hpp"
#include "host/run/journal.hpp"
#include "host/run/options.hpp"
#include "kernels/census/engine.hpp"

namespace nimbit {

inline constexpr u64 kLargestCensusMove = 1 << 16;
inline constexpr u64 kMostCensusMoves = 64;

// The sets of `moves` moves, or of any number if that is 0, whose largest is in the range.
// A Refusal if there is none, or the job passes a limit.
CensusJob plan_census(Range largest, u64 moves, bool grundy, bool misere);

struct CensusOptions {
  RunOptions run;
  CensusTiling tiling{};
  Journal* journal = nullptr;

  // Lets tests plant a fault between an engine and the checks.
  std::function<std::unique_ptr<CensusEngine>(std::unique_ptr<CensusEngine>)> intercept{};
};

struct CensusSink {
  // Gets the rows from rank `first` on. Called on several threads at once.
  std::function<void(u64 first, std::span<const Cycle> rows, Text& text)> format;
  Output& output;

  // Keeps only the rows whose period is longer than all before.
  bool records = false;

  // Written with the first rows, so that a job that is refused prints nothing.
  std::string header{};
};

struct CensusResult {
  CensusTotals totals;
  RunReport report;
};

// With no sink, only the totals leave the back end.
CensusResult run_census(const CensusJob& job, const CensusOptions& options,
                        const CensusSink* sink = nullptr);

// Runs each kernel for this kind of value on a small census, and has the reference check it all.
void self_test_census(bool grundy, bool misere, Backend backend);

}  // namespace nimbit
