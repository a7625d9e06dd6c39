#include "kernels/move_sieve/cpu/outcome_sieve.hpp"

#include "kernels/table/cpu/row_bits.hpp"

namespace nimbit::cpu {

OutcomeSieve::OutcomeSieve(const Geometry& geometry, SievePlan plan, SieveEngine* engine)
    : table_(geometry, plan),
      plane_(table_, engine),
      to_place_(geometry.sizes, table_.layout.padded),
      cell_(geometry.first_cell),
      tile_(table_.layout.tile_of(to_place_(cell_))),
      open_end_(tile_) {
  plane_.begin_plane(0);
  if (geometry.before == nullptr) return;
  geometry.before->cells.for_each_block(
      [&](const CellBlock& block) { block.for_each_odd([&](u64 cell) { assume(cell); }); });
}

void OutcomeSieve::assume(u64 cell) {
  const u64 place = to_place_(cell);
  if (table_.layout.tile_of(place) < tile_) return plane_.assume(place);
  in_first_tile_.push_back(place);
}

// The assumed P-positions of the first tile are opened, so that they are picked again, and strike
// the rest of that tile.
void OutcomeSieve::open_segment() {
  const SieveLayout& layout = table_.layout;
  u64* open = plane_.open_segment(tile_);
  open_end_ = plane_.segment_end(tile_);
  table_.open_cells(open, layout.segment_words(), tile_, open_end_, table_.geometry.first_cell,
                    true);
  for (const u64 place : in_first_tile_) {
    const u64 in_tile = place % (layout.modulus * kTileBits);
    layout.set_places(open, layout.segment_words(), in_tile, in_tile + 1);
  }
  in_first_tile_.clear();
}

CellBlock OutcomeSieve::next(u64 count) {
  CellBlock block(cell_, count, 1);
  cell_ = block.end();
  for (const u64 last = table_.layout.tile_of(to_place_(cell_ - 1)); tile_ <= last; ++tile_) {
    if (tile_ == open_end_) open_segment();
    plane_.sieve_tile(tile_);
  }
  read(block.first(), block.end(), block.plane(0));
  return block;
}

void OutcomeSieve::read(u64 first, u64 end, u64* bits) const {
  const u64 modulus = table_.layout.modulus;
  Renumbering to_place(table_.geometry.sizes, table_.layout.padded);
  Renumbering to_cell(table_.layout.padded, table_.geometry.sizes);
  const u64 first_place = to_place(first);
  const u64 end_place = to_place(end - 1) + 1;
  for (u64 residue = 0; residue < modulus; ++residue) {
    const u64* found = plane_.found(residue);
    const u64 end_word = divide_up(end_place, 64 * modulus);
    for (u64 word = first_place / modulus / 64;
         (word = next_nonzero(found, word, end_word)) < end_word; ++word) {
      for (u64 left = found[word]; left != 0; left &= left - 1) {
        const u64 place = (64 * word + lowest_bit(left)) * modulus + residue;
        if (place < first_place || place >= end_place) continue;
        const u64 bit = to_cell(place) - first;
        bits[bit / 64] |= u64{1} << bit % 64;
      }
    }
  }
}

Halo OutcomeSieve::halo() const {
  return {{table_.geometry.first_needed(cell_), cell_, 1,
           [this](u32 /*digit*/, u64 first, u64 end, u64* bits) { read(first, end, bits); }}};
}

}  // namespace nimbit::cpu
