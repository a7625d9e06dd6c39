#include "kernels/cpu/row_schedule.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace nimbit::cpu {
namespace {

constexpr std::size_t kFirstMoveMask = 2;

}  // namespace

RowSchedule::RowSchedule(const Geometry& geometry, const Band& band, std::size_t width)
    : width_(width),
      columns_(geometry.columns),
      misere_(geometry.misere),
      masks_((kFirstMoveMask + (geometry.row_axes() > 1 ? geometry.moves.size() : 0)) * width) {
  // Along the first axis, a move that leaves the box lands on zeros. Along the later ones it would
  // land in another row, so each needs a mask, which it shares with the moves that match it there.
  if (geometry.row_axes() > 1) {
    std::map<Point, std::size_t> known;
    for (const auto& move : geometry.moves) {
      Point key = move.delta;
      key[0] = key[geometry.row_axes()] = 0;
      const auto [entry, fresh] = known.try_emplace(key, kFirstMoveMask + known.size());
      mask_of_move_.push_back(entry->second);
      if (fresh) move_of_mask_.push_back(&move);
    }
  }
  const u64 rows = band.end_row - band.first_row;
  first_levels_.reserve(rows);
  starts_.reserve(rows);
  Point start = geometry.row_start(band.first_row);
  Event event{0, 0, 1};
  for (u64 row = 0; row < rows; ++row, geometry.next_row(start)) {
    event.level = level_of(start);
    first_levels_.push_back(event.level);
    starts_.push_back(event);
    if (!move_of_mask_.empty()) {
      Point anywhere = start;
      anywhere[0] = kMaxU64;
      for (std::size_t i = 0; i < move_of_mask_.size(); ++i) {
        if (geometry.serves_row(*move_of_mask_[i], anywhere)) {
          mask(kFirstMoveMask + i)[event.byte] |= event.bit;
        }
      }
    }
    if (misere_) {
      u64 column = columns_;
      for (const auto& move : geometry.moves) {
        if (move.columns < column && geometry.serves_row(move, start)) column = move.columns;
      }
      if (column < columns_) first_moves_.push_back({event.level + column, event.byte, event.bit});
    }
    if (++event.byte == width) event = {0, 0, static_cast<u8>(event.bit << 1)};
  }
  sort_by_level(starts_);
  sort_by_level(first_moves_);
}

// A counting sort: a band has few distinct first levels for its rows.
void RowSchedule::sort_by_level(std::vector<Event>& events) {
  if (std::ranges::is_sorted(events, {}, &Event::level)) return;
  const auto [low, high] = std::ranges::minmax(events, {}, &Event::level);
  if (high.level - low.level > 4 * events.size()) {
    std::ranges::sort(events, {}, &Event::level);
    return;
  }
  std::vector<std::size_t> places(high.level - low.level + 2);
  for (const Event& event : events) ++places[event.level - low.level + 1];
  std::partial_sum(places.begin(), places.end(), places.begin());
  std::vector<Event> sorted(events.size());
  for (const Event& event : events) sorted[places[event.level - low.level]++] = event;
  events.swap(sorted);
}

u64 RowSchedule::move_to(u64 level) {
  u64 next = kMaxU64;
  const auto apply = [&](const std::vector<Event>& events, std::size_t& done, u64 delay,
                         auto change) {
    for (; done < events.size() && events[done].level + delay <= level; ++done) {
      change(events[done]);
    }
    if (done < events.size()) next = std::min(next, events[done].level + delay);
  };
  u8* alive = mask(0);
  u8* playable = mask(1);
  apply(starts_, started_, 0, [&](Event event) { alive[event.byte] |= event.bit; });
  apply(first_moves_, moving_, 0, [&](Event event) { playable[event.byte] |= event.bit; });
  apply(starts_, ended_, columns_, [&](Event event) {
    alive[event.byte] &= static_cast<u8>(~event.bit);
    playable[event.byte] &= static_cast<u8>(~event.bit);
  });
  return next;
}

}  // namespace nimbit::cpu
