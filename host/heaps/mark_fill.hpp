// Fills any range of a MARK-t table. The t^k heaps that share their leading digits depend only on
// the automaton's state after those, so each state's run of cells is made once and then copied.
#pragma once

#include <map>

#include "host/base/outcome.hpp"
#include "host/heaps/mark.hpp"
#include "kernels/table/cell_block.hpp"

namespace nimbit {

// One for each thread.
class MarkFill {
 public:
  // A run has at most `longest_run` cells.
  MarkFill(MarkAutomaton automaton, bool grundy, u32 digits, u64 longest_run);

  CellBlock fill(u64 first, u64 count);

 private:
  // The cells of `block` from `first` to `end` belong to a run of `length` that begins at `start`.
  void expand(MarkAutomaton::State state, u64 start, u64 length, u64 first, u64 end,
              CellBlock& block) const;
  const CellBlock& run_after(MarkAutomaton::State state);

  MarkAutomaton automaton_;
  bool grundy_;
  u32 digits_;
  u64 run_length_;
  std::map<std::tuple<u64, bool, bool, u8>, CellBlock> runs_;
};

}  // namespace nimbit
