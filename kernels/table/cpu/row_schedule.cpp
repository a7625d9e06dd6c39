#include "kernels/table/cpu/row_schedule.hpp"

#include <algorithm>
#include <map>

namespace nimbit::cpu {

RowSchedule::RowSchedule(const Geometry& geometry, const Band& band, std::size_t width)
    : width_(width),
      misere_(geometry.misere),
      masks_((kFirstMoveMask + (geometry.row_axes() > 1 ? geometry.moves.size() : 0)) * width) {
  // A move that leaves the box along the first axis reads zeros. Along a middle axis it would read
  // another row, so it needs a mask. Moves with the same middle coordinates share one.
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
  const std::size_t axis = geometry.row_axes() - 1;
  for (u64 row = band.first_row; row < band.end_row;) {
    const Point start = geometry.row_start(row);
    const u64 rows = std::min(geometry.sizes[axis] - start[axis], band.end_row - row);
    add_line(geometry, start, row - band.first_row, rows);
    row += rows;
  }
  for (Runs* runs : {&starts_, &first_moves_, &ends_})
    std::ranges::sort(runs->waiting, std::greater{}, &Run::level);
  next_change_ = starts_.waiting.back().level;
}

void RowSchedule::set_rows(u8* mask, u64 first, u64 end) const {
  while (first < end) {
    const Run run = run_at(0, first, 0);
    const u64 rows = std::min(end - first, width_ - run.byte);
    for (u8& byte : std::span(mask + run.byte, rows)) byte |= run.bit;
    first += rows;
  }
}

void RowSchedule::add_line(const Geometry& geometry, Point start, u64 row, u64 rows) {
  const std::size_t axis = geometry.row_axes() - 1;
  const u64 level = level_of(start);
  const u64 along = start[axis];
  starts_.waiting.push_back(run_at(level, row, rows));
  ends_.waiting.push_back(run_at(level + geometry.columns, row, rows));
  Point far = start;
  far[0] = far[axis] = kMaxU64;
  for (std::size_t i = 0; i < move_of_mask_.size(); ++i) {
    const Geometry::Move& move = *move_of_mask_[i];
    if (geometry.serves_row(move, far))
      set_rows(mask(kFirstMoveMask + i), row + minus_or_zero(move.delta[axis], along), row + rows);
  }
  // The first playable column stays the same until another move fits along the line.
  for (u64 done = 0; misere_ && done < rows;) {
    start[axis] = along + done;
    u64 end = rows;
    for (const auto& move : geometry.moves) {
      if (move.delta[axis] > start[axis]) end = std::min(end, move.delta[axis] - along);
    }
    if (const u64 column = geometry.first_playable(start); column < geometry.columns)
      first_moves_.waiting.push_back(run_at(level + done + column, row + done, end - done));
    done = end;
  }
}

template <class Flip>
u64 RowSchedule::Runs::step(u64 level, std::size_t width, Flip flip) {
  for (; !waiting.empty() && waiting.back().level == level; waiting.pop_back())
    active.push_back(waiting.back());
  const u64 changed = active.size();
  bool finished = false;
  for (Run& run : active) {
    const u32 byte = run.byte;
    const u8 bit = run.bit;
    finished |= --run.rows == 0;
    if (++run.byte == width)
      run = {.level = 0, .rows = run.rows, .byte = 0, .bit = static_cast<u8>(bit << 1)};
    flip(byte, bit);
  }
  if (finished) std::erase_if(active, [](const Run& run) { return run.rows == 0; });
  return changed;
}

void RowSchedule::change() {
  const u64 level = next_change_;
  u8* alive = mask(0);
  u8* playable = mask(misere_ ? 1 : 0);
  alive_count_ += starts_.step(level, width_, [=](u32 byte, u8 bit) { alive[byte] |= bit; });
  first_moves_.step(level, width_, [=](u32 byte, u8 bit) { playable[byte] |= bit; });
  alive_count_ -= ends_.step(level, width_, [=](u32 byte, u8 bit) {
    alive[byte] &= static_cast<u8>(~bit);
    playable[byte] &= static_cast<u8>(~bit);
  });
  next_change_ = std::min(
      {starts_.next_change(level), first_moves_.next_change(level), ends_.next_change(level)});
}

}  // namespace nimbit::cpu
