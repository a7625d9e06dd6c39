// The table of MARK-t, an octal game or Grundy's game, as a stream of cells.
#pragma once

#include "host/cells/stream.hpp"
#include "host/games/heaps/rules.hpp"

namespace nimbit {

struct HeapJob {
  HeapRules rules;
  u64 size = 0;
  Play play{};  // misere only if no move splits a heap
  Journal* journal = nullptr;

  // Lets tests plant a fault between the filling of a block and the checks.
  std::function<void(CellBlock&)> intercept{};
};

// Throws a Refusal if the job exceeds a limit. The stream keeps copies of both arguments.
CellStream heap_table(const HeapJob& job, const RunOptions& options);

}  // namespace nimbit
