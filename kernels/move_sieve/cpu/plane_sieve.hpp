// Sieves one plane of a table at a time: its P-positions, or its cells of one Grundy value.
#pragma once

#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/move_sieve/cpu/strike.hpp"
#include "kernels/move_sieve/cpu/tile_picker.hpp"

namespace nimbit::cpu {

class PlaneSieve {
 public:
  struct Pace {
    std::function<void(u64)> await;        // waits until the previous plane has done n tiles
    std::function<void(u64)> publish;      // announces that this plane has done n tiles
    std::function<void(u64)> count_cells;  // reports that n more cells are done
  };

  PlaneSieve(Sieve& table, SieveEngine* engine);  // `engine` may be null

  u64 fill(u32 value, const Pace& pace);  // returns how many cells have the value

  [[nodiscard]] u64 work() const { return work_; }  // done on this thread, in tiles times offsets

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

  // The P-positions of each class, as bit indices. A list stops growing at `longest_list_`: from
  // there on the list of moves is always shorter, and strikes use that.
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
