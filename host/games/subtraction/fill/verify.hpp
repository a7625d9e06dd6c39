// Compares a table's cells and totals with the reference. Every check throws Mismatch.
#pragma once

#include <functional>
#include <string_view>

#include "host/reference/table.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit {

reference::SubtractionGame reference_game(const TableJob& job);

// The reference's table, set so that next() gives the geometry's first_cell.
reference::Table reference_table(const reference::SubtractionGame& game, const Geometry& geometry);

// Has the reference count the block's cells from `first` on, of which `found` are the totals.
void recount(const reference::SubtractionGame& game, const CellBlock& block, u64 first,
             TableTotals found);

TableTotals totals_from(const reference::Tally& tally);

[[noreturn]] void report_cell(const reference::SubtractionGame& game, u64 cell,
                              std::string_view finder, u32 found, std::string_view authority,
                              u32 expected);

void compare_totals(std::string_view place, TableTotals found, TableTotals expected);

// Checks every cell in order, for as long as its time lasts. A check without a time limit may
// resume a table: it begins at the geometry's first cell.
class StartCheck {
 public:
  StartCheck(const reference::SubtractionGame& game, const Geometry& geometry, double seconds);

  void check(const CellBlock& block);  // blocks come in order

  [[nodiscard]] u64 verified() const { return verified_; }

 private:
  const reference::SubtractionGame& game_;
  double seconds_;
  std::function<u32()> next_;  // the reference's next cell
  u64 verified_ = 0;
};

// Compares the cells that both blocks hold.
void compare_blocks(const reference::SubtractionGame& game, const CellBlock& block,
                    std::string_view name, const CellBlock& other, std::string_view other_name);

}  // namespace nimbit
