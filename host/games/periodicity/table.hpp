// An *eventually periodic* table has a threshold and a period for each axis. From the threshold on,
// a coordinate matters only modulo the period. So a finite box, the *folded box*, holds all of the
// table. A set of moves or of P-positions is a table with a 1 for each member. On one heap, the
// threshold is called the preperiod, and the values may rise by a *saltus* with each period.
#pragma once

#include <span>
#include <string>

#include "host/base/deadline.hpp"
#include "host/games/rules/periodicity.hpp"
#include "kernels/table/geometry.hpp"

namespace nimbit::periodic {

inline constexpr std::size_t kMostHeaps = 3;
inline constexpr u64 kMostCellsOfAProof = 1 << 26;

struct Table {
  std::vector<Periodicity> axes;
  std::vector<u32> values{};  // of the folded box, in C order
  u64 saltus = 0;

  [[nodiscard]] u64 threshold(std::size_t axis = 0) const { return low_word(axes[axis].preperiod); }
  [[nodiscard]] u64 period(std::size_t axis = 0) const { return low_word(axes[axis].period); }
  [[nodiscard]] u64 side(std::size_t axis = 0) const { return threshold(axis) + period(axis); }
  [[nodiscard]] std::vector<u64> sides() const;

  // The value of a heap in a table of one axis. `Number` is u64 or mpz_class.
  template <class Number>
  [[nodiscard]] Number at(const Number& heap) const {
    const u64 place = axes[0].fold(heap);
    if (saltus == 0) return values[place];
    return (heap - place) / period() * saltus + values[place];
  }

  // The value of a position in a table without a saltus.
  [[nodiscard]] u32 at(const Point& position) const;

  bool operator==(const Table&) const = default;
};

// For a search or a check with a box of `cells` cells: throws Undecided past kMostCellsOfAProof,
// and a Refusal if the memory is too small.
void require_room(double cells);

// Guesses how a sequence goes on from its items 0 to `length` - 1. Of the periodicities that these
// items have, it returns the one for which preperiod + 2 period is least.
template <class ItemAt>
Periodicity guess_periodicity(u64 length, ItemAt item_at) {
  Borders<decltype(item_at(length))> search(length);
  Periodicity best{.period = 1, .preperiod = length};
  for (u64 start = length; start-- > 0;) {
    const u64 period = length - start - search.add(item_at(start));
    if (start + 2 * period <= best.preperiod + 2 * best.period)
      best = {.period = period, .preperiod = start};
  }
  return best;
}

// The shortest set of one heap that has just these members below `length`. They are ascending.
Table fold_members(std::span<const u64> members, u64 length);

// The members below `length` of a set of one heap, ascending.
std::vector<u64> members_below(const Table& set, u64 length);

// A move is *minimal* if no other move is at most as large in every entry. This collects the
// minimal moves of a set whose moves come in ascending order.
void add_if_minimal(const Point& move, std::vector<Point>& minimal, const Deadline& deadline);

// A set of one heap in the notation of games, such as "4..7, 13k+2". The empty set is "{}".
// Certificates hold this text, so its form must not change.
std::string as_game(const Table& set);

}  // namespace nimbit::periodic
