#include "host/subtraction/fill/band_probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/subtraction/fill/verify.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kMostRecounted = 1 << 14;

std::vector<u32> read_cells(BandFill& fill, std::span<const LevelCell> cells) {
  std::vector<u32> values(cells.size());
  for (std::size_t done = 0; done < cells.size(); done += kMostCellsRead) {
    fill.read(cells.subspan(done, std::min(kMostCellsRead, cells.size() - done)), &values[done]);
  }
  return values;
}

}  // namespace

BandProbe::BandProbe(const reference::Game& game, const Geometry& geometry, const Band& band,
                     const CellSample& sample, bool recount, u64 seed)
    : game_(game), geometry_(geometry), band_(band) {
  const auto wanted =
      sample.wanted(band.first_row * geometry.columns, band.end_row * geometry.columns);
  entries_.assign(wanted.begin(), wanted.end());
  // A cell that a later band needs is read when this band ends, at the latest.
  for (auto& entry : entries_) entry.due = std::min(entry.due, band.levels.end - 1);
  std::ranges::sort(entries_, std::greater{}, &CellSample::Entry::due);
  if (!recount) return;
  // A level with too many cells to recount is replaced by an earlier one, which is shorter.
  const LevelRange own = geometry.levels_of(band.first_row, band.end_row);
  u64 offset = std::mt19937_64(seed)() % (own.end - own.first);
  while (!list_level(own.first + offset)) offset /= 2;
  recount_level_ = own.first + offset;
}

// Lists the band's cells in this level, or returns false if they are too many. Among rows that
// differ only in their last coordinate, those with a cell in the level are consecutive.
bool BandProbe::list_level(u64 level) {
  recount_cells_.clear();
  const u64 line_rows = geometry_.sizes[geometry_.row_axes() - 1];
  for (u64 row = band_.first_row; row < band_.end_row;) {
    const u64 end = std::min(band_.end_row, (row / line_rows + 1) * line_rows);
    const u64 started = minus_or_zero(level + 1, geometry_.level_of_row(row));
    for (u64 i = minus_or_zero(started, geometry_.columns); i < std::min(started, end - row); ++i) {
      if (recount_cells_.size() == kMostRecounted) return false;
      recount_cells_.push_back({row + i, level});
    }
    row = end;
  }
  return true;
}

u64 BandProbe::next_pause(u64 level) const {
  u64 pause = entries_.empty() ? kMaxU64 : entries_.back().due + 1;
  if (level <= recount_level_) pause = std::min(pause, std::max(recount_level_, level + 1));
  return pause;
}

void BandProbe::pause(BandFill& fill, u64 level, TableTotals& totals) {
  if (level == recount_level_) totals += fill.take_totals();
  if (level - 1 == recount_level_) {
    const TableTotals found = fill.take_totals();
    totals += found;
    reference::Tally tally;
    for (const u32 value : read_cells(fill, recount_cells_)) tally.add(game_, value);
    compare_totals(
        fmt::format("level {} in rows {}..{}", recount_level_, band_.first_row, band_.end_row - 1),
        found, totals_from(tally));
  }
  std::vector<LevelCell> cells;
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && entry->due < level; ++entry) {
    const u64 row = entry->cell / geometry_.columns;
    cells.push_back({row, geometry_.level_of_row(row) + entry->cell % geometry_.columns});
  }
  for (const u32 value : read_cells(fill, cells)) {
    *entries_.back().value = value;
    entries_.pop_back();
  }
}

}  // namespace nimbit
