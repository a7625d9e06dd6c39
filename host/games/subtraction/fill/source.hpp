// The interface that all ways of filling a table share: a source yields its pieces in order.
#pragma once

#include <optional>

#include "host/games/subtraction/fill/cell_sample.hpp"
#include "host/run/journal.hpp"
#include "host/run/options.hpp"
#include "kernels/move_sieve/cpu/layout.hpp"

namespace nimbit {

struct TablePiece {
  u64 end_cell = 0;
  TableTotals totals;

  // A block never ends inside a byte of a row packed eight cells to the byte.
  std::optional<CellBlock> cells;

  // Set if a checkpoint was due and is possible here, or the fill ends early. It is valid until the
  // next piece is asked for. For a game with rays it lacks the cells, which the caller has to keep.
  std::optional<Halo> halo{};
};

class TableSource {
 public:
  virtual ~TableSource() = default;

  // The first cell of some piece, other than the first piece if there is another.
  [[nodiscard]] virtual u64 edge(u64 random) const = 0;

  [[nodiscard]] virtual unsigned threads() const = 0;

  // A source that hands over no cells fills in `sample` itself, if there is one.
  virtual std::optional<TablePiece> next(const CellSample* sample) = 0;
};

struct SourceSetup {
  const reference::SubtractionGame& game;
  const Geometry& geometry;
  RunOptions run;
  bool keep_cells;
  Journal* journal = nullptr;

  [[nodiscard]] bool checkpoint_is_due() const { return journal != nullptr && journal->due(); }
};

std::unique_ptr<TableSource> band_source(const SourceSetup& setup,
                                         std::unique_ptr<Wavefront> wavefront);

// These fill in C order, in blocks of about `block_cells`, and their pieces always have cells.
std::unique_ptr<TableSource> row_source(const SourceSetup& setup, u64 block_cells);
std::unique_ptr<TableSource> reference_source(const SourceSetup& setup, u64 block_cells);

struct SieveSetup {
  cpu::SievePlan plan;
  std::unique_ptr<SieveEngine> engine;

  // Grundy values are all found before the first piece, so that work has a state of its own.
  unsigned plane_threads;
  Journal* journal;
  const char* state_name;
};

std::unique_ptr<TableSource> sieve_source(const SourceSetup& setup, u64 block_cells,
                                          SieveSetup sieve);

}  // namespace nimbit
