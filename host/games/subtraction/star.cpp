#include "host/games/subtraction/star.hpp"

#include <algorithm>
#include <deque>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/games/periodicity/search.hpp"
#include "host/games/periodicity/series.hpp"
#include "host/games/subtraction/fill/method.hpp"
#include "host/games/subtraction/fill/option_sample.hpp"
#include "host/games/subtraction/fill/sieve_threads.hpp"
#include "host/games/subtraction/fill/verify.hpp"
#include "host/run/backend.hpp"
#include "kernels/move_sieve/cpu/outcome_sieve.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

constexpr const char* kRemedy = "make the box smaller";

void add_members(const CellBlock& block, std::vector<u64>& cells) {
  const u64 count = cells.size() + totals_of(block, block.first(), block.end(), false).p_positions;
  if (count > cells.capacity()) {
    require_memory(48 * static_cast<double>(count), "a star iterate with so many moves", kRemedy);
    cells.reserve(std::max<u64>(count, 2 * cells.size()));
  }
  block.for_each_odd([&](u64 cell) {
    if (cell > 0) cells.push_back(cell);
  });
}

// The steps for each cell that may go into a way around the sieve.
double steps_to_spare(const TableJob& table) {
  return tuning::kSieveStepsForAMove * static_cast<double>(table.move_cells->size()) / 2;
}

// The P-positions of one heap, if the moves repeat early in the box and those of the P-positions
// too.
std::optional<std::vector<u64>> by_period(const TableJob& table, const Deadline& deadline) {
  constexpr u64 kMostHeapsSeen = 1 << 23;
  const u64 heaps = table.sizes[0];
  const periodic::Table moves =
      periodic::fold_members(*table.move_cells, std::min(heaps, kMostHeapsSeen));
  if (moves.side() > heaps / 4 || members_below(moves, heaps) != *table.move_cells)
    return std::nullopt;
  try {
    const Deadline work = deadline.with_steps(steps_to_spare(table) * static_cast<double>(heaps));
    const periodic::Table found = prove_values(moves, table.play, work).table;
    const auto share = static_cast<double>(std::ranges::count(found.values, 1U)) /
                       static_cast<double>(found.side());
    require_memory(24 * share * static_cast<double>(heaps), "this star iterate", kRemedy);
    return members_below(found, heaps);
  } catch (const Undecided&) {
    return std::nullopt;
  }
}

std::optional<std::vector<u64>> by_series(const TableJob& table, const RunOptions& run) {
  const auto fill_corner = [&](const CellList& moves, const std::vector<u64>& sides) {
    std::vector<u64> cells;
    fill_table(job_with_moves(moves, sides, table.play),
               {{.backend = Backend::kCpu, .verify = Verify::kOff, .stop = run.stop}},
               [&](const CellBlock& block) { add_members(block, cells); });
    return cells;
  };
  return periodic::p_positions_by_series({.rows = table.sizes[0],
                                          .columns = table.sizes[1],
                                          .moves = *table.move_cells,
                                          .misere = table.play.misere,
                                          .fill_corner = fill_corner},
                                         run.deadline());
}

// Compares a sample of the table that has these P-positions with the reference.
Report verify_members(const TableJob& table, const std::vector<u64>& members,
                      const RunOptions& run) {
  const Geometry geometry(table);
  Report report{.backend = Backend::kCpu, .computed = geometry.cells()};
  if (run.verify == Verify::kOff) return report;
  CellBlock cells(0, geometry.cells(), 1);
  for (const u64 member : members) cells.set(member, 1);
  const auto game = reference_game(table);
  const auto row_start = [&](u64 random) { return random % geometry.rows * geometry.columns; };
  report.verified =
      OptionSample(game, geometry, sample_size(geometry, Backend::kCpu), row_start, run.seed)
          .check(cells);
  return report;
}

class StarRun {
 public:
  StarRun(const MoveSet& game, const StarJob& job, const TableOptions& options)
      : job_(job),
        options_(options),
        cells_(count_cells(job.sizes)),
        ahead_{std::make_shared<std::vector<u64>>(
            *list_moves(game, job.sizes, false, {.run = options.run, .journal = options.journal}))},
        first_job_(cut_to_box(game, job.sizes, {.misere = job.misere},
                              {.run = options.run, .journal = options.journal})),
        kept_(options.journal, "star", [this](Archive& archive) { list(archive); }) {
    if (step_ > 0 || ahead_.size() > 1) return;
    add_iterate(star(first_job_));
    result_.reflexive = job.misere && *ahead_[0] == *ahead_[1];
  }

  // Misere play has settled when an iterate recurs at once, and normal play when an even one does
  // after two steps.
  StarResult iterate(const std::function<void(u64, u64)>& on_step) {
    const u64 period = job_.misere ? 1 : 2;
    const u64 wanted = job_.steps.value_or(kMaxU64);
    for (;; ++step_, ahead_.pop_front()) {
      if (std::exchange(steps_told_, step_ + 1) == step_) on_step(step_, ahead_[0]->size());
      if (step_ % period == 0) {
        while (ahead_.size() <= period) add_iterate(star(ahead_.back()));
        result_.settled = *ahead_[0] == *ahead_[period];
        if (step_ == 0) result_.reflexive = result_.settled;
      }
      result_.steps = step_;
      if (result_.settled || step_ == wanted) {
        const u64 more = job_.steps ? wanted - step_ : 0;
        for (u64 i = 0; job_.keep_all && i < more; ++i) keep(*ahead_[i % period]);
        keep(*ahead_[more % period]);
        return std::move(result_);
      }
      if (job_.keep_all) keep(*ahead_[0]);
    }
  }

  // The limit is the one reflexive set with the game's minimal moves, and is checked as that.
  StarResult limit() {
    if (ahead_.size() == 2) add_iterate(sieve_limit(ahead_[0]));
    const CellList limit = ahead_.at(2);
    if (options_.run.verify != Verify::kOff) {
      const auto first_playable = [&](const CellList& moves) {
        return cpu::first_playable_columns(geometry_of(moves));
      };
      if (first_playable(limit) != first_playable(ahead_[1])) {
        throw Mismatch("the limit has other terminal positions than the game's first iterate");
      }
      if (star(limit) != *limit) throw Mismatch("the limit is not its own star");
    }
    result_.settled = true;
    keep(*limit);
    return std::move(result_);
  }

 private:
  void list(Archive& archive) {
    u64 lists = ahead_.size();
    u64 sets = result_.sets.size();
    archive(step_, steps_told_, result_.reflexive, lists, sets);
    Archive::require(lists >= 1 && lists <= 3 && sets <= step_ &&
                     (job_.misere || step_ % 2 == 0 || lists > 1));
    while (ahead_.size() < lists) ahead_.push_back(std::make_shared<std::vector<u64>>());
    const auto list_cells = [&](std::vector<u64>& cells) {
      archive.list(cells);
      Archive::require(std::ranges::is_sorted(cells) && (cells.empty() || cells.back() < cells_));
    };
    for (const auto& cells : ahead_) list_cells(*cells);
    list_cells(members_);
    for (u64 i = 0; i < sets; ++i) {
      if (archive.restoring()) keep({});
      archive.words(result_.sets[i].words());
    }
  }

  void add_iterate(std::vector<u64> cells) {
    ahead_.push_back(std::make_shared<std::vector<u64>>(std::move(cells)));
    // The first is not yet compared with the game.
    if (step_ > 0 || ahead_.size() > 2) save_if_due(options_.journal);
  }

  [[nodiscard]] Geometry geometry_of(const CellList& moves) const {
    return Geometry(
        TableJob{.sizes = job_.sizes, .moves = {}, .play = {.misere = true}, .move_cells = moves});
  }

  std::vector<u64> sieve_limit(const CellList& given) {
    constexpr u64 kCellsInAWrite = 1 << 22;
    constexpr cpu::SievePlan kPlan{.reflexive = true};
    Geometry geometry = geometry_of(given);
    require_memory(cpu::Sieve::bytes(geometry, kPlan), "this limit", kRemedy);
    Backend backend =
        choose_backend(options_.run, {.self_test = [&] { self_test_device_tables(geometry); }})
            .main;
    const auto engine =
        make_sieve_engine(backend, options_.run, cpu::Sieve::pool_bytes(geometry, kPlan),
                          options_.tiling.least_shared_work);
    u64 cell = 0;
    const SavedState kept(options_.journal, "limit", [&](Archive& archive) {
      archive(cell);
      Archive::require(cell < cells_ && (members_.empty() || members_.back() < cell));
    });
    geometry.first_cell = cell;
    cpu::OutcomeSieve sieve(geometry, kPlan, engine.get());
    for (const u64 member : members_) sieve.assume(member);
    options_.run.expect_work(cells_ - cell);
    const u64 each =
        options_.tiling.band_rows != 0 ? 8 * options_.tiling.band_rows : kCellsInAWrite;
    while (cell < cells_) {
      const CellBlock block = sieve.next(std::min(each, cells_ - cell));
      add_members(block, members_);
      options_.run.count_work(block.count());
      if ((cell = block.end()) < cells_) save_if_due(options_.journal);
    }
    return std::exchange(members_, {});
  }

  std::vector<u64> star(const CellList& moves) {
    return star(job_with_moves(moves, job_.sizes, {.misere = job_.misere}));
  }

  // Finds the members of the next set in linear time, if the sets are periodic enough for that.
  std::optional<Report> use_periods(const TableJob& table) {
    const RunOptions& run = options_.run;
    Journal* const journal = options_.journal;
    const std::size_t dimensions = table.sizes.size();
    if (!table.move_cells || dimensions > 2 || steps_to_spare(table) < tuning::kSeriesSteps ||
        (dimensions == 2 && cells_ < tuning::kLeastCellsForSeries) || insists_on_a_fill(run) ||
        (journal != nullptr && journal->has("table")))
      return std::nullopt;
    std::optional<std::vector<u64>> found = wait_for(journal, [&] {
      return dimensions == 1 ? by_period(table, run.deadline()) : by_series(table, run);
    });
    if (!found) return std::nullopt;
    Report report = verify_members(table, *found, run);
    members_ = *std::move(found);
    if (!job_.misere) members_.erase(members_.begin());
    return report;
  }

  std::vector<u64> star(const TableJob& table) {
    const auto add = [&](const CellBlock& block) { add_members(block, members_); };
    const std::optional<Report> quick = use_periods(table);
    Report report = quick ? *quick : fill_table(table, options_, add).report;
    report.computed += result_.report.computed;
    report.verified += result_.report.verified;
    report.threads = std::max(report.threads, result_.report.threads);
    if (result_.report.backend == Backend::kCuda) report.backend = Backend::kCuda;
    if (result_.report.computed > 0 && report.remark != result_.report.remark)
      report.remark.clear();
    result_.report = report;
    return std::exchange(members_, {});
  }

  void keep(const std::vector<u64>& moves) {
    require_memory(static_cast<double>(result_.sets.size() + 1) * static_cast<double>(cells_) / 8,
                   "keeping every iterate", kRemedy);
    CellBlock& set = result_.sets.emplace_back(0, cells_, 1);
    for (const u64 move : moves) set.set(move, 1);
    result_.moves = moves.size();
  }

  const StarJob& job_;
  const TableOptions& options_;
  u64 cells_;
  StarResult result_;
  u64 step_ = 0;
  u64 steps_told_ = 0;

  // The iterates from step_ on. For the limit: the game, its star, and the limit.
  std::deque<std::shared_ptr<std::vector<u64>>> ahead_;
  std::vector<u64> members_;  // the cells found so far of the iterate being computed
  TableJob first_job_;
  SavedState kept_;
};

}  // namespace

StarResult iterate_star(const MoveSet& game, const StarJob& job, const TableOptions& options,
                        const std::function<void(u64, u64)>& on_step) {
  const auto cells = static_cast<double>(count_cells(job.sizes));
  const double kept = job.keep_all ? static_cast<double>(job.steps.value_or(0)) + 1 : 1;
  // The sieve's bitmaps double with each axis past the first.
  require_memory(
      kept * (cells / 8 + 1024) + cells / 4 * static_cast<double>(u64{1} << (job.sizes.size() - 1)),
      "the star operator in this box", kRemedy);
  StarRun run(game, job, options);
  if (!job.limit) return run.iterate(on_step);
  if (options.run.backend != Backend::kReference) return run.limit();
  StarResult result = run.iterate([](u64, u64) {});
  result.steps.reset();
  return result;
}

}  // namespace nimbit
