// The ray method: Grundy values for moves offset + k * step, without visiting every k. The cells x,
// x + step, x + 2 step, ... form a line, and consecutive cells of a line share all but one of their
// options along the ray. So each line keeps the set of those options' values: after cell x, the
// value of x - offset joins it. A set is a bitmap, cut into groups of words, with a summary bit for
// each full group, which the mex skips.
#pragma once

#include <vector>

#include "kernels/table/engine.hpp"

namespace nimbit {

// How a line's set lies in memory: some header words, then the summary, and then the groups.
struct SetLayout {
  static constexpr u64 kFullSummaries = 0;  // how many leading words of the summary are all ones
  static constexpr u64 kFromEnd = 1;        // the group count less the first group in use
  static constexpr u64 kEndGroup = 2;       // one past the last group in use
  static constexpr u64 kSummary = 3;        // the summary's first word

  u64 group_words;
  u64 groups;
  u64 first_group_word;
  u64 line_words;

  // A Set gives its words by their index.
  template <class Set>
  NIMBIT_HD void clear(Set set) const {
    const auto zero = [set](u64 first, u64 end) {
      for (u64 word = first; word < end; ++word) set[word] = 0;
    };
    const u64 end = set[kEndGroup];
    const u64 first = lesser(groups - set[kFromEnd], end);
    zero(first_group_word + first * group_words, first_group_word + end * group_words);
    zero(kSummary + first / 64, kSummary + end / 64 + 1);
    zero(0, kSummary);
  }

  // Updates the header and the summary after a word of the group got its first bit or became full.
  template <class Set>
  NIMBIT_HD void note_change(Set set, u64 group) const {
    set[kFromEnd] = greater(set[kFromEnd], groups - group);
    set[kEndGroup] = greater(set[kEndGroup], group + 1);
    u64 common = kMaxU64;
    for (u64 i = 0; i < group_words; ++i) common &= set[first_group_word + group * group_words + i];
    if (common != kMaxU64) return;
    set[kSummary + group / 64] |= u64{1} << group % 64;
    while (set[kSummary + set[kFullSummaries]] == kMaxU64) ++set[kFullSummaries];
  }
};

struct RayShape {
  u64 period;  // the number of lines that a row's cells cycle through
  u64 offset_rows;
  u64 offset_columns;
};

// One ray as one row sees it. Column y is on line first_line + (phase + y) % period.
struct RayInRow {
  u64 first_line;
  u64 phase;
  u64 continues_from;  // the cells before this column begin their lines
  u64 fed_from;        // from this column on, x - offset is in the box
};

// What kernels are told of each row of a band.
struct BandRows {
  std::vector<RayInRow> rays;       // for each row, each ray
  std::vector<u8> serves;           // for each row, whether each listed move serves it
  std::vector<u64> first_playable;  // 0 unless play is misere
};

// A checkpoint stores the sets of the lines that go on from before `end_row`. They belong to the
// cells in the last rows: for each ray, as many rows as its step goes back. A Grundy table has a
// bitmap of values for each such cell. Outcomes have one bit, which is set for a P-position.
using ReadSavedRow = std::function<void(std::size_t ray, u64 row, u64 word, std::span<u64> out)>;
Lazy<u64> saved_lines(const Geometry& geometry, u64 end_row, const ReadSavedRow& read = {});

// For a resumed table: calls visit(ray, row, words) for the stored rows.
void for_each_saved_row(const Geometry& geometry,
                        const std::function<void(std::size_t, u64, const Lazy<u64>&)>& visit);

class RayLines : public SetLayout {
 public:
  // A line's set is used again by a later line, but never by one within `open_rows` rows.
  RayLines(const Geometry& geometry, u64 open_rows, u64 words_in_group);

  std::vector<RayShape> shapes;
  u128 lines = 0;
  u64 value_rows;  // the rows in the ring buffer of recent values

  [[nodiscard]] double bytes() const;  // the memory of the sets and the ring buffer

  [[nodiscard]] BandRows describe(const Band& band) const;

  // These two convert between the sets, as one array of words, and what a checkpoint stores.
  [[nodiscard]] Lazy<u64> save(u64 end_row, const Lazy<u64>::Read& read_sets) const;
  void restore(const std::function<void(u64 first, std::span<const u64>)>& write_sets) const;

  // For a table of one row: makes the sets that its first cells, with these values, leave behind.
  void assume_row(std::span<const u32> values, u64* sets) const;

 private:
  // Calls visit(column, count, first word) for runs of a row's cells whose sets lie side by side.
  template <class Visit>
  void for_each_run(std::size_t ray, u64 row, u64 column, u64 end, Visit visit) const;
  void complete_head(u64* set) const;

  const Geometry& geometry_;
  u64 open_rows_;
  std::vector<u64> first_lines_;
  std::vector<u64> pitches_;
};

// Bands for the ray method, in which columns stand in for levels. Their cells are always kept.
class RayBands : public Wavefront {
 public:
  RayBands(const Geometry& geometry, u64 band_rows) : geometry_(geometry), band_rows_(band_rows) {}

  [[nodiscard]] u64 band_count() const override {
    return divide_up(geometry_.rows - geometry_.first_row(), band_rows_);
  }

  [[nodiscard]] Band band(u64 index) const override {
    const u64 first = geometry_.first_row() + index * band_rows_;
    return {first, lesser(first + band_rows_, geometry_.rows), {0, geometry_.columns}};
  }

 protected:
  const Geometry& geometry_;
  u64 band_rows_;
};

// Implements the methods of BandFill that need only the band's stored cells.
class RayBandFill : public BandFill {
 public:
  RayBandFill(const Geometry& geometry, const Band& band)
      : geometry_(geometry),
        end_row_(band.end_row),
        cells_(band.first_row * geometry.columns,
               (band.end_row - band.first_row) * geometry.columns, geometry.digits()) {}

  void read(std::span<const LevelCell> cells, u32* values) override;
  TableTotals take_totals() override;
  CellBlock take_cells() override { return std::move(cells_); }

 protected:
  const Geometry& geometry_;
  u64 end_row_;
  CellBlock cells_;
};

}  // namespace nimbit
