// What the writers take: an array of cells that is made as it is read. It may be a game's table, a
// part of one, or the iterates of the star operator.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "host/cells/box.hpp"
#include "host/run/journal.hpp"
#include "host/run/options.hpp"
#include "kernels/table/engine.hpp"

namespace nimbit {

struct TableResult {
  TableTotals totals;
  Report report;
};

using BlockSink = std::function<void(const CellBlock&)>;

// Takes the next cells that are 1, as ascending numbers in C order. All such cells before the cell
// `end` have then been handed over. A batch may be empty.
using OnesSink = std::function<void(std::span<const u64> cells, u64 end)>;

struct TableShape {
  std::vector<u64> sizes;
  std::vector<std::string> axes;  // their names
  bool grundy = false;
  u64 largest_value = 1;
  double least_p_positions = 0;

  // The index i on an axis is printed as the coordinate origin + i * stride, or without an origin
  // as it is.
  LongPoint origin{};
  mpz_class stride = 1;

  std::optional<u64> selected_value{};  // if a cell is 1 for this Grundy value, and not for P

  [[nodiscard]] u64 cells() const { return count_cells(sizes); }
  [[nodiscard]] u32 digits() const { return highest_bit(largest_value) + 1; }

  // The last cell up to this one at which a block of a stream may start, or the end of the table.
  [[nodiscard]] u64 block_start(u64 cell) const {
    return cell >= cells() ? cells() : cell - cell % sizes.back() % 8;
  }
};

// x, y and z, or past three dimensions x1, x2, and so on.
std::vector<std::string> axis_names(std::size_t dimensions);

struct CellStream {
  TableShape shape;

  // Blocks come in C order, and none ends inside a byte of a row packed eight cells to the byte.
  std::function<Report(const BlockSink&)> run;

  // With a journal, the stream may resume in the middle, so its reader has to save its own state.
  Journal* journal = nullptr;

  // An optional way to get the totals that is quicker than reading the cells.
  std::function<TableResult()> count{};

  // An optional way to list the cells that are 1 without visiting the others. for_each_one() uses
  // it.
  std::function<Report(const OnesSink&)> list_ones{};
};

// Hands over the cells that are 1, of any stream but one of Grundy values. As with `run`, the
// stream saves checkpoints only between two calls of the sink, and a resumed stream goes on from
// there.
Report for_each_one(const CellStream& cells, const OnesSink& sink);

// Gathers runs of cells into the blocks of a stream.
class BlockBuilder {
 public:
  BlockBuilder(const TableShape& shape, const BlockSink& sink, Journal* journal = nullptr);

  // Appends `count` cells of `source`, starting with its cell `first`.
  void append(const CellBlock& source, u64 first, u64 count);

  // Appends the cells up to `end`. The listed ones, which ascend, are 1, and the others 0.
  void append_ones(std::span<const u64> ones, u64 end);

 private:
  void open_block();

  const TableShape& shape_;
  const BlockSink& sink_;
  std::optional<CellBlock> block_;
  u64 cell_ = 0;
  SavedState kept_;
};

}  // namespace nimbit
