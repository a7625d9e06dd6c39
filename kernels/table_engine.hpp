// What a back end has to offer for tables: bands of consecutive rows, each filled level by level.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>

#include "kernels/common/cell_block.hpp"
#include "kernels/common/geometry.hpp"

namespace nimbit {

// How a back end cuts up its work. No value depends on it; tests and cross-checks vary it.
// Zero leaves a choice to the back end, which may round the others.
struct TableTiling {
  u64 band_rows = 0;
  u32 slab_levels = 0;        // levels between two hand-overs, or in one launch
  u32 tile_threads = 0;       // of a block on the device
  u32 modulus = 0;            // of the sieve's classes
  u64 least_shared_work = 0;  // of a strike that goes to other threads or to the device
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

// A job needs more memory than there is. The message gives the estimate.
class TooBig : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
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

  // Cells of this band, from the last Geometry::depth levels filled.
  virtual void read(std::span<const LevelCell> cells, u32* values) = 0;

  // Of the levels filled since the last call.
  virtual TableTotals take_totals() = 0;

  // After the last level, if the cells were to be kept.
  virtual CellBlock take_cells() = 0;
};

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

}  // namespace nimbit
