#include "kernels/move_sieve/cpu/sieve.hpp"

#include <algorithm>
#include <bit>

#include "kernels/move_sieve/cpu/grundy_sieve.hpp"
#include "kernels/move_sieve/cpu/outcome_sieve.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::cpu {

double Sieve::pool_bytes(const Geometry& geometry, SievePlan plan) {
  const SieveLayout layout(geometry, plan);
  return 8 * static_cast<double>(layout.bitmap_start(2 * layout.modulus));
}

double Sieve::bytes(const Geometry& geometry, SievePlan plan) {
  const SieveLayout layout(geometry, plan);
  const u64 words =
      (geometry.grundy ? 2 : 1) * layout.class_words() + layout.move_words + layout.segment_words();
  // A move is in two lists, and a list of P-positions may grow as long.
  const u64 listed = 3 * geometry.options + (geometry.misere ? geometry.rows : 0);
  const double digits = geometry.grundy ? std::min(plan.digits, geometry.digits() + 1) : 0;
  return 8 * (static_cast<double>(layout.modulus) * static_cast<double>(words) +
              static_cast<double>(listed)) +
         static_cast<double>(geometry.cells()) / 8 * digits;
}

// Residue classes pay when moves and P-positions crowd into few of them. For example, squares lie
// in three classes modulo 5, and the P-positions of their game nearly all in two.
SievePlan Sieve::best_plan(const Geometry& geometry) {
  constexpr u32 kUsualDigits = 10;
  SievePlan best{.digits = kUsualDigits};
  if (geometry.row_axes() > 0 || geometry.cells() < tuning::kLeastCellsForClasses) return best;
  const u64 size = std::clamp<u64>(geometry.cells() / 64, 1 << 15, 1 << 20);
  const std::vector<u64>& all = *geometry.move_cells;
  const std::span moves(all.begin(), std::ranges::lower_bound(all, size));
  const Geometry start(
      TableJob{.sizes = {size},
               .moves = {},
               .play = geometry,
               .move_cells = std::make_shared<std::vector<u64>>(moves.begin(), moves.end())});
  // Classes have a cost for each tile, which matters only while a tile takes few strikes.
  const u64 percent = all.size() < 2000 ? 80 : 96;
  u64 least_work = 0;
  for (const u32 modulus : {1U, 2U, 3U, 4U, 5U, 6U, 7U, 9U}) {
    // The first tile of a class takes no strikes, so a trial of only a few tiles measures nothing.
    if (size < 8 * kTileBits * modulus) break;
    u64 work = 0;
    const CellBlock cells = fill(start, {.modulus = modulus}, nullptr, work);
    if (modulus > 1 && work * 100 >= least_work * percent) continue;
    // The whole table is taken to reach values up to four times as large.
    best = {.modulus = modulus, .digits = highest_bit(totals_of(cells, 0, size, true).max + 1) + 3};
    least_work = work;
  }
  return best;
}

CellBlock Sieve::fill(const Geometry& geometry, SievePlan plan, SieveEngine* engine, u64& work) {
  if (!geometry.grundy) {
    OutcomeSieve sieve(geometry, plan, engine);
    CellBlock cells = sieve.next(geometry.cells());
    work = sieve.work();
    return cells;
  }
  GrundySieve sieve(geometry, plan);
  PlaneSieve plane(sieve.table(), engine);
  while (!sieve.is_complete()) sieve.finish_plane(sieve.fill_plane(plane, sieve.values(), {}));
  work = plane.work();
  return sieve.cells(0, geometry.cells());
}

Sieve::Sieve(const Geometry& game, SievePlan chosen)
    : geometry(game), plan(chosen), layout(game, chosen), moves(chosen.modulus) {
  if (geometry.misere) first_playable_ = first_playable_columns(geometry);
  if (plan.reflexive) return;
  // Pages that are never written cost nothing, and a list that had to grow would be there twice.
  for (auto& list : moves)
    list.reserve(geometry.move_cells->size() / plan.modulus * (plan.modulus > 1 ? 2 : 1));
  Renumbering to_place(geometry.sizes, layout.padded);
  for (const u64 move : *geometry.move_cells) {
    const u64 place = to_place(move);
    moves[place % plan.modulus].push_back(place / plan.modulus);
  }
}

void Sieve::open_cells(u64* bitmaps, u64 pitch, u64 first_tile, u64 end_tile, u64 first_cell,
                       bool playable_only) const {
  Renumbering to_place(geometry.sizes, layout.padded);
  const u64 origin = first_tile * layout.modulus * kTileBits;
  const u64 first = std::max(origin, to_place(first_cell));
  const u64 end = end_tile * layout.modulus * kTileBits;
  const auto start_of = [&](u64 row) { return to_place(row * geometry.columns); };
  u64 row = 0;
  for (u64 step = std::bit_floor(geometry.rows); step > 0; step /= 2) {
    if (row + step < geometry.rows && start_of(row + step) <= first) row += step;
  }
  for (; row < geometry.rows && start_of(row) < end; ++row) {
    const u64 from = std::max(
        first, start_of(row) + (playable_only && geometry.misere ? first_playable_[row] : 0));
    const u64 to = std::min(end, start_of(row) + geometry.columns);
    if (from < to) layout.set_places(bitmaps, pitch, from - origin, to - origin);
  }
}

}  // namespace nimbit::cpu
