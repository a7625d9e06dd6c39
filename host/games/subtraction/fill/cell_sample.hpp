// Verifies a sample of a table that is never whole in memory. The cells are chosen beforehand, and
// their values and their options' values are collected as the table streams past. The reference
// then checks that each chosen cell's value follows from its options' values.
#pragma once

#include <functional>
#include <random>

#include "host/reference/table.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit {

class CellSample {
 public:
  struct Entry {
    u64 cell;
    u64 due;  // the level of the chosen cell that needs it
    u32* value;
  };

  // Each probe is a short run of cells: in a corner, on a side, across an edge between two pieces
  // of work, or anywhere. `edge` turns a random number into the first cell of some piece.
  CellSample(const reference::SubtractionGame& game, const Geometry& geometry, u64 probes,
             const std::function<u64(u64)>& edge, u64 seed);

  // The entries whose cells are in this range. Threads may fill in different ranges at once.
  [[nodiscard]] std::span<const Entry> wanted(u64 first_cell, u64 end_cell) const;

  void collect(const CellBlock& block) const;

  // Checks the chosen cells before `end_cell`, and returns how many were new. Throws Mismatch.
  u64 check_up_to(u64 end_cell);

 private:
  struct Chosen {
    u64 cell;
    std::size_t first_value;  // where values_ has its value, followed by its options' values
    std::size_t options;
  };

  const reference::SubtractionGame& game_;
  std::vector<Chosen> chosen_;
  std::vector<u32> values_;
  std::vector<Entry> entries_;
  std::size_t checked_ = 0;
};

}  // namespace nimbit
