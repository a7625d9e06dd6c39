#include "host/games/any/planner.hpp"

#include "host/base/machine.hpp"
#include "host/cells/cut.hpp"
#include "host/cells/writers.hpp"
#include "host/games/lattice/table.hpp"
#include "host/games/periodicity/cells.hpp"
#include "host/games/periodicity/recognition.hpp"
#include "host/games/subtraction/fill/method.hpp"
#include "kernels/device/devices.hpp"
#include "kernels/move_sieve/cpu/sieve.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

using Wanted = TableRequest::Result;

// Whether a fill has to hand over its cells, and not only count them.
bool needs_cells(const TableRequest& request) {
  return request.wanted != Wanted::kTotals || request.value ||
         request.view.selection().counts() != request.view.long_box();
}

// What blocks need after they are grown, on one core.
double seconds_to_read(const TableRequest& request) {
  if (request.wanted == Wanted::kFewCells) return 0;
  if (request.wanted == Wanted::kMeans) return tuning::kAveragingSeconds;
  return blocks::seconds_to_read(request.view.selection(), request.wanted == Wanted::kTotals);
}

// Whether the job is resumed from a fill of every cell.
bool resumes_dense_fill(const Journal* journal) {
  return journal != nullptr && (journal->has(kFillState) || journal->has(kRecastFillState) ||
                                journal->has(kSwappedState));
}

std::optional<TablePlan> plan_sparse(const TableRequest& request, const MoveSet& game,
                                     const std::vector<u64>& box) {
  const RunOptions& run = request.options.run;
  const Journal* const journal = request.options.journal;
  const u64 value = request.value.value_or(0);
  if (box.size() != 2 || (request.grundy && !request.value) || is_bounded(game) ||
      request.wanted == Wanted::kFewCells || std::ranges::max(box) > kMaxU32 ||
      value >= box[1] / tuning::kSparseLeastColumnsPerValue ||
      box[0] / tuning::kSparseMostRowsPerColumn > box[1])
    return std::nullopt;
  const bool is_resumed = journal != nullptr && journal->has(sparse::kStreamState);
  const bool needs_every_cell = run.backend == Backend::kCuda ||
                                run.backend == Backend::kReference || run.verify == Verify::kCross;
  if (!is_resumed && (needs_every_cell || resumes_dense_fill(journal))) return std::nullopt;
  auto moves = as_rays_and_runs(game, box, {.run = run, .journal = journal});
  if (!moves ||
      moves->runs.size() > 4 * box[0] + count_cells(box) / tuning::kSparseLeastCellsPerRun)
    return std::nullopt;
  sparse::Job job{.rows = box[0],
                  .columns = box[1],
                  .moves = *std::move(moves),
                  .misere = request.game.misere,
                  .values = value + 1};
  if (!is_resumed && sparse::bytes(job) > usable_memory()) return std::nullopt;
  return TablePlan{.seconds = sparse::seconds(job), .sparse = std::move(job)};
}

// A fill of every cell, of the game with this axis and the first swapped.
TablePlan plan_dense(const TableRequest& request, MoveSet game, std::vector<u64> box,
                     std::size_t axis) {
  const auto swap = [axis](auto& entries) { std::swap(entries[0], entries[axis]); };
  swap(box);
  std::ranges::for_each(game.moves, swap);
  for (Family& family : game.families) swap(family.entries);
  for (GeneralFamily& family : game.general) swap(family.entries);
  if (axis != 0) game.sort_moves();
  const RunOptions& run = request.options.run;
  const TableJob job = cut_to_box(game, box, {request.grundy, request.game.misere},
                                  {.run = run, .journal = request.options.journal});
  check_limits(job);
  return {.seconds = fill_seconds(Geometry(job), needs_cells(request), run.threads),
          .job = job,
          .first_axis = axis};
}

// A fill keeps something for each cell of a slice across the first axis, so that axis is best the
// longest. Cells then come in the wrong order, and all have to be kept. That pays only beside the
// sets of Grundy values that rays need.
TablePlan plan_in_best_order(const TableRequest& request, const MoveSet& game,
                             const std::vector<u64>& box) {
  const auto longest = std::max_element(box.rbegin(), box.rend());
  const auto axis = static_cast<std::size_t>(box.rend() - longest - 1);
  const Journal* const journal = request.options.journal;
  const auto with_first = [&](std::size_t first) { return plan_dense(request, game, box, first); };
  if (journal != nullptr && journal->has(kSwappedState)) return with_first(axis);
  if (resumes_dense_fill(journal) || *longest / tuning::kLeastRatioToSwap < box[0])
    return with_first(0);
  if (game.finite() && !needs_cells(request)) {
    const TablePlan given = with_first(0);
    const TablePlan swapped = with_first(axis);
    return 2 * swapped.seconds.value() < given.seconds.value() ? swapped : given;
  }
  if (!is_bounded(game) && request.grundy && box[0] > tuning::kShortRay + 1 &&
      (!needs_cells(request) || axis + 1 == box.size())) {
    if (TablePlan swapped = with_first(axis); !swapped.job.value().rays.empty()) return swapped;
  }
  return with_first(0);
}

// Throws a Refusal if no fill is possible.
TablePlan plan_fill(const TableRequest& request) {
  const std::vector<u64> box = request.view.box();
  if (const auto* rules = std::get_if<FiniteRules>(&request.game.rules))
    return {.seconds = lattice::reach_from(*rules, corner_of({box.begin(), box.end()})).seconds};
  const auto* moves = std::get_if<MoveSet>(&request.game.rules);
  if (moves == nullptr) return {};
  if (std::optional<TablePlan> plan = plan_sparse(request, *moves, box)) return *std::move(plan);
  return plan_in_best_order(request, *moves, box);
}

// The estimate for one core, to hold against a limit. Grundy values take a pass for each value that
// occurs, so near the limit the sieve counts the values at the start of the table.
double one_core_seconds(const TableRequest& request, Geometry geometry) {
  const double seconds = fill_seconds(geometry, needs_cells(request), 1);
  if (!geometry.grundy || !geometry.rays.empty()) return seconds;
  if (!geometry.move_cells)
    return geometry.row_axes() > 0 ? seconds : seconds * lesser(geometry.planes(), 8U) / 2;
  if (seconds < request.most_fill_seconds / 10) return seconds;
  geometry.columns = lesser<u64>(geometry.columns, 1 << 21);
  const double values = std::exp2(cpu::Sieve::best_plan(geometry).digits) / 3;
  return seconds * values / 100;  // fill_seconds() assumes 100 values
}

// `fill` is the plan that the blocks compete with, or null. Throws Undecided.
TablePlan plan_blocks(const TableRequest& request, const TablePlan* fill, const RunOptions& run,
                      const Deadline& deadline, const UseBlocks& use) {
  using namespace tuning;
  const auto table = std::make_shared<blocks::Table>(
      std::get<MoveSet>(request.game.rules), request.view.long_box(),
      Play{request.grundy, request.game.misere}, run);
  const double seconds = fill != nullptr ? fill->seconds.value() : Deadline::kNever;
  const double bytes =
      std::min(blocks::usual_bytes(), fill != nullptr ? kMostBytesInATry : Deadline::kNever);
  // Looking for a device takes longer than most games need, so it is put off until a try has
  // failed.
  const bool device_may_fill =
      fill != nullptr && run.backend == Backend::kAuto &&
      device_gains(Geometry(fill->job.value()), needs_cells(request), run.threads);
  const double at_best = device_may_fill ? kDeviceStartSeconds + seconds / kDeviceGain : seconds;
  try {
    table->grow(deadline.with_work(kShareOfFill * at_best), bytes);
  } catch (const Undecided&) {
    if (!device_may_fill || !cuda::list_devices().devices.empty()) throw;
    table->grow(deadline.with_work(kShareOfFill * seconds), bytes);
  }
  // Blocks that have grown are worth some more work.
  if (use) use(*table, deadline.with_work(4 * kShareOfFill * seconds));
  return {.method = TableMethod::kBlocks,
          .seconds = seconds_to_read(request) / run.threads,
          .blocks = table};
}

// None if the table is to be filled instead.
std::optional<TablePlan> plan_period(const TableRequest& request) {
  const auto* game = std::get_if<MoveSet>(&request.game.rules);
  const RunOptions& run = request.options.run;
  const auto prove = [&](const Deadline& deadline) {
    return TablePlan{.method = TableMethod::kPeriod,
                     .seconds = 0,
                     .period = prove_values(periodic::moves_of(*game, deadline),
                                            {request.grundy, request.game.misere}, deadline)};
  };
  if (request.method != TableMethod::kAuto && request.method != TableMethod::kPeriod) return {};
  if (request.wanted == Wanted::kFewCells || game == nullptr || is_bounded(*game) ||
      !periodic::is_recognised(*game))
    return std::nullopt;
  const mpz_class heaps = request.view.long_box()[0];
  if (request.method == TableMethod::kPeriod ||
      (heaps > tuning::kMostCellsForAFill && run.backend != Backend::kReference &&
       run.backend != Backend::kCuda))
    return prove(request.deadline);
  if (insists_on_a_fill(run)) return std::nullopt;
  try {
    return prove(run.deadline().with_steps(tuning::kTableProofStepsPerCell * heaps.get_d()));
  } catch (const Undecided&) {
    return std::nullopt;
  }
}

Report report_of(const periodic::Proved& period) {
  Report report{.backend = Backend::kCpu, .computed = period.cases, .verified = period.cases};
  report.method = "period";
  report.unit = periodic::kUnit;
  return report;
}

periodic::Tally tally_of(const TableRequest& request, const TablePlan& plan) {
  return tally(plan.period.value().table, request.view.selection(),
               request.grundy ? request.value.value_or(0) : 1, request.options.run.deadline());
}

// The cells have the width that a fill gives them, by the number of moves in the box.
CellStream cells_by_period(const TableRequest& request, const TablePlan& plan) {
  const RunOptions& run = request.options.run;
  periodic::require_readable(request.view.selection());
  if (has_long_values(request, plan)) {
    throw Refusal("Grundy values from 2^32 on can be written only as plain rows, csv or a b-file",
                  "use one of those, or `summary`");
  }
  TableShape shape = request.view.shape(request.grundy && !request.value, 1);
  shape.selected_value = request.value;
  if (shape.grundy) {
    const mpz_class moves =
        tally(periodic::moves_of(std::get<MoveSet>(request.game.rules), run.deadline()),
              Selection::whole(request.view.long_box()), 1, run.deadline())
            .with_value;
    shape.largest_value = std::clamp<mpz_class>(moves, 1, kMaxU32).get_ui();
  }
  return stream_of(plan.period->table, request.view.selection(), shape, run,
                   request.options.journal, report_of(*plan.period));
}

}  // namespace

bool has_long_values(const TableRequest& request, const TablePlan& plan) {
  return plan.period && !request.value && tally_of(request, plan).max > kMaxU32;
}

Report write_long_values(const TableRequest& request, const TablePlan& plan, bool csv,
                         Output& output) {
  const Selection cells = request.view.selection();
  periodic::require_readable(cells);
  const TableShape shape = request.view.shape(true, 1);
  output.require_space(4 * cells.cells().get_d());
  request.options.run.expect_work(shape.cells());
  if (csv) output.write(shape.axes[0] + ",grundy\n");
  for (u64 cell = 0; cell < shape.cells(); ++cell) {
    const mpz_class heap = cells.position(cell)[0];
    output.write((shape.origin.empty() ? std::to_string(cell) : heap.get_str()) +
                 (csv ? ',' : ' ') + plan.period.value().table.at(heap).get_str() + '\n');
    request.options.run.count_work(1);
  }
  return report_of(plan.period.value());
}

bool may_use_blocks(const AnyGame& game, Backend backend) {
  const auto* moves = std::get_if<MoveSet>(&game.rules);
  return moves != nullptr && blocks::serve(*moves) &&
         (backend == Backend::kAuto || backend == Backend::kCpu);
}

TablePlan plan_table(const TableRequest& request, const UseBlocks& use) {
  RunOptions run = request.options.run;
  // The tree is not saved. A resumed job grows it again, which takes no longer than the budget.
  const auto by_blocks = [&](const TablePlan* fill) {
    return save_on_stop(request.options.journal, run.stop, [&](const std::stop_token& stop) {
      run.stop = stop;
      return plan_blocks(request, fill, run, request.deadline.with_stop(stop), use);
    });
  };
  if (request.method == TableMethod::kBlocks) return by_blocks(nullptr);
  if (std::optional<TablePlan> plan = plan_period(request)) return *std::move(plan);
  const bool tries_blocks =
      request.method == TableMethod::kAuto && may_use_blocks(request.game, run.backend);

  std::optional<TablePlan> fill;
  std::string why_no_fill = "the box is too big for a fill";
  try {
    fill = plan_fill(request);
  } catch (const Refusal&) {
    if (!tries_blocks) throw;
  }
  if (fill && fill->job && std::isfinite(request.most_fill_seconds) &&
      one_core_seconds(request, Geometry(*fill->job)) > request.most_fill_seconds) {
    why_no_fill = "a fill would take " + describe_wait(fill->seconds.value());
    if (!tries_blocks) throw Undecided(why_no_fill);
    fill.reset();
  }
  const double least = std::max(tuning::kLeastFillSeconds, seconds_to_read(request) / run.threads);
  try {
    if (tries_blocks && (!fill || fill->seconds >= least))
      return by_blocks(fill ? &*fill : nullptr);
  } catch (const Undecided& error) {
    if (!fill) throw Undecided(error.what(), why_no_fill);
  }
  return *std::move(fill);
}

CellStream cells_of(const TableRequest& request, const TablePlan& plan) {
  if (plan.period) return cells_by_period(request, plan);
  const TableView& view = request.view;
  const TableOptions& options = request.options;
  if (plan.sparse) {
    TableShape shape = view.shape(false, 1);
    shape.selected_value = request.value;
    return sparse::stream(*plan.sparse, sparse::reference_game(*plan.sparse), view.selection(),
                          shape, options.run, options.journal);
  }
  const auto filled = [&] {
    if (!plan.job) return request.game.table(view.box(), request.grundy, options);
    const CellStream table = whole_table(*plan.job, options);
    return plan.first_axis == 0 ? table : swap_axes(table, plan.first_axis);
  };
  const CellStream cells =
      plan.blocks
          ? plan.blocks->stream(view.selection(),
                                view.shape(request.grundy, plan.blocks->rules().largest_value()),
                                options.journal)
          : cut_out(view, filled());
  return request.value ? select_value(cells, *request.value) : cells;
}

ViewTotals totals_of(TableRequest request) {
  request.wanted = Wanted::kTotals;
  blocks::Histogram counts;
  const TablePlan plan = plan_table(request, [&](const auto& table, const Deadline& deadline) {
    counts = table.count(request.view.selection(), deadline);
  });
  if (plan.period) {
    const auto [ones, sum, max] = tally_of(request, plan);
    return {.ones = ones, .sum = sum, .max = max, .report = report_of(*plan.period)};
  }
  if (!plan.blocks) {
    const auto [found, report] = summarise_cells(cells_of(request, plan));
    return {.ones = found.p_positions, .sum = found.sum, .max = found.max, .report = report};
  }
  ViewTotals totals{.report = plan.blocks->report()};
  for (u64 value = 0; value < counts.size(); ++value) {
    if (value == request.value.value_or(0)) totals.ones = counts[value];
    totals.sum += value * counts[value];
    if (counts[value] > 0) totals.max = value;
  }
  return totals;
}

}  // namespace nimbit
