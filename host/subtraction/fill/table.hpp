// Fills the table of a subtraction game: picks the back end and the method, verifies the
// pieces as they come, and hands them on in C order.
#pragma once

#include <functional>

#include "host/cells/stream.hpp"
#include "host/run/backend.hpp"
#include "host/run/journal.hpp"
#include "kernels/move_sieve/engine.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit {

enum class TableMethod : u8 { kBest, kWavefront, kRows };

struct TableOptions {
  RunOptions run;
  TableTiling tiling{};
  TableMethod method = TableMethod::kBest;  // of the CPU
  Journal* journal = nullptr;               // only for a job of listed moves

  // These let tests plant a fault between a back end and the checks.
  std::function<std::unique_ptr<Wavefront>(std::unique_ptr<Wavefront>)> intercept{};
  std::function<std::unique_ptr<SieveEngine>(std::unique_ptr<SieveEngine>)> intercept_strikes{};
};

// A Refusal if the job passes a limit.
void check_limits(const TableJob& job);

// Without a sink, cells are only counted.
TableResult fill_table(const TableJob& job, const TableOptions& options,
                       const BlockSink& sink = {});

// The table as a stream, which keeps copies of the job and the options.
CellStream whole_table(const TableJob& job, const TableOptions& options);

// On back ends that are already chosen.
TableResult fill_table_on(const BackendChoice& choice, const TableJob& job,
                          const TableOptions& options, const BlockSink& sink = {});

// Runs each table kernel on small boxes, and has the reference check every cell.
void self_test_tables(Backend backend);

// The same for the current device, once in a process. Each game of two heaps has a kernel of its
// own kind, so that of `geometry` is run too.
void self_test_device_tables(const Geometry& geometry);

}  // namespace nimbit
