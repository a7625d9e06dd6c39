// The ray method's inner loops: the Grundy values of a slab, which is a range of a band's columns,
// and for outcomes, the shifts of whole rows.
#pragma once

#include <array>

#include "kernels/table/ray_lines.hpp"

namespace nimbit::cpu {

inline constexpr u64 kGroupWords = 8;

inline constexpr u64 kMostSlabRows = 256;

struct RaySlab {
  // Values of an earlier row, or of this one. Column y reads row[y - columns], from `first` on.
  struct Source {
    const u32* row;
    u64 columns;
    u64 first;
  };

  // One ray's state in each row, as arrays so that loops vectorise. A set is an offset in `sets`.
  struct Lines {
    std::array<u64, kMostSlabRows> set;    // the set of the row's next cell
    std::array<u64, kMostSlabRows> begin;  // the first of the sets that the row cycles through
    std::array<u64, kMostSlabRows> continues_from;
    std::array<Source, kMostSlabRows> fed;
  };

  struct Row {
    u32* values;
    u64 first_cell;
    u64 first_playable;
    std::span<const Source> moves;
  };

  const RayLines& layout;
  std::span<const Row> rows;
  std::span<Lines> lines;  // for each ray
  u64* sets;
  u64* marks;  // for each value, 1 plus the last cell from which a listed move reached it
  bool plain;  // no move is listed, and no ray has an offset
  u64 first_column;
  u64 end_column;
};

void fill_slab(const RaySlab& slab);

// These clear or set in `row` the bits of `mask` shifted up by `shift`. Both also read mask[-1].
void clear_shifted(std::span<u64> row, const u64* mask, u64 shift);
void set_shifted(std::span<u64> row, const u64* mask, u64 shift);

}  // namespace nimbit::cpu
