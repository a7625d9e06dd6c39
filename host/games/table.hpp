// Fills the table of a finite subtraction game: picks the back end and the method, verifies the
// pieces as they come, and hands them on in C order.
#pragma once

#include <functional>

#include "host/run/options.hpp"
#include "kernels/table_engine.hpp"

namespace nimbit {

inline constexpr u64 kMostCells = u64{1} << 60;

enum class TableMethod : u8 { kBest, kWavefront, kRows };

struct TableOptions {
  RunOptions run;
  TableTiling tiling{};
  TableMethod method = TableMethod::kBest;  // of the CPU

  // Lets tests plant a fault between a wavefront and the checks.
  std::function<std::unique_ptr<Wavefront>(std::unique_ptr<Wavefront>)> intercept{};
};

struct TableResult {
  TableTotals totals;
  RunReport report;
};

using BlockSink = std::function<void(const CellBlock&)>;

// A Refusal if the job passes a limit.
void check_limits(const TableJob& job);

// Without a sink, cells are only counted.
TableResult fill_table(const TableJob& job, const TableOptions& options,
                       const BlockSink& sink = {});

// Runs each table kernel on small boxes, and has the reference check every cell.
void self_test_tables(Backend backend);

}  // namespace nimbit
