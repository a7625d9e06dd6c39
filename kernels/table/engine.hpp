// The interface that back ends implement for tables. The cells of a level are independent, so they
// are filled in parallel, as a wavefront. To bound memory, a table is cut into bands of consecutive
// rows. A band keeps only recent levels, and hands its last rows (the halo) to the next.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "kernels/base/error.hpp"
#include "kernels/device/nvrtc.hpp"
#include "kernels/table/geometry.hpp"
#include "kernels/table/halo.hpp"

namespace nimbit {

// How a back end cuts up its work. No value depends on it; tests and cross-checks vary it.
// Zero leaves a choice to the back end, which may round the others.
struct TableTiling {
  u64 band_rows = 0;
  u32 slab_levels = 0;        // levels in one call of advance(), or in one launch
  u32 tile_threads = 0;       // the size of a tile on the device, in units of 128 rows
  u32 modulus = 0;            // the number of residue classes in the move sieve
  u64 least_shared_work = 0;  // the smallest strike that goes to other threads or the device
  bool compiled = false;      // the device uses the kernel compiled for the game, which suits it
};

struct TableTotals {
  u64 p_positions = 0;
  u64 sum = 0;  // of the Grundy values, and 0 for outcomes
  u64 max = 0;

  TableTotals& operator+=(const TableTotals& other) {
    p_positions += other.p_positions;
    sum += other.sum;
    max = greater(max, other.max);
    return *this;
  }

  bool operator==(const TableTotals&) const = default;
};

struct Band {
  u64 first_row = 0;
  u64 end_row = 0;
  LevelRange levels;  // it may begin before the band's own cells do, and end after
};

struct LevelCell {
  u64 row;
  u64 level;
};

// A band may fill a level only once the band before it has passed the next multiple of this.
inline constexpr u64 kLevelGrain = 8;

// The most cells that one call of read() takes.
inline constexpr std::size_t kMostCellsRead = 1 << 16;

class BandFill {
 public:
  virtual ~BandFill() = default;

  // Fills the levels before `end_level`.
  virtual void advance(u64 end_level) = 0;

  // Only for timing a device: jumps to any level, after which the cells are meaningless.
  virtual void skip_to(u64 /*level*/) {}

  // Reads cells of this band, which must lie in the last Geometry::depth levels filled.
  virtual void read(std::span<const LevelCell> cells, u32* values) = 0;

  // The totals of the levels filled since the last call.
  virtual TableTotals take_totals() = 0;

  // The band's cells. Call it after the last level, and only if the cells were to be kept.
  virtual CellBlock take_cells() = 0;

  // What later bands need, for a checkpoint. Call it after the last level of any band but the last.
  // The next band must not begin while the result is in use. With rays, it has only the lines.
  virtual Halo halo() = 0;

  // A table of one row is a single band, and so has to be saved in the middle. These are its cells
  // as far as they are filled, or null if this fill cannot go on from such cells.
  virtual CellBlock* cells_so_far() { return nullptr; }

  // In place of the first advance(): takes the levels before `end_level` from cells_so_far().
  virtual void assume(u64 /*end_level*/) {}
};

// A block of zeros for the cells before `end_cell` that later ones need.
inline CellBlock halo_block(const Geometry& geometry, u64 end_cell) {
  const u64 first = geometry.first_needed(end_cell);
  return {first, end_cell - first, geometry.digits()};
}

// For a resumed table: calls visit(plane, row, level) for the cells of Geometry::before.
template <class Visit>
void scatter_halo(const Geometry& geometry, Visit visit) {
  geometry.before->cells.for_each_block([&](const CellBlock& block) {
    for (u64 cell = block.first(); cell < block.end();) {
      const u64 row = cell / geometry.columns;
      u64 level = geometry.level_of_row(row) + cell % geometry.columns;
      for (; cell < lesser(block.end(), (row + 1) * geometry.columns); ++cell, ++level) {
        const u32 value = block.value(cell);
        if (geometry.grundy || value == 1) visit(geometry.grundy ? value : 0, row, level);
      }
    }
  });
}

// What the bands of one table share, including the rows that each hands to the next.
class Wavefront {
 public:
  virtual ~Wavefront() = default;

  [[nodiscard]] virtual u64 band_count() const = 0;
  [[nodiscard]] virtual Band band(u64 index) const = 0;
  [[nodiscard]] virtual u64 slab_levels() const = 0;

  // How many bands may be open at once. They must be consecutive.
  [[nodiscard]] virtual unsigned most_open() const = 0;

  [[nodiscard]] virtual std::unique_ptr<BandFill> open(u64 index) = 0;
};

namespace cuda {

// How many levels one launch of the general kernels fills. It makes no CUDA call.
u64 levels_in_a_launch(const Geometry& geometry);

// The most rows in a tile of the kernel compiled for this game, or 0 if the game does not suit it.
u64 game_tile_rows(const Geometry& geometry);

// About how long it takes to compile that kernel, for a game that suits it.
double game_compile_seconds(const Geometry& geometry);

// Compiles that kernel for the current device, and loads it on trial. It launches nothing, so the
// device is still sound if this throws KernelError.
void prepare_game_kernel(const Geometry& geometry, const Cancelled& cancelled = {});

// For two dimensions or more. Both throw kTooBig if no band fits the device.
std::unique_ptr<Wavefront> make_wavefront(const Geometry& geometry, TableTiling tiling,
                                          bool keep_cells);
std::unique_ptr<Wavefront> make_ray_wavefront(const Geometry& geometry, TableTiling tiling);

}  // namespace cuda
}  // namespace nimbit
