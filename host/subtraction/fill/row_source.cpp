// The sources that go through a table in C order.
#include <utility>

#include "host/subtraction/fill/sieve_threads.hpp"
#include "host/subtraction/fill/source.hpp"
#include "host/subtraction/fill/verify.hpp"
#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/cpu/ray_outcomes.hpp"
#include "kernels/table/cpu/row_fill.hpp"

namespace nimbit {
namespace {

// A block is whole rows, or whole bytes of one row.
class OrderedSource : public TableSource {
 public:
  OrderedSource(const SourceSetup& setup, u64 block_cells)
      : setup_(setup), block_cells_(round_up(block_cells, 8)), cell_(setup.geometry.first_cell) {}

  [[nodiscard]] u64 edge(u64 random) const override {
    return std::min(block_end(random % setup_.geometry.cells() / step() * step()),
                    setup_.geometry.cells() - 1);
  }

  [[nodiscard]] unsigned threads() const override { return 1; }

  std::optional<TablePiece> next(const CellSample* /*sample*/) override {
    const Geometry& geometry = setup_.geometry;
    if (cell_ == geometry.end_cell) return std::nullopt;
    const u64 first = std::exchange(cell_, std::min(block_end(cell_), geometry.end_cell));
    TablePiece piece = fill(first, cell_);
    if (cell_ < geometry.cells() && (cell_ == geometry.end_cell || setup_.checkpoint_is_due())) {
      piece.recent = recent(cell_);
    }
    return piece;
  }

 protected:
  [[nodiscard]] const SourceSetup& setup() const { return setup_; }

  // Makes a piece of the block and its totals. As a check, the reference recounts the last cells.
  [[nodiscard]] TablePiece with_totals(CellBlock block) const {
    constexpr u64 kRecounted = 300;
    const u64 end = block.end();
    const bool grundy = setup_.geometry.grundy;
    if (setup_.run.verify != Verify::kOff) {
      const u64 start = end - std::min(kRecounted, block.count());
      reference::Tally tally;
      for (u64 cell = start; cell < end; ++cell) tally.add(setup_.game, block.value(cell));
      compare_totals("cells " + std::to_string(start) + ".." + std::to_string(end - 1),
                     totals_of(block, start, end, grundy), totals_from(tally));
    }
    const TableTotals totals = totals_of(block, block.first(), end, grundy);
    return {end, totals, std::move(block)};
  }

 private:
  virtual TablePiece fill(u64 first, u64 end) = 0;
  [[nodiscard]] virtual std::optional<CellBlock> recent(u64 /*end*/) const { return std::nullopt; }

  [[nodiscard]] u64 step() const {
    const u64 columns = setup_.geometry.columns;
    return columns <= block_cells_ ? block_cells_ / columns * columns : block_cells_;
  }

  [[nodiscard]] u64 block_end(u64 first) const {
    const u64 columns = setup_.geometry.columns;
    const bool whole_rows = columns <= block_cells_ && first % columns == 0;
    return std::min(first + step(),
                    whole_rows ? setup_.geometry.cells() : (first / columns + 1) * columns);
  }

  SourceSetup setup_;
  u64 block_cells_;
  u64 cell_;
};

template <class Fill>
class RowSource final : public OrderedSource {
 public:
  RowSource(const SourceSetup& setup, u64 block_cells)
      : OrderedSource(setup, block_cells), rows_(setup.geometry) {}

 private:
  TablePiece fill(u64 first, u64 end) override {
    setup().run.count_work(end - first);
    return with_totals(rows_.next(end - first));
  }

  [[nodiscard]] std::optional<CellBlock> recent(u64 /*end*/) const override {
    if constexpr (std::is_same_v<Fill, cpu::RowFill>) return rows_.recent();
    return std::nullopt;
  }

  Fill rows_;
};

// The sieve makes the whole table at the first call, and later calls only copy blocks out of it.
class SieveSource final : public OrderedSource {
 public:
  SieveSource(const SourceSetup& setup, u64 block_cells, u32 modulus, unsigned plane_threads,
              std::unique_ptr<SieveEngine> engine)
      : OrderedSource(setup, block_cells),
        modulus_(modulus),
        plane_threads_(plane_threads),
        engine_(std::move(engine)) {}

  // Returns the start of one of the sieve's tiles. The result is exact only for one heap.
  [[nodiscard]] u64 edge(u64 random) const override {
    return random % setup().geometry.cells() / (modulus_ * kTileBits) * (modulus_ * kTileBits);
  }

  [[nodiscard]] unsigned threads() const override { return setup().run.threads; }

 private:
  TablePiece fill(u64 first, u64 end) override {
    if (!table_) {
      cpu::Sieve sieve(setup().geometry, {modulus_});
      const auto at_once =
          static_cast<unsigned>(lesser<u64>(plane_threads_, sieve.most_planes_at_once()));
      const auto count_cells = [&](u64 cells) { setup().run.count_work(cells); };
      table_ = at_once > 1 ? sieve_planes_at_once(sieve, setup().geometry, at_once, count_cells)
                           : sieve.run(engine_.get(), count_cells);
      engine_.reset();
    }
    CellBlock block(first, end - first, table_->digits());
    block.copy(*table_, first, first, end - first);
    return with_totals(std::move(block));
  }

  u32 modulus_;
  unsigned plane_threads_;
  std::unique_ptr<SieveEngine> engine_;
  std::optional<CellBlock> table_;
};

class ReferenceSource final : public OrderedSource {
 public:
  ReferenceSource(const SourceSetup& setup, u64 block_cells)
      : OrderedSource(setup, block_cells), table_(reference_table(setup.game, setup.geometry)) {}

 private:
  TablePiece fill(u64 first, u64 end) override {
    CellBlock block(first, end - first, setup().geometry.digits());
    reference::Tally tally;
    for (u64 cell = first; cell < end; ++cell) {
      const u32 value = table_.next();
      block.set(cell, value);
      tally.add(setup().game, value);
    }
    setup().run.count_work(end - first);
    return {end, totals_from(tally), std::move(block)};
  }

  [[nodiscard]] std::optional<CellBlock> recent(u64 end) const override {
    const u64 first = setup().geometry.first_needed(end);
    CellBlock block(first, end - first, setup().geometry.digits());
    for (u64 cell = first; cell < end; ++cell) block.set(cell, table_.recent(cell));
    return block;
  }

  reference::Table table_;
};

}  // namespace

std::unique_ptr<TableSource> row_source(const SourceSetup& setup, u64 block_cells) {
  if (setup.geometry.rays.empty())
    return std::make_unique<RowSource<cpu::RowFill>>(setup, block_cells);
  return std::make_unique<RowSource<cpu::RayOutcomes>>(setup, block_cells);
}

std::unique_ptr<TableSource> sieve_source(const SourceSetup& setup, u64 block_cells, u32 modulus,
                                          unsigned plane_threads,
                                          std::unique_ptr<SieveEngine> engine) {
  return std::make_unique<SieveSource>(setup, block_cells, modulus, plane_threads,
                                       std::move(engine));
}

std::unique_ptr<TableSource> reference_source(const SourceSetup& setup, u64 block_cells) {
  return std::make_unique<ReferenceSource>(setup, block_cells);
}

}  // namespace nimbit
