// The sources that go through a table in C order.
#include <utility>

#include "host/games/table_source.hpp"
#include "host/verify/table_check.hpp"
#include "kernels/cpu/row_fill.hpp"

namespace nimbit {
namespace {

// A block is whole rows, or whole bytes of one row.
class OrderedSource : public TableSource {
 public:
  OrderedSource(const SourceSetup& setup, u64 block_cells)
      : setup_(setup), block_cells_(round_up(block_cells, 8)) {}

  [[nodiscard]] u64 edge(u64 random) const override {
    return std::min(block_end(random % setup_.geometry.cells() / step() * step()),
                    setup_.geometry.cells() - 1);
  }

  [[nodiscard]] unsigned threads() const override { return 1; }

  std::optional<TablePiece> next(const CellSample* /*sample*/) override {
    if (cell_ == setup_.geometry.cells()) return std::nullopt;
    const u64 first = std::exchange(cell_, block_end(cell_));
    TablePiece piece = fill(first, cell_);
    setup_.run.count_work(cell_ - first);
    return piece;
  }

 protected:
  [[nodiscard]] const SourceSetup& setup() const { return setup_; }

 private:
  virtual TablePiece fill(u64 first, u64 end) = 0;

  [[nodiscard]] u64 step() const {
    const u64 columns = setup_.geometry.columns;
    return columns <= block_cells_ ? block_cells_ / columns * columns : block_cells_;
  }

  [[nodiscard]] u64 block_end(u64 first) const {
    const u64 columns = setup_.geometry.columns;
    return std::min(first + step(), columns <= block_cells_ ? setup_.geometry.cells()
                                                            : (first / columns + 1) * columns);
  }

  SourceSetup setup_;
  u64 block_cells_;
  u64 cell_ = 0;
};

class RowSource final : public OrderedSource {
 public:
  RowSource(const SourceSetup& setup, u64 block_cells)
      : OrderedSource(setup, block_cells), rows_(setup.geometry) {}

 private:
  TablePiece fill(u64 first, u64 end) override {
    constexpr u64 kRecounted = 300;
    CellBlock block = rows_.next(end - first);
    const bool grundy = setup().geometry.grundy;
    if (setup().run.verify != Verify::kOff) {
      const u64 start = end - std::min(kRecounted, end - first);
      reference::Tally tally;
      for (u64 cell = start; cell < end; ++cell) tally.add(setup().game, block.value(cell));
      compare_totals("cells " + std::to_string(start) + ".." + std::to_string(end - 1),
                     cpu::totals_of(block, start, end, grundy), totals_from(tally));
    }
    const TableTotals totals = cpu::totals_of(block, first, end, grundy);
    return {end, totals, std::move(block)};
  }

  cpu::RowFill rows_;
};

class ReferenceSource final : public OrderedSource {
 public:
  ReferenceSource(const SourceSetup& setup, u64 block_cells)
      : OrderedSource(setup, block_cells), table_(setup.game) {}

 private:
  TablePiece fill(u64 first, u64 end) override {
    CellBlock block(first, end - first, setup().geometry.digits());
    reference::Tally tally;
    for (u64 cell = first; cell < end; ++cell) {
      const u32 value = table_.next();
      block.set(cell, value);
      tally.add(setup().game, value);
    }
    return {end, totals_from(tally), std::move(block)};
  }

  reference::Table table_;
};

}  // namespace

std::unique_ptr<TableSource> row_source(const SourceSetup& setup, u64 block_cells) {
  return std::make_unique<RowSource>(setup, block_cells);
}

std::unique_ptr<TableSource> reference_source(const SourceSetup& setup, u64 block_cells) {
  return std::make_unique<ReferenceSource>(setup, block_cells);
}

}  // namespace nimbit
