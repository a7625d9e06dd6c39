// The ray method's inner loop: the Grundy values of a run of cells in one row.
#pragma once

#include "kernels/common/ray_lines.hpp"

namespace nimbit::cpu {

inline constexpr u64 kGroupWords = 4;

struct RayRun {
  // Values of an earlier row, or of this one. Column y reads row[y - columns], from `first` on.
  struct Source {
    const u32* row;
    u64 columns;
    u64 first;
  };

  struct Line {
    u64* set;    // of the run's first cell
    u64* begin;  // of the sets that the row cycles through
    u64* end;
    u64 continues_from;
    Source fed;
  };

  const RayLines& layout;
  std::span<const Line> lines;
  std::span<const Source> moves;
  u32* row;
  u64 first;
  u64 end;
  u64 first_playable;
};

void fill_run(const RayRun& run);

// ORs the binary digits of `count` values into the block, from `cell` on. It reads values up to
// the next multiple of 64.
void pack_values(const u32* values, u64 count, CellBlock& block, u64 cell);

}  // namespace nimbit::cpu
