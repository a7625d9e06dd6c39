#include "host/subtraction/fill/table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/cells/box.hpp"
#include "host/subtraction/fill/method.hpp"
#include "host/subtraction/fill/option_sample.hpp"
#include "host/subtraction/fill/verify.hpp"
#include "kernels/device/devices.hpp"
#include "kernels/table/block_totals.hpp"

namespace nimbit {
namespace {

// Up to this many options in all, checking every cell takes about a millisecond.
constexpr u64 kAlwaysAffordable = 1 << 17;

struct TableState {
  TableResult result;
  u64 next_cell = 0;
  std::optional<CellBlock> recent;  // the cells that a checkpoint or the next TableRun needs
};

// Fills and verifies the cells from the geometry's first_cell up to its end_cell.
class TableRun {
 public:
  TableRun(const TableJob& job, const Geometry& geometry, const TableOptions& options,
           BackendChoice choice, const BlockSink& sink)
      : game_(reference_game(job)),
        geometry_(geometry),
        options_(options),
        choice_(std::move(choice)),
        sink_(sink) {
    const Verify verify = options.run.verify;
    const bool small = geometry_.cells() <= kAlwaysAffordable / (geometry_.options + 1);
    const bool by_reference = choice_.main == Backend::kReference;
    const bool check_all =
        !by_reference && (verify == Verify::kFull || (verify != Verify::kOff && small));
    const bool keep_cells =
        sink || check_all || verify == Verify::kCross || geometry_.has_many_moves();
    SourceMaker maker(game_, geometry_, options, keep_cells);
    if (check_all) {
      maker.reserve(reference::Table::bytes(game_));
      whole_.emplace(reference_table(game_, geometry_));
    }
    if (options.journal != nullptr) {
      // A checkpoint saves a copy of the rows that later cells need.
      const u64 last = geometry_.cells() - 1;
      maker.reserve(static_cast<double>(last - geometry_.first_needed(last)) * geometry_.digits() /
                    8);
    }
    main_ = maker.make_main(choice_.main);
    if (verify == Verify::kCross) cross_ = maker.make_cross_check(choice_.cross, *main_);
    remark_ = choice_.remark;
    if (!maker.remark().empty()) remark_ += (remark_.empty() ? "" : "; ") + maker.remark();
    if (check_all || by_reference || verify == Verify::kOff) return;
    if (sink && geometry_.first_cell == 0) start_.emplace(game_, options.run.whole_check_seconds);
    const auto edge = [&](u64 random) { return main_->edge(random); };
    const u64 size = sample_size(geometry_, choice_.main);
    if (geometry_.has_many_moves()) {
      option_sample_.emplace(game_, geometry_.cells(), size, edge, options.run.seed);
    } else {
      sample_.emplace(game_, geometry_, size, edge, options.run.seed);
    }
  }

  void run(TableState& state) {
    if (choice_.main != Backend::kCuda && !(cross_ && choice_.cross == Backend::kCuda))
      choice_.devices.clear();
    on_device_of(choice_, 0, [&] { take_pieces(state); });
  }

 private:
  void take_pieces(TableState& state) {
    const u64 cells = geometry_.end_cell - geometry_.first_cell;
    Report& report = state.result.report;
    report.backend = choice_.main;
    report.remark = remark_;
    report.threads = main_->threads();
    report.computed += cells;
    if (whole_ || choice_.main == Backend::kReference) report.verified += cells;
    options_.run.expect_work(cells);
    TableTotals totals;
    u64 sampled = 0;
    while (auto piece = main_->next(sample_ ? &*sample_ : nullptr)) {
      if (piece->cells) check_cells(*piece->cells, piece->totals);
      if (sample_) sampled += sample_->check_up_to(piece->end_cell);
      if (option_sample_) sampled += option_sample_->check(piece->cells.value());
      if (sink_) sink_(piece->cells.value());
      totals += piece->totals;
      state.result.totals += piece->totals;
      state.next_cell = piece->end_cell;
      // A resumed table has no more use for the cells that it began with, which may be many.
      state.recent.reset();
      if (!piece->recent) continue;
      if (piece->cells)
        compare_blocks(game_, *piece->recent, "a checkpoint", *piece->cells, "the table");
      state.recent = std::move(piece->recent);
      save_if_due(options_.journal);
      if (state.next_cell < geometry_.end_cell) state.recent.reset();
    }
    // Some of the sampled cells lie in the start that was checked whole.
    report.verified += std::max(sampled, start_ ? start_->verified() : 0);
    if (cross_) {
      compare_totals("the whole table", totals, cross_totals_);
      report.compared_with = describe_cross_check(choice_);
    }
  }

  void check_cells(const CellBlock& block, TableTotals totals) {
    if (sample_) sample_->collect(block);
    if (start_) start_->check(block);
    if (whole_) {
      const TableTotals expected = check_block(game_, *whole_, block);
      compare_totals(fmt::format("cells {}..{}", block.first(), block.end() - 1), totals, expected);
    }
    // An interrupted run never reaches the final comparison of totals, so each block is recounted.
    if (cross_ && options_.journal != nullptr) {
      compare_totals(fmt::format("cells {}..{}", block.first(), block.end() - 1), totals,
                     totals_of(block, block.first(), block.end(), geometry_.grundy));
    }
    for (u64 compared = block.first(); cross_ && compared < block.end();) {
      if (!cross_piece_ || cross_piece_->end_cell <= compared) {
        cross_piece_.reset();
        cross_piece_ = cross_->next(nullptr);
        cross_totals_ += cross_piece_.value().totals;
      }
      compare_blocks(game_, block, name_of(choice_.main), cross_piece_->cells.value(),
                     describe_cross_check(choice_));
      compared = cross_piece_->end_cell;
    }
  }

  reference::Game game_;
  const Geometry& geometry_;
  const TableOptions& options_;
  BackendChoice choice_;
  const BlockSink& sink_;
  std::string remark_;
  std::optional<reference::Table> whole_;
  std::optional<StartCheck> start_;
  std::optional<CellSample> sample_;
  std::optional<OptionSample> option_sample_;
  std::unique_ptr<TableSource> main_;
  std::unique_ptr<TableSource> cross_;
  std::optional<TablePiece> cross_piece_;
  TableTotals cross_totals_;
};

// A lower bound on the P-positions: every position with a move is one, or has a move to one.
double least_p_positions(const Geometry& geometry) {
  double with_a_move = geometry.misere ? 0 : static_cast<double>(geometry.cells());
  for (const auto& move : geometry.moves) {
    double cells = 1;
    for (std::size_t axis = 0; axis < geometry.sizes.size(); ++axis) {
      cells *= static_cast<double>(geometry.sizes[axis] - move.delta[axis]);
    }
    with_a_move = std::max(with_a_move, cells);
  }
  return with_a_move / static_cast<double>(geometry.options + 1);
}

// The same game in a box of about `cells` cells, as near to a cube as the job's box allows.
TableJob in_smaller_box(TableJob job, u64 cells) {
  while (count_cells(job.sizes) > cells) {
    u64& longest = *std::ranges::max_element(job.sizes);
    longest -= divide_up(longest, 16);
  }
  std::erase_if(job.rays, [&](const Ray& ray) {
    Point first{};
    std::ranges::transform(ray.offset, ray.step, first.begin(), std::plus{});
    return !fits_box(first, job.sizes);
  });
  return job;
}

// A device's speed depends on the width of a level, which no smaller box shows. So it fills some
// levels of the real table, a quarter of the way through the first band: they have the mean width.
double time_real_levels(const Geometry& geometry) {
  const auto bands =
      cuda::make_wavefront(geometry, {.compiled = choose_device_kernel(geometry).compiled}, false);
  const LevelRange levels = bands->band(0).levels;
  const u64 count = levels.end - levels.first;
  const u64 start = levels.first + count / 4;
  const auto fill = bands->open(0);
  const double each = seconds_for_each(1, levels.end - start, [&](u64 timed) {
    fill->skip_to(start);
    fill->advance(start + timed);
  });
  return each * static_cast<double>(count) * static_cast<double>(bands->band_count());
}

// Times short pieces of a table, so that `auto` can take the back end that is really faster.
// Returns the seconds that the whole table would take. The job's moves have to be listed or rays.
double estimate_table(const BackendChoice& choice, const TableJob& job, unsigned threads) {
  constexpr u64 kLeastCells = 1 << 10;
  double seconds = 0;
  on_device_of(choice, 0, [&] {
    const Geometry geometry(job);
    if (choice.main == Backend::kCuda && job.rays.empty()) {
      seconds = time_real_levels(geometry);
      return;
    }
    const TableOptions options{
        {.backend = choice.main, .threads = threads, .verify = Verify::kOff}};
    const double each = seconds_for_each(kLeastCells, geometry.cells(), [&](u64 cells) {
      fill_table_on(choice, in_smaller_box(job, cells), options);
    });
    seconds = each * static_cast<double>(geometry.cells());
  });
  return seconds;
}

}  // namespace

void check_limits(const TableJob& job) {
  const u128 cells = count_cells(job.sizes);
  const u64 largest_value = Geometry(job).largest_value();
  if (largest_value >= kMaxU32) {
    throw Refusal("the box is too big: its Grundy values could reach 2^32", "make it smaller");
  }
  if (cells * largest_value > kMaxU64) {
    throw Refusal("the box is too big: its Grundy values could add up to 2^64", "make it smaller");
  }
}

TableResult fill_table(const TableJob& job, const TableOptions& options, const BlockSink& sink) {
  check_limits(job);
  const bool keep_cells =
      sink || options.run.verify == Verify::kCross || options.run.verify == Verify::kFull;
  const Geometry geometry(job);
  const unsigned threads = options.run.threads;
  const DeviceOffer offer{
      .may_gain = device_gains(geometry, keep_cells, threads),
      .self_test = [&] { self_test_device_tables(geometry); },
      .estimate = [&](const BackendChoice& on) { return estimate_table(on, job, threads); }};
  const BackendChoice choice = choose_backend(options.run, offer);
  return fill_table_on(choice, job, options, sink);
}

TableResult fill_table_on(const BackendChoice& choice, const TableJob& job,
                          const TableOptions& options, const BlockSink& sink) {
  Geometry geometry(job);
  TableState state;
  const SavedState kept(options.journal, "table", [&](Archive& archive) {
    TableTotals& totals = state.result.totals;
    archive(state.next_cell, totals.p_positions, totals.sum, totals.max);
    Archive::require(state.next_cell < geometry.cells());
    if (archive.restoring()) {
      const u64 first = geometry.first_needed(state.next_cell);
      state.recent.emplace(first, state.next_cell - first, geometry.digits());
    }
    archive.words(state.recent.value().words());
  });
  const auto fill_up_to = [&](u64 end, const TableOptions& how, const BackendChoice& where) {
    if (state.next_cell == end) return;
    geometry.first_cell = state.next_cell;
    geometry.end_cell = end;
    geometry.before = state.recent ? &*state.recent : nullptr;
    TableRun(job, geometry, how, where, sink).run(state);
  };
  if (choice.main != Backend::kReference || options.run.verify == Verify::kCross) {
    // A checkpoint may lie where no band can begin, so the CPU fills rows up to the next band.
    TableOptions by_rows = options;
    by_rows.method = TableMethod::kRows;
    fill_up_to(geometry.next_band_start(state.next_cell), by_rows, {Backend::kCpu, Backend::kCpu});
  }
  fill_up_to(geometry.cells(), options, choice);
  return std::move(state.result);
}

CellStream whole_table(const TableJob& job, const TableOptions& options) {
  check_limits(job);
  const Geometry geometry(job);
  return {{job.sizes, axis_names(job.sizes.size()), job.grundy, geometry.largest_value(),
           least_p_positions(geometry)},
          [job, options](const BlockSink& sink) { return fill_table(job, options, sink).report; },
          options.journal,
          [job, options] { return fill_table(job, options); }};
}

}  // namespace nimbit
