// Tables of games with many moves. A position is P unless it is the sum of a P-position and a move,
// so each segment has those sums struck out before its own P-positions are picked. The cells of
// Grundy value g are the P-positions among those that have no smaller value.
#pragma once

#include <functional>

#include "kernels/common/cell_block.hpp"
#include "kernels/cpu/sieve_layout.hpp"
#include "kernels/cpu/strike.hpp"

namespace nimbit::cpu {

struct SievePlan {
  u64 modulus = 1;

  // The P-positions serve as the moves, and the game's own only say which positions are terminal.
  // This gives the limit of the misere star operator.
  bool reflexive = false;
};

class Sieve {
 public:
  // An upper estimate.
  static double bytes(const Geometry& geometry, bool reflexive = false);

  // Tries the start of the table with several, and gives the one that needs the least work.
  static u32 best_modulus(const Geometry& geometry);

  // The geometry has move_cells. `striker` may be null.
  Sieve(const Geometry& geometry, SievePlan plan, Striker* striker);

  // The whole table. `count_cells` is told from time to time how many more cells are done.
  CellBlock run(const std::function<void(u64)>& count_cells);

 private:
  [[nodiscard]] u64 move_bitmap(u64 residue) const {
    return (plan_.reflexive ? 0 : layout_.modulus) + residue;
  }
  [[nodiscard]] const std::vector<u64>& moves_in(u64 residue) const {
    return plan_.reflexive ? found_[residue] : moves_[residue];
  }
  [[nodiscard]] std::span<const u64> pool() const { return {pool_.data(), pool_words_}; }

  void open_cells(u64* bitmaps, bool playable_only) const;
  void sieve_plane(const std::function<void(u64)>& count_cells);
  void strike_segment(std::size_t level, u64 first_tile, u64 residue);
  void update_striker(u64 end_tile);
  void pick_tile(u64 tile);
  void take(u64 residue, u64 tile, u64 bit);

  const Geometry& geometry_;
  SievePlan plan_;
  SieveLayout layout_;
  Striker* striker_;
  u64 pool_words_;
  ZeroedArray<u64> pool_;  // the bitmaps of this plane's P-positions, then those of the moves
  ZeroedArray<u64> open_;
  ZeroedArray<u64> unvalued_;
  CellBlock cells_;
  Renumbering to_cell_;

  // For each class, as bits of its bitmap. A list of P-positions stops growing at `longest_list_`,
  // from where the moves are always the shorter list.
  std::vector<std::vector<u64>> moves_;
  std::vector<std::vector<u64>> found_;
  u64 longest_list_ = 0;
  std::vector<u64> near_reach_;  // past the longest move that stays inside a tile

  u32 value_ = 0;
  u64 taken_ = 0;
  u64 counted_ = 0;
  u64 first_tile_ = 0;    // those before it have all their values
  u64 updated_tile_ = 0;  // the striker knows the P-positions before it
  u64 work_ = 0;
  TileStriker own_striker_;
  std::vector<StrikeSource> sources_;
};

}  // namespace nimbit::cpu
