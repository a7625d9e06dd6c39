// A census finds the period and preperiod of every one-heap subtraction game in a range of move
// sets. The sets are numbered by rank, and no game depends on another, so the ranks are cut into
// chunks, which a ChunkedRun computes and verifies on all threads and devices. The chunks' totals
// and rows are then taken in order.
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

// The census of the sets of `moves` moves (0 for any number) whose largest move is in `largest`.
// Throws a Refusal if there is no such set, or if the job passes a limit.
CensusJob plan_census(Range largest, u64 moves, bool grundy, bool misere);

struct CensusOptions {
  RunOptions run;
  CensusTiling tiling{};
  Journal* journal = nullptr;

  // Lets tests plant a fault between an engine and the checks.
  std::function<std::unique_ptr<CensusEngine>(std::unique_ptr<CensusEngine>)> intercept{};
};

struct CensusSink {
  // Formats the rows from rank `first` on. Several threads call it at once.
  std::function<void(u64 first, std::span<const Cycle> rows, Text& text)> format;
  Output& output;

  bool records = false;  // keeps only the rows whose period is longer than all before

  // Written with the first rows, so that a job that is refused prints nothing.
  std::string header{};
};

struct CensusResult {
  CensusTotals totals;
  Report report;
};

// With no sink, only the totals leave the back end.
CensusResult run_census(const CensusJob& job, const CensusOptions& options,
                        const CensusSink* sink = nullptr);

// Runs each kernel for this kind of value on a small census, and has the reference check it all.
void self_test_census(bool grundy, bool misere, Backend backend);

}  // namespace nimbit
