#include "kernels/move_sieve/cpu/sieve.hpp"

#include <algorithm>
#include <utility>

#include "kernels/move_sieve/cpu/plane_sieve.hpp"

namespace nimbit::cpu {
namespace {

// With `any_move`, there is room for every move that fits the box.
std::vector<u64> padded_sizes(const Geometry& geometry, bool any_move) {
  std::vector<u64> padded = geometry.sizes;
  if (geometry.row_axes() == 0) return padded;
  Point longest{};
  u64 row_start = 0;
  const auto include = [&](u64 move) {
    if (move - row_start >= geometry.columns) {
      row_start = move - move % geometry.columns;
      std::ranges::transform(longest, position_of(row_start, geometry.sizes), longest.begin(),
                             greater<u64>);
    }
    longest[geometry.row_axes()] = std::max(longest[geometry.row_axes()], move - row_start);
  };
  std::ranges::for_each(*geometry.move_cells, include);
  if (any_move) include(geometry.cells() - 1);
  for (std::size_t axis = 1; axis < padded.size(); ++axis) padded[axis] += longest[axis];
  return padded;
}

}  // namespace

SieveLayout::SieveLayout(std::vector<u64> padded_sizes, u64 classes)
    : padded(std::move(padded_sizes)), modulus(classes), spans{1} {
  u64 places = 1;
  for (const u64 size : padded) places *= size;
  tiles = divide_up(places, modulus * kTileBits);
  while (spans.back() * kGrowth * 8 <= tiles) spans.push_back(spans.back() * kGrowth);
}

void SieveLayout::set_places(u64* bitmaps, u64 first, u64 end) const {
  for (u64 residue = 0; residue < modulus; ++residue, bitmaps += class_words()) {
    const u64 stop = divide_up(minus_or_zero(end, residue), modulus);
    for (u64 bit = divide_up(minus_or_zero(first, residue), modulus); bit < stop;
         bit += 64 - bit % 64) {
      bitmaps[bit / 64] |= low_bits(stop - bit) << bit % 64;
    }
  }
}

void for_each_first_playable(const Geometry& geometry, const std::function<void(u64, u64)>& visit) {
  std::vector<u64> firsts(geometry.rows, geometry.columns);
  const std::vector<u64>& moves = *geometry.move_cells;
  auto move = moves.begin();
  Point start{};
  for (u64 row = 0; row < geometry.rows; ++row, geometry.next_row(start)) {
    move = std::lower_bound(move, moves.end(), row * geometry.columns);
    if (move != moves.end()) firsts[row] = std::min(firsts[row], *move - row * geometry.columns);
    // A move that is legal in a row is also legal in the next row along each axis.
    u64 stride = 1;
    for (std::size_t axis = geometry.row_axes(); axis-- > 0; stride *= geometry.sizes[axis]) {
      if (start[axis] > 0) firsts[row] = std::min(firsts[row], firsts[row - stride]);
    }
    visit(row, firsts[row]);
  }
}

double Sieve::bytes(const Geometry& geometry, bool reflexive) {
  double places = 1;
  for (const u64 size : padded_sizes(geometry, reflexive)) places *= static_cast<double>(size);
  const auto moves = static_cast<double>(geometry.options);
  const double digits = geometry.grundy ? std::min(geometry.digits(), 16U) : 1;
  return places / 8 * (geometry.grundy ? 4.25 : 3.25) +
         static_cast<double>(geometry.cells()) / 8 * digits + 24 * moves +
         (geometry.misere ? 8 * static_cast<double>(geometry.rows) : 0);
}

// Residue classes pay when moves and P-positions crowd into few of them. For example, squares lie
// in three classes modulo 5, and the P-positions of their game nearly all in two.
u32 Sieve::best_modulus(const Geometry& geometry) {
  constexpr u64 kSmallestTable = 1 << 18;
  if (geometry.row_axes() > 0 || geometry.cells() < kSmallestTable) return 1;
  const u64 size = std::clamp<u64>(geometry.cells() / 64, 1 << 15, 1 << 20);
  const std::vector<u64>& all = *geometry.move_cells;
  const std::span moves(all.begin(), std::ranges::lower_bound(all, size));
  const Geometry start(
      TableJob{.sizes = {size},
               .moves = {},
               .grundy = geometry.grundy,
               .misere = geometry.misere,
               .move_cells = std::make_shared<std::vector<u64>>(moves.begin(), moves.end())});
  u32 best = 1;
  u64 least_work = 0;
  for (const u32 modulus : {1U, 2U, 3U, 4U, 5U, 6U, 7U, 9U}) {
    // The first tile of a class takes no strikes, so a trial of only a few tiles measures nothing.
    if (size < 8 * kTileBits * modulus) break;
    Sieve trial(start, {.modulus = modulus});
    trial.run(nullptr, [](u64) {});
    if (modulus > 1 && trial.work_ * 5 >= least_work * 4) continue;
    best = modulus;
    least_work = trial.work_;
  }
  return best;
}

Sieve::Sieve(const Geometry& geometry, SievePlan plan)
    : geometry_(geometry),
      plan_(plan),
      layout_(padded_sizes(geometry, plan.reflexive), plan.modulus),
      moves_(plan.modulus),
      unvalued_(geometry.grundy ? plan.modulus * layout_.class_words() : 0),
      cells_(0, geometry.cells(), geometry.digits()) {
  if (geometry.grundy) open_cells(unvalued_.data(), false);
  if (plan.reflexive) return;
  Renumbering to_place(geometry.sizes, layout_.padded);
  for (const u64 move : *geometry.move_cells) {
    const u64 place = to_place(move);
    moves_[place % plan.modulus].push_back(place / plan.modulus);
  }
}

// Each plane runs one segment of the top tier behind the plane before it.
u64 Sieve::most_planes_at_once() const {
  constexpr u64 kMostExtraWords = 1 << 26;
  if (!geometry_.grundy || layout_.spans.size() == 1) return 1;
  return std::min(layout_.tiles / layout_.spans.back(),
                  1 + kMostExtraWords / (4 * layout_.modulus * layout_.class_words()));
}

void Sieve::open_cells(u64* bitmaps, bool playable_only) const {
  Renumbering to_place(geometry_.sizes, layout_.padded);
  const auto open_row = [&](u64 row, u64 first_column) {
    const u64 start = to_place(row * geometry_.columns);
    layout_.set_places(bitmaps, start + first_column, start + geometry_.columns);
  };
  if (playable_only) return for_each_first_playable(geometry_, open_row);
  for (u64 row = 0; row < geometry_.rows; ++row) open_row(row, 0);
}

CellBlock Sieve::run(SieveEngine* engine, const std::function<void(u64)>& count_cells) {
  PlaneSieve planes(*this, engine);
  const PlaneSieve::Pace alone{[](u64) {}, [](u64) {}, count_cells};
  u64 taken = planes.fill(0, alone);
  for (u32 value = 1; geometry_.grundy && taken < geometry_.cells(); ++value)
    taken += planes.fill(value, alone);
  work_ = planes.work();
  return take_cells();
}

}  // namespace nimbit::cpu
