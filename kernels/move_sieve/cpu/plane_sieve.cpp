#include "kernels/move_sieve/cpu/plane_sieve.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

namespace nimbit::cpu {
namespace {

std::span<const u64> between(const std::vector<u64>& list, u64 least, u64 end) {
  const auto first = std::ranges::lower_bound(list, least);
  return {first, std::lower_bound(first, list.end(), end)};
}

}  // namespace

PlaneSieve::PlaneSieve(Sieve& table, SieveEngine* engine)
    : table_(table),
      layout_(table.layout_),
      engine_(engine),
      pool_words_(layout_.bitmap_start(move_bitmap(layout_.modulus))),
      pool_(pool_words_),
      open_(layout_.modulus * layout_.class_words()),
      to_cell_(layout_.padded, table.geometry_.sizes),
      found_(layout_.modulus),
      longest_list_(table.plan_.reflexive ? kMaxU64 : 0),
      first_tile_(layout_.tiles),
      picker_(layout_.modulus) {
  if (table.plan_.reflexive) return;
  for (u32 residue = 0; residue < layout_.modulus; ++residue) {
    u64* bitmap = &pool_[layout_.bitmap_start(move_bitmap(residue))];
    for (const u64 bit : moves_in(residue)) {
      bitmap[bit / 64] |= u64{1} << bit % 64;
      if (bit < kTileBits) picker_.add_move({static_cast<u32>(bit), residue});
    }
    longest_list_ = std::max<u64>(longest_list_, moves_in(residue).size() + 1);
  }
  const u64 first = layout_.bitmap_start(move_bitmap(0));
  if (engine_ != nullptr) engine_->update(pool(), first, pool_words_ - first);
}

void PlaneSieve::forget_plane() {
  const u64 first = first_tile_ * kTileWords;
  const u64 words = layout_.class_words() - first;
  for (u64 residue = 0; residue < layout_.modulus && words > 0; ++residue) {
    const u64 start = layout_.bitmap_start(residue) + first;
    std::fill_n(&pool_[start], words, 0);
    if (engine_ != nullptr) engine_->update(pool(), start, words);
    found_[residue].clear();
  }
}

// Opens these tiles' cells that have no value yet. Returns the first tile with one, or `end_tile`.
u64 PlaneSieve::open_unvalued(u64 first_tile, u64 end_tile) {
  u64 first_open = end_tile;
  for (u64 residue = 0; residue < layout_.modulus; ++residue) {
    const u64 start = residue * layout_.class_words() + first_tile * kTileWords;
    const std::span words(&table_.unvalued_[start], (end_tile - first_tile) * kTileWords);
    std::ranges::copy(words, &open_[start]);
    const auto open = std::ranges::find_if(words, [](u64 word) { return word != 0; });
    first_open =
        std::min(first_open, first_tile + static_cast<u64>(open - words.begin()) / kTileWords);
  }
  return first_open;
}

u64 PlaneSieve::fill(u32 value, const Pace& pace) {
  constexpr u64 kTilesBetweenCounts = 1024;
  const Geometry& geometry = table_.geometry_;
  forget_plane();
  // Under misere play a terminal position is kept out of the first plane, and falls to the second.
  if (value == 0) table_.open_cells(open_.data(), geometry.misere);
  // Later planes advance the table's first_tile_, so it has to be read before this one publishes.
  pace.await(1);
  updated_tile_ = first_tile_ = table_.first_tile_;
  u64 taken = 0;
  u64 counted = 0;
  const auto count_up_to = [&](u64 tile) {
    const u64 done =
        geometry.grundy ? taken : low_word(u128{geometry.cells()} * tile / layout_.tiles);
    pace.count_cells(done - std::exchange(counted, done));
  };
  for (u64 first = first_tile_, end = 0; first < layout_.tiles; first = end) {
    end = std::min(round_up(first + 1, layout_.spans.back()), layout_.tiles);
    pace.await(end);
    const u64 first_open = value > 0 ? open_unvalued(first, end) : 0;
    if (value > 0 && first == first_tile_) {
      updated_tile_ = first_tile_ = first = first_open;
      if (first < end) table_.first_tile_ = first;
    }
    for (u64 tile = first; tile < end; ++tile) {
      for (std::size_t tier = layout_.spans.size(); tier-- > 0;) {
        if ((tile & (layout_.spans[tier] - 1)) != 0) continue;
        for (u64 residue = 0; residue < layout_.modulus; ++residue)
          strike_segment(tier, tile, residue);
      }
      taken += pick_tile(tile, value);
      if (tile % kTilesBetweenCounts == 0) count_up_to(tile);
    }
    pace.publish(end);
  }
  count_up_to(layout_.tiles);
  pace.publish(kMaxU64);
  return taken;
}

// A tier handles the moves too short for the tier above but at least as long as its own segments,
// so that they lead to P-positions already known. For each pair of classes, either the P-positions'
// bitmap is shifted by each move or the reverse, whichever takes fewer shifts.
void PlaneSieve::strike_segment(std::size_t tier, u64 first_tile, u64 residue) {
  const u64 tiles = std::min(layout_.spans[tier], layout_.tiles - first_tile);
  const u64 first = first_tile * kTileBits;
  const u64 shortest = tier == 0 ? 0 : layout_.spans[tier] * kTileBits;
  const u64 too_long =
      tier + 1 < layout_.spans.size() ? layout_.spans[tier + 1] * kTileBits : kMaxU64;
  // A longer move would start before the plane's first P-position.
  const u64 reach = (first_tile + tiles - first_tile_) * kTileBits;
  sources_.clear();
  u64 offsets = 0;
  for (u64 of_move = 0; of_move < layout_.modulus; ++of_move) {
    const auto moves = between(moves_in(of_move), shortest, std::min(too_long, reach));
    if (moves.empty()) continue;
    const u64 carry = of_move > residue ? 1 : 0;
    const u64 of_found = residue + carry * layout_.modulus - of_move;
    StrikeSource source{64 * layout_.bitmap_start(of_found) + first - carry, moves};
    if (found_[of_found].size() < longest_list_) {
      const auto found = between(found_[of_found], minus_or_zero(first, moves.back() + 1), first);
      if (found.size() < moves.size()) {
        source = {64 * layout_.bitmap_start(move_bitmap(of_move)) + first - carry, found};
      }
    }
    offsets += source.offsets.size();
    sources_.push_back(source);
  }
  if (offsets == 0) return;
  const Strike strike{
      {&open_[residue * layout_.class_words() + first_tile * kTileWords], tiles * kTileWords},
      pool(),
      sources_};
  if (engine_ != nullptr && u128{offsets} * tiles >= engine_->least_work()) {
    update_engine(first_tile);
    engine_->strike(strike);
  } else {
    work_ += own_engine_.strike(strike, 0, tiles);
  }
}

void PlaneSieve::update_engine(u64 end_tile) {
  const u64 first = std::exchange(updated_tile_, end_tile);
  for (u64 residue = 0; residue < layout_.modulus && first < end_tile; ++residue) {
    engine_->update(pool(), layout_.bitmap_start(residue) + first * kTileWords,
                    (end_tile - first) * kTileWords);
  }
}

u64 PlaneSieve::pick_tile(u64 tile, u32 value) {
  const Geometry& geometry = table_.geometry_;
  const u64 pitch = layout_.class_words();
  const auto places =
      picker_.pick(&open_[tile * kTileWords], pitch, table_.plan_.reflexive && tile == 0);
  cells_.clear();
  for (const TilePlace place : places) {
    const u64 bit = tile * kTileBits + place.bit;
    const u64 mask = u64{1} << bit % 64;
    if (geometry.grundy) table_.unvalued_[place.residue * pitch + bit / 64] &= ~mask;
    pool_[layout_.bitmap_start(place.residue) + bit / 64] |= mask;
    if (found_[place.residue].size() < longest_list_) found_[place.residue].push_back(bit);
    cells_.push_back(to_cell_(bit * layout_.modulus + place.residue));
  }
  // With padding, a word of cells may span two tiles, so two planes' threads may write it at once.
  const bool shared = geometry.grundy && geometry.row_axes() > 0;
  for (u32 digits = geometry.grundy ? value : 1; digits != 0; digits &= digits - 1) {
    u64* plane = table_.cells_.plane(lowest_bit(digits));
    for (const u64 cell : cells_) {
      if (shared) {
        std::atomic_ref(plane[cell / 64]).fetch_or(u64{1} << cell % 64, std::memory_order_relaxed);
      } else {
        plane[cell / 64] |= u64{1} << cell % 64;
      }
    }
  }
  return places.size();
}

}  // namespace nimbit::cpu
