// Fills the table of a subtraction game. A cell depends only on the earlier cells that a move
// reaches, so the table is made as a stream of pieces in C order, and most methods never hold all
// of it. A TableSource computes the pieces (method.hpp chooses which), and each is verified before
// it is handed on. A checkpoint holds only the totals and the cells that later ones still need.
#pragma once

#include <functional>

#include "host/cells/stream.hpp"
#include "host/run/backend.hpp"
#include "host/run/journal.hpp"
#include "kernels/move_sieve/engine.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit {

enum class CpuFill : u8 { kBest, kWavefront, kRows };

// Which kind of kernel fills a table of listed moves on a device.
struct DeviceKernel {
  bool compiled = false;  // see TableTiling
  std::string remark{};   // says which kernel it is, and why
};

struct TableOptions {
  RunOptions run;
  TableTiling tiling{};
  CpuFill method = CpuFill::kBest;  // of the CPU
  Journal* journal = nullptr;       // only for a job of listed moves

  // These let tests plant a fault between a back end and the checks.
  std::function<std::unique_ptr<Wavefront>(std::unique_ptr<Wavefront>)> intercept{};
  std::function<std::unique_ptr<SieveEngine>(std::unique_ptr<SieveEngine>)> intercept_strikes{};

  DeviceKernel kernel{};  // fill_table() chooses it

  Halo start{};  // for listed moves: if it has cells, the fill begins after them
};

// The names of a fill's state in a checkpoint. The second is for a job that is recast.
inline constexpr const char* kFillState = "table";
inline constexpr const char* kRecastFillState = "recast-table";

void check_limits(const TableJob& job);

// Without a sink, cells are only counted.
TableResult fill_table(const TableJob& job, const TableOptions& options,
                       const BlockSink& sink = {});

// The table as a stream, which keeps copies of the job and the options.
CellStream whole_table(const TableJob& job, const TableOptions& options);

// As fill_table, on back ends that are already chosen.
TableResult fill_table_on(const BackendChoice& choice, const TableJob& job,
                          const TableOptions& options, const BlockSink& sink = {});

// Runs each table kernel on small boxes, and has the reference check every cell.
void self_test_tables(Backend backend);

// Runs that test on the current device, once in a process. For two heaps the general kernel depends
// on the moves, so it is also tested with the moves of `geometry`.
void self_test_device_tables(const Geometry& geometry);

// For listed moves, on the current device. The kernel compiled for the game is chosen if the table
// suits it, if compiling should take less than half of `seconds_without`, which is the table's time
// without that kernel, and if it compiles and loads. It is then tested, and a failure there is
// thrown: a device that has faulted or been wrong is not to be trusted with any kernel.
DeviceKernel choose_device_kernel(const Geometry& geometry, double seconds_without,
                                  const std::stop_token& stop);

}  // namespace nimbit
