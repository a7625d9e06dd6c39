#include "host/games/subtraction/sparse/rows.hpp"

#include "kernels/table/cell_block.hpp"

namespace nimbit::sparse {

// Rays with the same step share their sets.
std::vector<Rows::Direction> Rows::directions_of(const Job& job) {
  std::vector<Direction> directions;
  for (const auto& [offset, step] : job.moves.rays) {
    auto same = std::ranges::find_if(directions, [&step = step](const Direction& direction) {
      return direction.dx == step[0] && direction.dy == step[1];
    });
    if (same == directions.end()) {
      const u64 drift = step[1] * (job.rows / step[0]);
      const u64 pitch = drift + job.columns;
      same = directions.insert(same, {.dx = step[0],
                                      .dy = step[1],
                                      .pitch = pitch,
                                      .lines = pitch * step[0],
                                      .origin = drift});
    }
    same->first_moves.emplace_back(offset[0] + step[0], offset[1] + step[1]);
  }
  return directions;
}

double Rows::bytes(const Job& job) {
  double for_a_value = sizeof(u32) * static_cast<double>(job.rows);
  for (const Direction& direction : directions_of(job))
    for_a_value += (sizeof(u64) + sizeof(u32)) * static_cast<double>(direction.lines) / 64;
  return for_a_value * static_cast<double>(job.values) + static_cast<double>(job.columns) / 4;
}

// Moves the sets apart, and returns the words that they take in all.
u64 Rows::lay_out_sets() {
  u64 end = 0;
  for (Direction& direction : directions_) {
    direction.origin += end;
    end += direction.lines * job_.values;
  }
  return CellBlock::plane_words(end);
}

Rows::Rows(const Job& job)
    : job_(job),
      directions_(directions_of(job)),
      line_words_(lay_out_sets()),
      terminal_rows_(job.misere ? job.rows : 0),
      table_(job.rows * job.values),
      closed_lines_(line_words_),
      leaps_(line_words_),
      closed_cells_(CellBlock::plane_words(job.columns)),
      taken_(CellBlock::plane_words(job.columns)) {
  for (const auto [first, count] : job.moves.runs) {
    const u64 column = first % job.columns;
    runs_.push_back({.dx = first / job.columns, .first = column, .end = column + count});
    if (column == 0) terminal_rows_ = lesser(terminal_rows_, runs_.back().dx);
  }
  for (const auto& [offset, step] : job.moves.rays) {
    if (offset[1] + step[1] == 0) terminal_rows_ = lesser(terminal_rows_, offset[0] + step[0]);
  }
}

// Closes each line on which a cell of this row is the first to have a move to the value.
inline void Rows::close_lines(u64 value) {
  for (const Direction& direction : directions_) {
    for (const auto& [dx, dy] : direction.first_moves) {
      if (dx > row_) continue;
      const u64 column = table_[(row_ - dx) * job_.values + value] + dy;
      if (column >= job_.columns) continue;
      const u64 line = direction.origin + value * direction.lines + column;
      if ((closed_lines_[line / 64] |= u64{1} << line % 64) == kMaxU64)
        leaps_[line / 64] = greater(leaps_[line / 64], 1U);
    }
  }
}

// This is the search of a union-find structure, which halves its paths. The line's word is full.
inline u64 Rows::past_closed_words(u64 line) {
  u64 word = line / 64;
  u32& first_leap = leaps_[word];
  for (word += first_leap; leaps_[word] != 0; word += leaps_[word])
    leaps_[word] += leaps_[word + leaps_[word]];
  first_leap = static_cast<u32>(word - line / 64);
  return 64 * word;
}

// Most runs of a wide family close cells that overlap, so their spans are joined first.
inline void Rows::close_cells(u64 value) {
  std::pair<u64, u64> span;
  for (const Run& run : runs_) {
    if (run.dx > row_) break;
    const u64 column = table_[(row_ - run.dx) * job_.values + value];
    const u64 first = column + run.first;
    const u64 end = lesser(column + run.end, job_.columns);
    if (first >= end) continue;
    if (first <= span.second && end >= span.first) {
      span = {lesser(span.first, first), greater(span.second, end)};
    } else {
      if (span.second != 0) closed_spans_.push_back(span);
      span = {first, end};
    }
  }
  if (span.second != 0) closed_spans_.push_back(span);
  for (const auto& [first, end] : closed_spans_) {
    for (u64 cell = first; cell < end; cell += 64 - cell % 64)
      closed_cells_[cell / 64] |= low_bits(end - cell) << cell % 64;
    work_ += (end - first) / 64;
  }
}

inline u64 Rows::first_open(u64 value) {
  constexpr u64 kMostWordsBetweenLeaps = 32;
  u64 column = value == 0 && row_ < terminal_rows_ ? 1 : 0;
  // Where leaps do not help, they are tried ever more rarely.
  for (u64 words = 2;; words = lesser(2 * words, kMostWordsBetweenLeaps)) {
    for (const Direction& direction : directions_) {
      const u64 origin = direction.origin + value * direction.lines;
      if (leaps_[(origin + column) / 64] != 0)
        column = lesser(past_closed_words(origin + column) - origin, job_.columns);
    }
    work_ += 4 * words;
    for (u64 word = 0; word < words; ++word, column += 64) {
      if (column >= job_.columns) return job_.columns;
      u64 closed = value > 0 ? bits_at(taken_.data(), column) : 0;
      if (!closed_spans_.empty()) closed |= bits_at(closed_cells_.data(), column);
      for (const Direction& direction : directions_)
        closed |=
            bits_at(closed_lines_.data(), direction.origin + value * direction.lines + column);
      if (closed != kMaxU64) return lesser(column + lowest_bit(~closed), job_.columns);
    }
    column = lesser(column, job_.columns);
  }
}

inline void Rows::next_row() {
  ++row_;
  for (Direction& direction : directions_) {
    direction.origin += direction.pitch;
    if (++direction.residue < direction.dx) continue;
    direction.residue = 0;
    direction.origin -= direction.lines + direction.dy;
  }
}

void Rows::advance(u64 end_row) {
  constexpr u64 kWorkInATurn = 1 << 21;
  for (work_ = 0; row_ < end_row && work_ < kWorkInATurn; next_row()) {
    const std::span<u32> found = table().subspan(row_ * job_.values, job_.values);
    for (u64 value = 0; value < job_.values; ++value) {
      close_lines(value);
      if (!runs_.empty()) close_cells(value);
      const u64 column = first_open(value);
      found[value] = static_cast<u32>(column);
      taken_[column / 64] |= u64{1} << column % 64;
      for (const auto& [first, end] : closed_spans_)
        std::fill(&closed_cells_[first / 64], &closed_cells_[end / 64 + 1], 0);
      closed_spans_.clear();
      work_ += job_.moves.rays.size() + runs_.size();
    }
    for (const u32 column : found) taken_[column / 64] = 0;
  }
}

void Rows::assume(u64 end_row) {
  for (; row_ < end_row; next_row()) {
    for (u64 value = 0; value < job_.values; ++value) close_lines(value);
  }
}

}  // namespace nimbit::sparse
