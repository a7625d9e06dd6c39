// Sieves one plane of a table at a time: its P-positions, or its cells of one Grundy value.
#pragma once

#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/move_sieve/cpu/strike.hpp"
#include "kernels/move_sieve/cpu/tile_picker.hpp"

namespace nimbit::cpu {

class PlaneSieve {
 public:
  struct Pace {
    std::function<void(u64)> await;        // returns once the plane before has done so many tiles
    std::function<void(u64)> publish;      // this plane has
    std::function<void(u64)> count_cells;  // so many more are done
  };

  // `engine` may be null.
  PlaneSieve(Sieve& table, SieveEngine* engine);

  // Returns how many cells have the value.
  u64 fill(u32 value, const Pace& pace);

  // In tiles times offsets.
  [[nodiscard]] u64 work() const { return work_; }

 private:
  [[nodiscard]] u64 move_bitmap(u64 residue) const {
    return (table_.plan_.reflexive ? 0 : layout_.modulus) + residue;
  }
  [[nodiscard]] const std::vector<u64>& moves_in(u64 residue) const {
    return table_.plan_.reflexive ? found_[residue] : table_.moves_[residue];
  }
  [[nodiscard]] std::span<const u64> pool() const { return {pool_.data(), pool_words_}; }

  void forget_plane();
  u64 open_unvalued(u64 first_tile, u64 end_tile);
  void strike_segment(std::size_t tier, u64 first_tile, u64 residue);
  void update_engine(u64 end_tile);
  u64 pick_tile(u64 tile, u32 value);

  Sieve& table_;
  const SieveLayout& layout_;
  SieveEngine* engine_;
  u64 pool_words_;
  ZeroedArray<u64> pool_;  // the bitmaps of this plane's P-positions, then those of the moves
  ZeroedArray<u64> open_;
  Renumbering to_cell_;

  // For each class, as bits of its bitmap. A list stops growing at `longest_list_`, from where the
  // moves are always the shorter list.
  std::vector<std::vector<u64>> found_;
  u64 longest_list_ = 0;

  u64 first_tile_;        // no P-position of this plane lies before it
  u64 updated_tile_ = 0;  // the sieve engine knows the P-positions before it
  u64 work_ = 0;
  TileSieveEngine own_engine_;
  TilePicker picker_;
  std::vector<StrikeSource> sources_;
  std::vector<u64> cells_;
};

}  // namespace nimbit::cpu
