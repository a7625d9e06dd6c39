// The sequential part of the sieve. The first open position of a tile is a P-position: take it,
// strike out the positions in the same tile that have a move to it, and repeat.
#pragma once

#include <vector>

#include "kernels/base/zeroed_array.hpp"
#include "kernels/move_sieve/engine.hpp"

namespace nimbit::cpu {

struct TilePlace {
  u32 bit;
  u32 residue;
};

class TilePicker {
 public:
  static constexpr u64 kPitch = kTileWords + 1;
  static constexpr u64 kRowBytes = 8 * kPitch;

  explicit TilePicker(u64 modulus);

  void add_move(TilePlace move);  // the move must be shorter than a tile

  // `open` is the tile of class 0, and that of each next class lies `pitch` words on. With
  // `as_moves`, each P-position becomes a move at once. The result lasts until the next call.
  std::span<const TilePlace> pick(const u64* open, u64 pitch, bool as_moves);

  // What the SIMD loop works on.
  struct Work {
    u64 modulus;
    ZeroedArray<u64> open;
    ZeroedArray<u8> moves;     // [class][shift within a byte][a row of zeros, then a row of moves]
    std::vector<u32> classes;  // the classes that have a move
    std::vector<TilePlace> found;
  };

 private:
  Work work_;
};

}  // namespace nimbit::cpu
