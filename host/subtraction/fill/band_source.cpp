// Fills a table by wavefronts on several threads. The table is cut into bands of consecutive rows,
// and a band is filled level by level. A level needs only earlier levels of its own band and those
// before, so bands run side by side: each is a task, which advances by a slab of levels whenever
// the band before it is far enough ahead.
#include <utility>

#include "host/run/pipeline.hpp"
#include "host/run/relay.hpp"
#include "host/subtraction/fill/band_probe.hpp"
#include "host/subtraction/fill/source.hpp"

namespace nimbit {
namespace {

// The reference recounts about one level in this many, since a recount is costly.
constexpr u64 kLevelsPerRecount = 400'000;

class BandSource final : public TableSource {
 public:
  BandSource(const SourceSetup& setup, std::unique_ptr<Wavefront> wavefront)
      : setup_(setup), wavefront_(std::move(wavefront)), relay_(wavefront_->most_open() + 1) {}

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
    return pipeline_->next();
  }

 private:
  TablePiece fill_band(const Task& task, const CellSample* sample) {
    Relay::Leg leg(relay_, task.index);
    const Geometry& geometry = setup_.geometry;
    const Band band = wavefront_->band(task.index);
    const u64 levels = band.levels.end - band.levels.first;
    const u64 cells = (band.end_row - band.first_row) * geometry.columns;
    std::optional<BandProbe> probe;
    if (sample != nullptr) {
      const bool recount = task.index % divide_up(kLevelsPerRecount, levels) == 0;
      probe.emplace(setup_.game, geometry, band, *sample, recount, setup_.run.seed + task.index);
    }
    TablePiece piece{band.end_row * geometry.columns, {}, {}};
    const auto fill = wavefront_->open(task.index);
    // The next band would overwrite the rows that a checkpoint needs, so it is held back.
    const bool holds_back = setup_.checkpoint_is_due();
    u64 allowed = 0;
    u64 counted = 0;
    for (u64 level = band.levels.first; level < band.levels.end;) {
      if (task.unwanted) throw Abandoned();
      const u64 slab = wavefront_->slab_levels();
      u64 end = std::min((level / slab + 1) * slab, band.levels.end);
      if (probe) end = std::min(end, probe->next_pause(level));
      // A band that has caught up waits until the one before is well ahead. Threads that wake each
      // other at every slab end up sharing one core.
      if (allowed < round_up(end, kLevelGrain)) {
        allowed = leg.await(round_up(end, kLevelGrain) + levels / threads() / 4);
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
    if (saves && band.end_row < geometry.rows) piece.recent = fill->last_rows();
    leg.publish(kMaxU64);
    return piece;
  }

  SourceSetup setup_;
  std::unique_ptr<Wavefront> wavefront_;
  Relay relay_;
  std::optional<Pipeline<TablePiece>> pipeline_;
};

}  // namespace

std::unique_ptr<TableSource> band_source(const SourceSetup& setup,
                                         std::unique_ptr<Wavefront> wavefront) {
  return std::make_unique<BandSource>(setup, std::move(wavefront));
}

}  // namespace nimbit
