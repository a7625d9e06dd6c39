#include "kernels/table/ray_lines.hpp"

#include "kernels/table/block_totals.hpp"

namespace nimbit {
namespace {

u64 saved_set_words(const Geometry& geometry) { return geometry.largest_value() / 64 + 1; }

u64 saved_row_words(const Geometry& geometry) {
  return geometry.grundy ? geometry.columns * saved_set_words(geometry)
                         : divide_up(geometry.columns, 64);
}

}  // namespace

Lazy<u64> saved_lines(const Geometry& geometry, u64 end_row, const ReadSavedRow& read) {
  std::vector<Lazy<u64>> rays;
  for (std::size_t ray = 0; ray < geometry.rays.size(); ++ray) {
    const u64 first = minus_or_zero(end_row, geometry.rays[ray].step.rows);
    rays.push_back(Lazy<u64>::rows(
        end_row - first, saved_row_words(geometry),
        [=](u64 i, u64 word, std::span<u64> out) { read(ray, first + i, word, out); }));
  }
  return Lazy<u64>::join(std::move(rays));
}

void for_each_saved_row(const Geometry& geometry,
                        const std::function<void(std::size_t, u64, const Lazy<u64>&)>& visit) {
  const u64 end_row = geometry.first_row();
  const u64 words = saved_row_words(geometry);
  u64 done = 0;
  for (std::size_t ray = 0; ray < geometry.rays.size(); ++ray) {
    for (u64 row = minus_or_zero(end_row, geometry.rays[ray].step.rows); row < end_row; ++row)
      visit(ray, row, geometry.before->lines.part(words * done++, words));
  }
}

RayLines::RayLines(const Geometry& geometry, u64 open_rows, u64 words_in_group)
    : groups(geometry.largest_value() / (64 * words_in_group) + 1),
      first_group_word(round_up(LineHead::kWords + groups / 64 + 1, words_in_group)),
      line_words(first_group_word + groups * words_in_group),
      value_rows(lesser(geometry.halo_rows + open_rows, geometry.rows)),
      geometry_(geometry),
      words_in_group_(words_in_group),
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

template <class Visit>
void RayLines::for_each_run(std::size_t ray, u64 row, u64 column, u64 end, Visit visit) const {
  constexpr u64 kMostRunWords = 1 << 17;
  const u64 period = shapes[ray].period;
  while (column < end) {
    const u64 line = low_word((u128{row} * pitches_[ray] + column) % period);
    const u64 count = std::min({end - column, period - line, kMostRunWords / line_words + 1});
    visit(column, count, (first_lines_[ray] + line) * line_words);
    column += count;
  }
}

Lazy<u64> RayLines::save(u64 end_row, const Lazy<u64>::Read& read_sets) const {
  const Lazy<u64> sets(low_word(lines) * line_words, read_sets);
  return saved_lines(
      geometry_, end_row, [this, sets](std::size_t ray, u64 row, u64 word, std::span<u64> out) {
        const bool grundy = geometry_.grundy;
        const u64 each = saved_set_words(geometry_);
        const u64 end = word + out.size();
        std::ranges::fill(out, 0);
        const auto copy = [&](u64 column, u64 count, u64 first) {
          const auto run = sets.copy(first, count * line_words);
          for (u64 i = 0; i < count; ++i, ++column) {
            const u64* values = &run[i * line_words + first_group_word];
            if (!grundy) out[column / 64 - word] |= (values[0] & 1) << column % 64;
            for (u64 at = greater(column * each, word);
                 grundy && at < lesser((column + 1) * each, end); ++at)
              out[at - word] = values[at - column * each];
          }
        };
        for_each_run(ray, row, grundy ? word / each : 64 * word,
                     grundy ? divide_up(end, each) : lesser(64 * end, geometry_.columns), copy);
      });
}

void RayLines::restore(const std::function<void(u64, std::span<const u64>)>& write_sets) const {
  const u64 each = saved_set_words(geometry_);
  for_each_saved_row(geometry_, [&](std::size_t ray, u64 row, const Lazy<u64>& saved) {
    for_each_run(ray, row, 0, geometry_.columns, [&](u64 column, u64 count, u64 first) {
      const auto words = geometry_.grundy ? saved.copy(column * each, count * each)
                                          : saved.copy(column / 64, count / 64 + 2);
      std::vector<u64> run(count * line_words);
      for (u64 i = 0, bit = column % 64; i < count; ++i, ++bit) {
        u64* set = &run[i * line_words];
        if (geometry_.grundy) {
          std::copy_n(&words[i * each], each, set + first_group_word);
        } else {
          set[first_group_word] = words[bit / 64] >> bit % 64 & 1;
        }
        complete_head(set);
      }
      write_sets(first, run);
    });
  });
}

void RayLines::assume_row(std::span<const u32> values, u64* sets) const {
  for (std::size_t ray = 0; ray < shapes.size(); ++ray) {
    const RayShape& shape = shapes[ray];
    const auto set_of = [&](u64 column) {
      return sets + (first_lines_[ray] + column % shape.period) * line_words;
    };
    for (u64 column = shape.offset_columns; column < values.size(); ++column) {
      const u32 value = values[column - shape.offset_columns];
      set_of(column)[first_group_word + value / 64] |= u64{1} << value % 64;
    }
    for (u64 line = 0; line < shape.period; ++line) complete_head(set_of(line));
  }
}

// Sets the header and the summary from the groups.
void RayLines::complete_head(u64* set) const {
  u64* summary = set + LineHead::kWords;
  for (u64 group = 0; group < groups; ++group) {
    const std::span words(set + first_group_word + group * words_in_group_, words_in_group_);
    if (std::ranges::max(words) == 0) continue;
    set[LineHead::kFromEnd] = greater(set[LineHead::kFromEnd], groups - group);
    set[LineHead::kEndGroup] = group + 1;
    if (std::ranges::min(words) == kMaxU64) summary[group / 64] |= u64{1} << group % 64;
  }
  while (summary[set[LineHead::kFullSummaries]] == kMaxU64) ++set[LineHead::kFullSummaries];
}

void RayBandFill::read(std::span<const LevelCell> /*cells*/, u32* /*values*/) {
  fail_assertion("a band without rays, since one with rays hands over its cells", __func__);
}

// The cells are kept, so this is called only once the band is complete.
TableTotals RayBandFill::take_totals() {
  return totals_of(cells_, cells_.first(), cells_.end(), geometry_.grundy);
}

}  // namespace nimbit
