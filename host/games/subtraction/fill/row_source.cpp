// The sources that go through a table in C order.
#include <utility>

#include "host/games/subtraction/fill/sieve_threads.hpp"
#include "host/games/subtraction/fill/source.hpp"
#include "host/games/subtraction/fill/verify.hpp"
#include "kernels/move_sieve/cpu/outcome_sieve.hpp"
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
      piece.halo = halo(cell_);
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
      recount(setup_.game, block, start, totals_of(block, start, end, grundy));
    }
    const TableTotals totals = totals_of(block, block.first(), end, grundy);
    return {end, totals, std::move(block)};
  }

 private:
  virtual TablePiece fill(u64 first, u64 end) = 0;
  [[nodiscard]] virtual std::optional<Halo> halo(u64 end) const = 0;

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

  [[nodiscard]] std::optional<Halo> halo(u64 end) const override {
    const Geometry& geometry = setup().geometry;
    if (geometry.rays.empty() || end % geometry.columns == 0) return rows_.halo();
    return geometry.rows == 1 ? std::optional(Halo{}) : std::nullopt;
  }

  Fill rows_;
};

class SieveSource : public OrderedSource {
 public:
  SieveSource(const SourceSetup& setup, u64 block_cells, SieveSetup sieve)
      : OrderedSource(setup, block_cells), sieve_(std::move(sieve)) {}

  // Returns the start of one of the sieve's tiles. The result is exact only for one heap.
  [[nodiscard]] u64 edge(u64 random) const override {
    const u64 tile = sieve_.plan.modulus * kTileBits;
    return random % setup().geometry.cells() / tile * tile;
  }

  [[nodiscard]] unsigned threads() const override { return setup().run.threads; }

 protected:
  SieveSetup sieve_;
};

class OutcomeSieveSource final : public SieveSource {
 public:
  using SieveSource::SieveSource;

 private:
  TablePiece fill(u64 first, u64 end) override {
    setup().run.count_work(end - first);
    return with_totals(outcomes_.next(end - first));
  }

  [[nodiscard]] std::optional<Halo> halo(u64 /*end*/) const override { return outcomes_.halo(); }

  cpu::OutcomeSieve outcomes_{setup().geometry, sieve_.plan, sieve_.engine.get()};
};

// The first call makes the whole table, and later calls only copy blocks out of it.
class GrundySieveSource final : public SieveSource {
 public:
  using SieveSource::SieveSource;

 private:
  TablePiece fill(u64 first, u64 end) override {
    if (first == 0) sieve_planes(values_, sieve_, setup().run);
    return with_totals(values_.cells(first, end));
  }

  [[nodiscard]] std::optional<Halo> halo(u64 /*end*/) const override { return Halo{}; }

  void list(Archive& archive) {
    u32 values = values_.values();
    archive(values);
    Archive::require(values <= setup().geometry.planes());
    for (const std::span<u64> digit : values_.digits_for(values)) archive.words(digit);
    if (archive.restoring()) values_.assume(values);
  }

  cpu::GrundySieve values_{setup().geometry, sieve_.plan};
  SavedState kept_{sieve_.journal, sieve_.state_name, [this](Archive& archive) { list(archive); }};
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

  [[nodiscard]] std::optional<Halo> halo(u64 end) const override {
    const Geometry& geometry = setup().geometry;
    if (!geometry.rays.empty()) return Halo{};
    const auto read = [this](u32 digit, u64 from, u64 to, u64* bits) {
      for (u64 i = 0; i < to - from; ++i)
        bits[i / 64] |= u64{table_.recent(from + i) >> digit & 1} << i % 64;
    };
    return Halo{{geometry.first_needed(end), end, geometry.digits(), read}};
  }

  reference::Table table_;
};

}  // namespace

std::unique_ptr<TableSource> row_source(const SourceSetup& setup, u64 block_cells) {
  if (setup.geometry.rays.empty())
    return std::make_unique<RowSource<cpu::RowFill>>(setup, block_cells);
  return std::make_unique<RowSource<cpu::RayOutcomes>>(setup, block_cells);
}

std::unique_ptr<TableSource> sieve_source(const SourceSetup& setup, u64 block_cells,
                                          SieveSetup sieve) {
  if (setup.geometry.grundy)
    return std::make_unique<GrundySieveSource>(setup, block_cells, std::move(sieve));
  return std::make_unique<OutcomeSieveSource>(setup, block_cells, std::move(sieve));
}

std::unique_ptr<TableSource> reference_source(const SourceSetup& setup, u64 block_cells) {
  return std::make_unique<ReferenceSource>(setup, block_cells);
}

}  // namespace nimbit
