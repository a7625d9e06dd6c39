// Fills a table by wavefronts on several threads. The table is cut into bands of consecutive rows,
// and a band is filled level by level. A level needs only earlier levels of its own band and the
// bands before, so bands run side by side: each is a task, which advances by a slab of levels
// whenever the band before it is far enough ahead.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/games/subtraction/fill/cell_sample.hpp"
#include "host/games/subtraction/fill/source.hpp"
#include "host/games/subtraction/fill/verify.hpp"
#include "host/run/pipeline.hpp"
#include "host/run/relay.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

// A cell of one long row may have thousands of options, and a stop should not wait for long.
constexpr u64 kColumnsBetweenSaves = 1 << 11;

constexpr std::size_t kMostRecounted = 1 << 14;

std::vector<u32> read_cells(BandFill& fill, std::span<const LevelCell> cells) {
  std::vector<u32> values(cells.size());
  for (std::size_t done = 0; done < cells.size(); done += kMostCellsRead) {
    fill.read(cells.subspan(done, std::min(kMostCellsRead, cells.size() - done)), &values[done]);
  }
  return values;
}

// Verifies a band whose cells are only counted, and never leave the back end. It pauses the fill to
// read the cells that a CellSample needs, and to have the reference recount one whole level.
class BandProbe {
 public:
  BandProbe(const reference::SubtractionGame& game, const Geometry& geometry, const Band& band,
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

  // The next level after `level` before which the fill has to pause.
  [[nodiscard]] u64 next_pause(u64 level) const {
    u64 pause = entries_.empty() ? kMaxU64 : entries_.back().due + 1;
    if (level <= recount_level_) pause = std::min(pause, std::max(recount_level_, level + 1));
    return pause;
  }

  // Call it once the levels before `level` are filled. Totals taken from the fill go to `totals`.
  void pause(BandFill& fill, u64 level, TableTotals& totals) {
    if (level == recount_level_) totals += fill.take_totals();
    if (level - 1 == recount_level_) {
      const TableTotals found = fill.take_totals();
      totals += found;
      reference::Tally tally;
      for (const u32 value : read_cells(fill, recount_cells_)) tally.add(game_, value);
      compare_totals(fmt::format("level {} in rows {}..{}", recount_level_, band_.first_row,
                                 band_.end_row - 1),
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

 private:
  // Lists the band's cells in this level, or returns false if they are too many. Among rows that
  // differ only in their last coordinate, the rows with a cell in the level are consecutive.
  bool list_level(u64 level) {
    recount_cells_.clear();
    const u64 line_rows = geometry_.sizes[geometry_.row_axes() - 1];
    for (u64 row = band_.first_row; row < band_.end_row;) {
      const u64 end = std::min(band_.end_row, (row / line_rows + 1) * line_rows);
      const u64 started = minus_or_zero(level + 1, geometry_.level_of_row(row));
      for (u64 i = minus_or_zero(started, geometry_.columns); i < std::min(started, end - row);
           ++i) {
        if (recount_cells_.size() == kMostRecounted) return false;
        recount_cells_.push_back({row + i, level});
      }
      row = end;
    }
    return true;
  }

  const reference::SubtractionGame& game_;
  const Geometry& geometry_;
  Band band_;
  std::vector<CellSample::Entry> entries_;  // sorted so that the last is needed first
  u64 recount_level_ = kMaxU64;
  std::vector<LevelCell> recount_cells_;
};

class BandSource final : public TableSource {
 public:
  BandSource(const SourceSetup& setup, std::unique_ptr<Wavefront> wavefront)
      : setup_(setup), wavefront_(std::move(wavefront)), relay_(wavefront_->most_open() + 1) {}

  BandSource(const BandSource&) = delete;
  BandSource& operator=(const BandSource&) = delete;
  ~BandSource() override { release(kMaxU64); }

  [[nodiscard]] u64 edge(u64 random) const override {
    const u64 bands = wavefront_->band_count();
    return wavefront_->band(bands == 1 ? 0 : 1 + random % (bands - 1)).first_row *
           setup_.geometry.columns;
  }

  [[nodiscard]] unsigned threads() const override { return wavefront_->most_open(); }

  std::optional<TablePiece> next(const CellSample* sample) override {
    if (!pipeline_) {
      const bool alone = setup_.run.threads == 1 || wavefront_->band_count() == 1;
      const CellSample* probed = setup_.keep_cells ? nullptr : sample;
      pipeline_.emplace(
          PipelineShape{wavefront_->band_count(), alone ? 0 : threads(), threads() + 1},
          [this, probed](const Task& task) { return fill_band(task, probed); });
    }
    release(taken_++);
    return pipeline_->next();
  }

 private:
  void release(u64 pieces) {
    released_ = pieces;
    released_.notify_all();
  }

  // A band must not change what the halo of the band before it reads, while that is in use.
  void await_release() const {
    for (u64 seen = 0; (seen = released_) < held_;) released_.wait(seen);
  }

  // Saves or restores the cells of a table of one row, up to the column `level`.
  void list_row(Archive& archive, BandFill& fill, u64& level) const {
    archive(level);
    Archive::require(level <= setup_.geometry.columns);
    CellBlock& cells = *fill.cells_so_far();
    for (u32 digit = 0; digit < cells.digits(); ++digit)
      archive.words({cells.plane(digit), CellBlock::plane_words(level)});
    if (!archive.restoring()) return;
    for (u64 cell = 0; cell < level; ++cell)
      Archive::require(cells.value(cell) <= setup_.geometry.largest_value());
    fill.assume(level);
  }

  TablePiece fill_band(const Task& task, const CellSample* sample) {
    Relay::Leg leg(relay_, task.index);
    const Geometry& geometry = setup_.geometry;
    const Band band = wavefront_->band(task.index);
    const u64 levels = band.levels.end - band.levels.first;
    const u64 cells = (band.end_row - band.first_row) * geometry.columns;
    std::optional<BandProbe> probe;
    if (sample != nullptr) {
      const bool recount = task.index % divide_up(tuning::kLevelsForEachRecounted, levels) == 0;
      probe.emplace(setup_.game, geometry, band, *sample, recount, setup_.run.seed + task.index);
    }
    TablePiece piece{band.end_row * geometry.columns, {}, {}};
    await_release();
    const auto fill = wavefront_->open(task.index);
    // The next band would overwrite the rows that a checkpoint needs, so it is held back.
    const bool holds_back = setup_.checkpoint_is_due();
    u64 allowed = 0;
    u64 counted = 0;
    u64 level = band.levels.first;
    // The only band of such a table runs on the job's own thread, which may therefore save.
    Journal* const row_journal = fill->cells_so_far() != nullptr ? setup_.journal : nullptr;
    const SavedState kept(row_journal, "row",
                          [&](Archive& archive) { list_row(archive, *fill, level); });
    for (; level < band.levels.end; save_if_due(row_journal)) {
      if (task.unwanted) throw Abandoned();
      const u64 slab = std::min(wavefront_->slab_levels(),
                                row_journal != nullptr ? kColumnsBetweenSaves : kMaxU64);
      u64 end = std::min((level / slab + 1) * slab, band.levels.end);
      if (probe) end = std::min(end, probe->next_pause(level));
      // A band that has caught up waits until the one before is well ahead. Threads that wake each
      // other at every slab end up sharing one core.
      if (allowed < round_up(end, kLevelGrain)) {
        allowed = leg.await(round_up(end, kLevelGrain) + levels / threads() / 4);
        await_release();
      }
      fill->advance(end);
      level = end;
      if (!holds_back) leg.publish(level);
      if (probe) probe->pause(*fill, level, piece.totals);
      const u64 done = low_word(u128{cells} * (level - band.levels.first) / levels);
      setup_.run.count_work(done - std::exchange(counted, done));
    }
    piece.totals += fill->take_totals();
    if (setup_.keep_cells) piece.cells = fill->take_cells();
    // This band ends only after the one before, whose last levels a later band may still need.
    static_cast<void>(leg.await(kMaxU64));
    const bool saves = holds_back || (threads() == 1 && setup_.checkpoint_is_due());
    if (saves && band.end_row < geometry.rows) {
      piece.halo = fill->halo();
      held_ = task.index + 1;
    }
    leg.publish(kMaxU64);
    return piece;
  }

  SourceSetup setup_;
  std::unique_ptr<Wavefront> wavefront_;
  Relay relay_;
  u64 taken_ = 0;
  std::atomic<u64> released_ = 0;  // the pieces that the caller is done with
  std::atomic<u64> held_ = 0;      // the pieces up to the latest that has a halo
  std::optional<Pipeline<TablePiece>> pipeline_;
};

}  // namespace

std::unique_ptr<TableSource> band_source(const SourceSetup& setup,
                                         std::unique_ptr<Wavefront> wavefront) {
  return std::make_unique<BandSource>(setup, std::move(wavefront));
}

}  // namespace nimbit
