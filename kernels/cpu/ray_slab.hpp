// The ray method's inner loop: the Grundy values of a slab of a band.
#pragma once

#include "kernels/common/ray_lines.hpp"

namespace nimbit::cpu {

inline constexpr u64 kGroupWords = 4;

inline constexpr u64 kMostSlabRows = 256;

struct RaySlab {
  // Values of an earlier row, or of this one. Column y reads row[y - columns], from `first` on.
  struct Source {
    const u32* row;
    u64 columns;
    u64 first;
  };

  // One ray in one row.
  struct Line {
    u64* set;    // of the row's next cell
    u64* begin;  // of the sets that the row cycles through
    u64* end;
    u64 continues_from;
    Source fed;
  };

  struct Row {
    u32* values;
    u64 first_playable;
    std::span<const Source> moves;
  };

  const RayLines& layout;
  std::span<const Row> rows;
  std::span<Line> lines;  // for each row, each ray
  bool has_listed_moves;
  u64 first_column;
  u64 end_column;
};

void fill_slab(const RaySlab& slab);

// ORs the binary digits of `count` values into the block, from `cell` on. It reads up to 63
// values more.
void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell);

}  // namespace nimbit::cpu
