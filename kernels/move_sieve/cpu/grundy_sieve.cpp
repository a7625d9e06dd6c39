#include "kernels/move_sieve/cpu/grundy_sieve.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/table/block_totals.hpp"

namespace nimbit::cpu {

GrundySieve::GrundySieve(const Geometry& geometry, SievePlan plan)
    : table_(geometry, plan), unvalued_(plan.modulus * table_.layout.class_words()) {
  table_.open_cells(unvalued_.data(), table_.layout.class_words(), 0, table_.layout.tiles, 0,
                    false);
}

// Each plane lags behind the plane before it by one longest segment (a run of tiles that are
// sieved together; see layout.hpp).
u64 GrundySieve::most_planes_at_once() const {
  constexpr u64 kMostExtraWords = 1 << 26;
  const SieveLayout& layout = table_.layout;
  if (layout.spans.size() == 1) return 1;
  return std::min(layout.tiles / layout.spans.back(),
                  1 + kMostExtraWords / (4 * layout.modulus * layout.class_words()));
}

// The first of these tiles that has a cell with no value, or `end_tile`.
u64 GrundySieve::first_unvalued(u64 first_tile, u64 end_tile) const {
  for (u64 residue = 0; residue < table_.layout.modulus; ++residue) {
    end_tile = next_nonzero(&unvalued_[residue * table_.layout.class_words()],
                            first_tile * kTileWords, end_tile * kTileWords) /
               kTileWords;
  }
  return end_tile;
}

// Under misere play a terminal position is kept out of the first plane, and falls to the second.
void GrundySieve::open_segment(PlaneSieve& plane, u32 value, u64 first_tile, u64 end_tile) const {
  const SieveLayout& layout = table_.layout;
  u64* open = plane.open_segment(first_tile);
  if (value == 0)
    return table_.open_cells(open, layout.segment_words(), first_tile, end_tile, 0, true);
  for (u64 residue = 0; residue < layout.modulus; ++residue) {
    std::copy_n(&unvalued_[residue * layout.class_words() + first_tile * kTileWords],
                (end_tile - first_tile) * kTileWords, open + residue * layout.segment_words());
  }
}

u64 GrundySieve::fill_plane(PlaneSieve& plane, u32 value, const PlanePace& pace) {
  constexpr u64 kTilesBetweenCounts = 1024;
  const SieveLayout& layout = table_.layout;
  // Later planes advance first_tile_, so it has to be read before this one publishes.
  pace.await(1);
  u64 tile = first_tile_;
  if (std::has_single_bit(value + 1))
    digits_.at(highest_bit(value + 1)).emplace(0, table_.geometry.cells(), 1);
  for (u64 end = tile; tile == end && end < layout.tiles;) {
    pace.await(end = plane.segment_end(tile));
    tile = first_unvalued(tile, end);
  }
  plane.begin_plane(first_tile_ = tile);
  Renumbering to_cell(layout.padded, table_.geometry.sizes);
  std::vector<u64> cells;
  u64 taken = 0;
  u64 counted = 0;
  while (tile < layout.tiles) {
    const u64 end = plane.segment_end(tile);
    pace.await(end);
    open_segment(plane, value, tile, end);
    for (; tile < end; ++tile) {
      cells.clear();
      for (const TilePlace place : plane.sieve_tile(tile)) {
        const u64 bit = tile * kTileBits + place.bit;
        unvalued_[place.residue * layout.class_words() + bit / 64] &= ~(u64{1} << bit % 64);
        cells.push_back(to_cell(bit * layout.modulus + place.residue));
      }
      set_cells(cells, value);
      taken += cells.size();
      if (tile % kTilesBetweenCounts == 0) pace.count_cells(taken - std::exchange(counted, taken));
    }
    pace.publish(end);
  }
  pace.count_cells(taken - counted);
  pace.publish(kMaxU64);
  return taken;
}

void GrundySieve::set_cells(std::span<const u64> cells, u32 value) {
  // With padding, a word of cells may span two tiles, so two planes' threads may write it at once.
  const bool shared = table_.geometry.row_axes() > 0;
  for (u32 digits = value + 1; digits != 0; digits &= digits - 1) {
    u64* plane = digits_.at(lowest_bit(digits)).value().plane(0);
    for (const u64 cell : cells) {
      if (shared) {
        std::atomic_ref(plane[cell / 64]).fetch_or(u64{1} << cell % 64, std::memory_order_relaxed);
      } else {
        plane[cell / 64] |= u64{1} << cell % 64;
      }
    }
  }
}

void GrundySieve::finish_plane(u64 cells) {
  ++values_;
  cells_done_ += cells;
}

CellBlock GrundySieve::cells(u64 first, u64 end) const {
  CellBlock block(first, end - first, table_.geometry.digits());
  const u32 digits = std::min(block.digits(), highest_bit(values_) + 1);
  for (u64 cell = first; cell < end; cell += 64) {
    // This subtracts 1 from 64 cells at once.
    u64 borrows = low_bits(end - cell);
    for (u32 digit = 0; digit < digits; ++digit) {
      const u64 kept = digits_.at(digit).value().bits(0, cell) & low_bits(end - cell);
      block.plane(digit)[(cell - first) / 64] = kept ^ borrows;
      borrows &= ~kept;
    }
  }
  return block;
}

std::vector<std::span<u64>> GrundySieve::digits_for(u32 values) {
  std::vector<std::span<u64>> bitmaps;
  for (auto& digit : std::span(digits_).first(static_cast<std::size_t>(std::bit_width(values))))
    bitmaps.push_back((digit ? *digit : digit.emplace(0, table_.geometry.cells(), 1)).words());
  return bitmaps;
}

void GrundySieve::assume(u32 values) {
  const SieveLayout& layout = table_.layout;
  const auto bitmaps = digits_for(values_ = values);
  Renumbering to_place(table_.geometry.sizes, layout.padded);
  for (u64 word = 0; 64 * word < table_.geometry.cells(); ++word) {
    u64 valued = 0;
    for (const auto bitmap : bitmaps) valued |= bitmap[word];
    valued &= low_bits(table_.geometry.cells() - 64 * word);
    for (; valued != 0; valued &= valued - 1, ++cells_done_) {
      const u64 place = to_place(64 * word + lowest_bit(valued));
      const u64 bit = place / layout.modulus;
      unvalued_[place % layout.modulus * layout.class_words() + bit / 64] &= ~(u64{1} << bit % 64);
    }
  }
}

}  // namespace nimbit::cpu
