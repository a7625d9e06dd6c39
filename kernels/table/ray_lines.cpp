#include "kernels/table/ray_lines.hpp"

#include "kernels/table/block_totals.hpp"

namespace nimbit {

RayLines::RayLines(const Geometry& geometry, u64 open_rows, u64 words_in_group)
    : groups(geometry.largest_value() / (64 * words_in_group) + 1),
      first_group_word(round_up(LineHead::kWords + groups / 64 + 1, words_in_group)),
      line_words(first_group_word + groups * words_in_group),
      value_rows(lesser(geometry.halo_rows + open_rows, geometry.rows)),
      geometry_(geometry),
      open_rows_(lesser(open_rows, geometry.rows)) {
  // An odd number of cache lines spreads the sets over the cache.
  if (line_words > 8) line_words = round_up(line_words, 8) | 8;
  for (const auto& [offset, step] : geometry.rays) {
    first_lines_.push_back(low_word(lines));
    u128 period = step.columns;
    u128 pitch = 0;
    if (step.rows == 0) {
      lines += period * open_rows_;
    } else {
      // Rows are padded so that a finished line's set is not reused within `open_rows` rows.
      pitch = geometry.columns + u128{step.columns} * divide_up(open_rows_, step.rows);
      period += step.rows * pitch;
      lines += period;
    }
    pitches_.push_back(low_word(pitch));
    shapes.push_back({low_word(period), offset.rows, offset.columns});
  }
}

double RayLines::bytes() const {
  return 8 * static_cast<double>(lines) * static_cast<double>(line_words) +
         4 * static_cast<double>(value_rows) * static_cast<double>(geometry_.columns);
}

BandRows RayLines::describe(const Band& band) const {
  BandRows rows;
  Point start = geometry_.row_start(band.first_row);
  for (u64 row = band.first_row; row < band.end_row; ++row, geometry_.next_row(start)) {
    const auto from = [&](const Geometry::Move& move) {
      return geometry_.serves_row(move, start) ? move.columns : geometry_.columns;
    };
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      const auto& [offset, step] = geometry_.rays[i];
      const u64 own = step.rows == 0 ? row % open_rows_ * shapes[i].period : 0;
      rows.rays.push_back({first_lines_[i] + own,
                           low_word(u128{row} * pitches_[i] % shapes[i].period), from(step),
                           from(offset)});
    }
    for (const auto& move : geometry_.moves)
      rows.serves.push_back(geometry_.serves_row(move, start) ? 1 : 0);
    rows.first_playable.push_back(geometry_.misere ? geometry_.first_playable(start) : 0);
  }
  return rows;
}

void RayBandFill::read(std::span<const LevelCell> /*cells*/, u32* /*values*/) {
  throw std::logic_error("a band of rays hands over its cells, and is sampled from those");
}

// The cells are kept, so this is called only once the band is complete.
TableTotals RayBandFill::take_totals() {
  return totals_of(cells_, cells_.first(), cells_.end(), geometry_.grundy);
}

}  // namespace nimbit
