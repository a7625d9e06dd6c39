// Sieves one plane of a table at a time: its P-positions, or its cells of one Grundy value. For
// brevity, both are called P-positions here. The caller takes the plane's tiles in order. Before
// the first tile of each longest segment (a run of tiles that are sieved together; see layout.hpp),
// the caller says which cells of that segment are open, that is, undecided.
#pragma once

#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/move_sieve/cpu/tile_picker.hpp"

namespace nimbit::cpu {

class PlaneSieve {
 public:
  PlaneSieve(const Sieve& table, SieveEngine* engine);  // `engine` may be null

  // Forgets the plane before. The new one has no P-position before `first_tile`.
  void begin_plane(u64 first_tile);

  // Takes a P-position on trust. They come in order, and lie before the first tile to be sieved.
  void assume(u64 place);

  // Returns bitmaps of zeros for the tiles from `first_tile` to the end of their segment, in which
  // the caller sets the open cells. They are SieveLayout::segment_words() apart.
  u64* open_segment(u64 first_tile);
  [[nodiscard]] u64 segment_end(u64 tile) const;

  // Returns the tile's P-positions. They last until the next call.
  std::span<const TilePlace> sieve_tile(u64 tile);

  // The bitmap of the P-positions found so far in one class.
  [[nodiscard]] const u64* found(u64 residue) const {
    return &pool_[layout_.bitmap_start(residue)];
  }

  [[nodiscard]] u64 work() const { return work_; }  // done on this thread, in tiles times offsets

 private:
  [[nodiscard]] u64 move_bitmap(u64 residue) const {
    return (table_.plan.reflexive ? 0 : layout_.modulus) + residue;
  }
  [[nodiscard]] const std::vector<u64>& moves_in(u64 residue) const {
    return table_.plan.reflexive ? found_[residue] : table_.moves[residue];
  }
  [[nodiscard]] std::span<const u64> pool() const { return {pool_.data(), pool_words_}; }

  void add(u64 bit, u64 residue);
  void strike_segment(std::size_t tier, u64 first_tile, u64 residue);
  void update_engine(u64 end_tile);

  const Sieve& table_;
  const SieveLayout& layout_;
  SieveEngine* engine_;
  u64 pool_words_;
  ZeroedArray<u64> pool_;  // bitmaps: the P-positions of each class, and then the moves of each
  ZeroedArray<u64> open_;
  u64 open_tile_ = 0;  // the first of open_

  // The P-positions of each class, as bit indices. A list stops growing at `longest_list_`: from
  // there on the list of moves is always shorter, and strikes use that.
  std::vector<std::vector<u64>> found_;
  u64 longest_list_ = 0;

  u64 first_tile_;        // no P-position of this plane lies before it
  u64 updated_tile_ = 0;  // the sieve engine knows the P-positions before it
  u64 work_ = 0;
  TilePicker picker_;
  std::vector<StrikeSource> sources_;
};

}  // namespace nimbit::cpu
