#include "host/games/subtraction/blocks/leaf.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "host/base/errors.hpp"

namespace nimbit::blocks {
namespace {

// By the number of heaps: a leaf of 64 cells costs about as much as a few larger blocks.
constexpr std::array<u64, kMostHeaps + 1> kLeastSide{1, 64, 8, 4};

constexpr double kMostPlaces = 1 << 24;
constexpr double kMostWork = 1 << 28;

}  // namespace

Leaf::Leaf(FiniteRules rules, const Entries& enough, u64 stretch) : rules_(std::move(rules)) {
  if (rules_.moves.size() > kMostMoves)
    throw Undecided(fmt::format("blocks take at most {} moves", kMostMoves));
  double places = 1;
  for (std::size_t axis = 0; axis < kMostHeaps; ++axis) {
    for (const Vec& move : rules_.moves) {
      if (axis < move.size()) halo_[axis] = greater(halo_[axis], static_cast<u64>(move[axis]));
    }
    const u64 least = greater(halo_[axis], lesser(enough[axis], kLeastSide.at(rules_.dimensions)));
    sides_[axis] = std::bit_ceil(lesser(least, kMaxU32));
    places *= static_cast<double>(sides_[axis]) + static_cast<double>(halo_[axis]);
    if (enough[axis] > 1) sides_[axis] *= stretch;
  }
  if (places > kMostPlaces || places * static_cast<double>(rules_.moves.size()) > kMostWork)
    throw Undecided("the moves are too long for blocks");
  strides_ = {(sides_[1] + halo_[1]) * (sides_[2] + halo_[2]), sides_[2] + halo_[2], 1};
  seen_at_.resize(off_board() + 1U);
  for (const Vec& move : rules_.moves) move_distances_.push_back(static_cast<u32>(distance(move)));
}

void Leaf::lay_out() {
  if (!values_.empty()) return;
  values_.resize(place_count());
  for (u32 place = 0; place < values_.size(); ++place) {
    const Entries at{place / strides_[0], place % strides_[0] / strides_[1], place % strides_[1]};
    Entries below{};
    std::ranges::transform(halo_, at, below.begin(), minus_or_zero);
    const auto axis = static_cast<std::size_t>(
        std::ranges::find_if(below, [](u64 depth) { return depth > 0; }) - below.begin());
    // A cell that no move reaches is left out, or it would tell equal blocks apart.
    const auto reaches = [&](const Vec& move) {
      return std::equal(move.begin(), move.end(), below.begin(), std::cmp_greater_equal<i64, u64>);
    };
    if (axis == kMostHeaps) {
      cells_.push_back(place);
    } else if (std::ranges::any_of(rules_.moves, reaches)) {
      faces_[axis].push_back(place);
    }
  }
}

void Leaf::take_face(std::size_t axis, const Value* face) {
  for (const u32 place : faces_[axis]) values_[place] = *face++;
}

void Leaf::fill(Value* cells) {
  const auto largest = static_cast<Value>(rules_.largest_value());
  const Value none = off_board();
  for (const u32 place : cells_) {
    const u64 turn = ++turn_;
    Value least_option = none;
    for (const u32 back : move_distances_) {
      const Value option = values_[place - back];
      seen_at_[option] = turn;
      least_option = lesser(least_option, option);
    }
    Value value = rules_.play.misere && least_option == none ? 1 : 0;
    while (value < largest && seen_at_[value] == turn) ++value;
    *cells++ = values_[place] = value;
  }
}

void Leaf::give_face(std::size_t axis, Value* face) const {
  const Value* const moved = values_.data() + sides_[axis] * strides_[axis];
  for (const u32 place : faces_[axis]) *face++ = moved[place];
}

}  // namespace nimbit::blocks
