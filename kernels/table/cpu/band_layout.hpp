// The CPU's layout of a band, and the SIMD loop that fills it.
//
// A band is cut into *eighths* of `width` rows. One level of one bit plane is `width` bytes, and
// eighth b is bit b of each. So a move is an address offset, and needs no bit shifts. The bytes are
// preceded by a halo: a copy of the last rows of the previous eighth, or for eighth 0, of the
// previous band.
#pragma once

#include <atomic>
#include <cstddef>
#include <span>

#include "kernels/table/engine.hpp"

namespace nimbit::cpu {

// Widths are multiples of the widest vector, so the layout is the same on every processor.
inline constexpr std::size_t kWidthGrain = 64;
inline constexpr std::size_t kShortHalo = 16;

struct BandMove {
  std::size_t rows;
  std::size_t levels;
  const u8* serves;  // a mask of the rows that have this move; null if none is needed
};

struct BandLayout {
  std::size_t width;
  std::size_t halo;  // kShortHalo, or a multiple of kWidthGrain
  std::size_t depth;
  u32 planes;
  bool grundy;
  std::span<const BandMove> moves;
  const u8** sources;  // room for a pointer for each move

  u8* ring;            // [plane][level modulo depth][halo, then width]
  const u8* alive;     // the rows that have a cell in this level
  const u8* playable;  // the live rows whose cell may have value 0
  u8* open;            // scratch: the cells that have no value yet

  // The halo passed between bands: [plane][level / 8 modulo carry_groups][halo], with a bit for
  // each level. Each band reads its halo here, and overwrites it with its own last rows.
  u8* carry;
  std::size_t carry_groups;
  LevelRange carried;  // the levels that the band before put in

  // The number of planes in use. Later planes are still all zeros in every band, and are skipped.
  std::atomic<u32>* used_planes;

  [[nodiscard]] std::size_t pitch() const { return round_up(halo, kWidthGrain) + width; }
  [[nodiscard]] u8* level_bytes(u32 plane, std::size_t slot) const {
    return ring + (plane * depth + slot + 1) * pitch() - width;
  }
};

class RowSchedule;
class Unskewer;

// Fills the band's next levels, and adds to the totals. `unskewer` may be null.
void fill_levels(const BandLayout& layout, LevelRange levels, RowSchedule& schedule,
                 Unskewer* unskewer, TableTotals& totals);

}  // namespace nimbit::cpu
