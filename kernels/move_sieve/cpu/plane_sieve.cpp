#include "kernels/move_sieve/cpu/plane_sieve.hpp"

#include <algorithm>
#include <utility>

namespace nimbit::cpu {
namespace {

std::span<const u64> between(const std::vector<u64>& list, u64 least, u64 end) {
  const auto first = std::ranges::lower_bound(list, least);
  return {first, std::lower_bound(first, list.end(), end)};
}

// Clears bit x + y - first of `open` for each P-position x and move y.
void strike_pairs(std::span<u64> open, u64 first, std::span<const u64> found,
                  std::span<const u64> moves) {
  for (const u64 bit : found) {
    for (auto move = std::ranges::lower_bound(moves, first - bit); move != moves.end(); ++move) {
      const u64 sum = bit + *move - first;
      if (sum / 64 >= open.size()) break;
      open[sum / 64] &= ~(u64{1} << sum % 64);
    }
  }
}

}  // namespace

PlaneSieve::PlaneSieve(const Sieve& table, SieveEngine* engine)
    : table_(table),
      layout_(table.layout),
      engine_(engine),
      pool_words_(layout_.bitmap_start(move_bitmap(layout_.modulus))),
      pool_(pool_words_),
      open_(layout_.modulus * layout_.segment_words()),
      found_(layout_.modulus),
      longest_list_(table.plan.reflexive ? kMaxU64 : 0),
      first_tile_(layout_.tiles),
      picker_(layout_.modulus) {
  if (table.plan.reflexive) return;
  for (u32 residue = 0; residue < layout_.modulus; ++residue) {
    u64* bitmap = &pool_[layout_.bitmap_start(move_bitmap(residue))];
    for (const u64 bit : between(moves_in(residue), 0, 64 * layout_.move_words)) {
      bitmap[bit / 64] |= u64{1} << bit % 64;
      if (bit < kTileBits) picker_.add_move({static_cast<u32>(bit), residue});
    }
    longest_list_ = std::max<u64>(longest_list_, moves_in(residue).size() + 1);
  }
  const u64 first = layout_.bitmap_start(move_bitmap(0));
  if (engine_ != nullptr) engine_->update(pool(), first, pool_words_ - first);
}

void PlaneSieve::begin_plane(u64 first_tile) {
  const u64 first = first_tile_ * kTileWords;
  const u64 words = layout_.class_words() - first;
  for (u64 residue = 0; residue < layout_.modulus && words > 0; ++residue) {
    const u64 start = layout_.bitmap_start(residue) + first;
    std::fill_n(&pool_[start], words, 0);
    if (engine_ != nullptr) engine_->update(pool(), start, words);
    found_[residue].clear();
  }
  updated_tile_ = first_tile_ = first_tile;
}

void PlaneSieve::add(u64 bit, u64 residue) {
  pool_[layout_.bitmap_start(residue) + bit / 64] |= u64{1} << bit % 64;
  if (found_[residue].size() < longest_list_) found_[residue].push_back(bit);
}

void PlaneSieve::assume(u64 place) {
  const u64 bit = place / layout_.modulus;
  const auto residue = static_cast<u32>(place % layout_.modulus);
  add(bit, residue);
  if (table_.plan.reflexive && bit < kTileBits) picker_.add_move({static_cast<u32>(bit), residue});
}

u64 PlaneSieve::segment_end(u64 tile) const {
  return std::min(round_up(tile + 1, layout_.spans.back()), layout_.tiles);
}

u64* PlaneSieve::open_segment(u64 first_tile) {
  open_tile_ = first_tile;
  std::fill_n(open_.data(), layout_.modulus * layout_.segment_words(), 0);
  return open_.data();
}

std::span<const TilePlace> PlaneSieve::sieve_tile(u64 tile) {
  for (std::size_t tier = layout_.spans.size(); tier-- > 0;) {
    if ((tile & (layout_.spans[tier] - 1)) != 0 && tile != open_tile_) continue;
    for (u64 residue = 0; residue < layout_.modulus; ++residue) strike_segment(tier, tile, residue);
  }
  const auto places = picker_.pick(&open_[(tile - open_tile_) * kTileWords],
                                   layout_.segment_words(), table_.plan.reflexive && tile == 0);
  for (const TilePlace place : places) add(tile * kTileBits + place.bit, place.residue);
  return places;
}

// A tier handles the moves too short for the tier above but at least as long as its own segments,
// so that they lead to P-positions already known. For each pair of classes, either the P-positions'
// bitmap is shifted by each move or the reverse, whichever takes fewer shifts. The strike goes
// from `first_tile` to the end of its segment.
void PlaneSieve::strike_segment(std::size_t tier, u64 first_tile, u64 residue) {
  const u64 tiles =
      std::min((first_tile | (layout_.spans[tier] - 1)) + 1, layout_.tiles) - first_tile;
  const std::span open(
      &open_[residue * layout_.segment_words() + (first_tile - open_tile_) * kTileWords],
      tiles * kTileWords);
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
        if (tier >= layout_.dense_tiers) {
          strike_pairs(open, first - carry, found, moves);
          continue;
        }
        source = {64 * layout_.bitmap_start(move_bitmap(of_move)) + first - carry, found};
      }
    }
    offsets += source.offsets.size();
    sources_.push_back(source);
  }
  if (offsets == 0) return;
  const Strike strike{open, pool(), sources_};
  if (engine_ != nullptr && u128{offsets} * tiles >= engine_->least_work()) {
    update_engine(first_tile);
    engine_->strike(strike);
  } else {
    work_ += strike_tiles(strike, 0, tiles);
  }
}

void PlaneSieve::update_engine(u64 end_tile) {
  const u64 first = std::exchange(updated_tile_, end_tile);
  for (u64 residue = 0; residue < layout_.modulus && first < end_tile; ++residue) {
    engine_->update(pool(), layout_.bitmap_start(residue) + first * kTileWords,
                    (end_tile - first) * kTileWords);
  }
}

}  // namespace nimbit::cpu
