// Fills any range of a MARK-t table. A run is the t^k heaps that share their leading digits. Its
// values depend only on the automaton's state after those digits, and there are few states, so each
// state's run is computed once and then copied.
#pragma once

#include <map>

#include "host/base/outcome.hpp"
#include "host/heaps/mark.hpp"
#include "kernels/table/cell_block.hpp"

namespace nimbit {

class MarkFill {
 public:
  // A run has at most `longest_run` cells, but at least t. Each thread needs its own MarkFill.
  MarkFill(MarkAutomaton automaton, bool grundy, u32 digits, u64 longest_run);

  CellBlock fill(u64 first, u64 count);

 private:
  // Sets the cells [first, end) of `block`, which lie in the run [start, start + length).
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
