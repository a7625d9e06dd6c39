#include "host/games/subtraction/blocks/table.hpp"

#include <random>

#include "host/games/subtraction/blocks/cursor.hpp"
#include "host/games/subtraction/blocks/means.hpp"
#include "host/games/subtraction/blocks/verify.hpp"
#include "host/run/pipeline.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::blocks {
namespace {

constexpr u64 kCrossCheckStretch = 3;

// The values in a box depend only on the moves that fit in it.
FiniteRules rules_in(MoveSet game, const LongPoint& box, Play play) {
  std::erase_if(game.moves, [&](const Point& move) {
    return !std::equal(box.begin(), box.end(), move.begin(), std::greater{});
  });
  return finite_rules(game, play);
}

// Blocks meet a selection in about as many ways as there are cells between two of its own. Where
// the cells are few beside that, it is quicker to read them.
bool is_quicker_read(const Selection& cells) {
  mpz_class most = 1 << 12;
  for (const Selection::Run& run : cells.runs) {
    mpz_class length = 0;
    for (const mpz_class& entry : run.step) length += abs(entry);
    most *= length;
  }
  return cells.cells() <= std::min(most, mpz_class(kMostCells));
}

void require_same(bool same, std::string_view what) {
  if (!same) throw Mismatch(std::string(what) + " differ between two trees of blocks");
}

}  // namespace

Table::Table(const MoveSet& game, const LongPoint& box, Play play, RunOptions options,
             Intercepts intercepts)
    : options_(std::move(options)),
      intercepts_(std::move(intercepts)),
      tree_(rules_in(game, box, play), box),
      report_{.unit = "blocks", .method = "blocks"} {
  if (options_.verify != Verify::kCross) return;
  second_.emplace(rules(), box, kCrossCheckStretch);
  report_.compared_with = "blocks of another size";
}

// Each row starts with a descent from the root, and a longer step descends from higher up.
double seconds_to_read(const Selection& cells, bool only_counted) {
  if (only_counted && !is_quicker_read(cells)) return 0;
  double doublings = 0;
  for (const mpz_class& entry : cells.runs.back().step)
    doublings += static_cast<double>(mpz_sizeinbase(entry.get_mpz_t(), 2));
  const mpz_class rows = cells.cells() / cells.runs.back().count;
  return cells.cells().get_d() * 3e-9 * doublings + rows.get_d() * 4e-7;
}

void Table::grow(const Deadline& deadline, double most_bytes) {
  tree_.grow(deadline, most_bytes);
  if (second_) second_->grow(options_.deadline(deadline.seconds_left()), most_bytes);
  if (intercepts_.tree) intercepts_.tree(tree_.parts());
  report_.computed = tree_.parts().blocks.size();
  if (options_.verify != Verify::kOff) report_.verified = check_tree(tree_, options_);
}

std::vector<Value> Table::read(const Selection& cells, u64 first, u64 count, double seconds) const {
  std::vector<Value> values = read_values(tree_, cells, first, count);
  if (options_.verify == Verify::kFull) seconds = Deadline::kNever;
  if (options_.verify != Verify::kOff)
    check_values(tree_, cells, first, values, seconds, options_.seed);
  if (second_) require_same(values == read_values(*second_, cells, first, count), "cells");
  return values;
}

Value Table::value(const LongPoint& position) const {
  return read({position, {{LongPoint(position.size()), 1}}}, 0, 1, Deadline::kNever)[0];
}

Histogram Table::count(const Selection& cells, const Deadline& deadline) const {
  Histogram histogram(rules().largest_value() + 1U);
  if (is_quicker_read(cells)) {
    const u64 total = cells.cells().get_ui();
    Pipeline<std::vector<Value>> pieces(
        PipelineShape::independent(divide_up(total, tuning::kCellsReadAtOnce), options_.threads),
        [&](const Task& task) {
          const u64 first = task.index * tuning::kCellsReadAtOnce;
          return read(cells, first, std::min(tuning::kCellsReadAtOnce, total - first), 0);
        });
    std::vector<u64> counts(histogram.size());
    while (const auto values = pieces.next()) {
      for (const Value value : *values) ++counts[value];
      deadline.check();
    }
    return {counts.begin(), counts.end()};
  }
  histogram = count_by_regions(tree_, cells, deadline);
  if (intercepts_.histogram) intercepts_.histogram(histogram);
  if (options_.verify != Verify::kOff)
    check_histogram(tree_, cells, histogram, deadline, options_.seed);
  if (second_) require_same(histogram == count_by_regions(*second_, cells, deadline), "the totals");
  return histogram;
}

PixelMeans Table::average(const Selection& cells, std::span<const float> weights,
                          const Deadline& deadline) const {
  auto exact = exact_means(tree_, cells, weights, deadline);
  if (!exact) {
    PixelMeans picture = sampled_means(tree_, cells, weights, deadline);
    if (second_)
      require_same(picture.means == sampled_means(*second_, cells, weights, deadline).means,
                   "means");
    return picture;
  }
  if (intercepts_.mean) intercepts_.mean(exact->of_all_cells);
  if (options_.verify > Verify::kSample) {
    check_mean(exact->of_all_cells, count(cells, deadline), weights);
  } else if (options_.verify == Verify::kSample) {
    try {
      const Deadline briefly = deadline.with_steps(tuning::kStepsToCheckAPicture);
      check_mean(exact->of_all_cells, count_by_regions(tree_, cells, briefly), weights);
    } catch (const Undecided&) {
    }
  }
  return std::move(exact->picture);
}

CellStream Table::stream(const Selection& cells, const TableShape& shape, Journal* journal) const {
  const auto next_cell = std::make_shared<u64>(0);
  const auto kept = std::make_shared<SavedState>(
      journal, kStreamState, [next_cell, total = shape.cells()](Archive& archive) {
        archive(*next_cell);
        Archive::require(*next_cell <= total);
      });
  const auto run = [this, cells, shape, journal, next_cell, kept](const BlockSink& sink) {
    const u64 resumed_at = *next_cell;
    const u64 piece_count = divide_up(shape.cells() - resumed_at, tuning::kCellsReadAtOnce);
    const auto start = [&](u64 piece) {
      return shape.block_start(resumed_at + piece * tuning::kCellsReadAtOnce);
    };
    const auto make_block = [&](const Task& task) {
      const u64 first = start(task.index);
      CellBlock block(first, start(task.index + 1) - first, shape.digits());
      const double seconds = options_.whole_check_seconds / static_cast<double>(piece_count);
      u64 cell = first;
      for (const Value value : read(cells, first, block.count(), seconds))
        block.set(cell++, shape.grundy ? value : value ^ 1U);
      return block;
    };
    options_.expect_work(shape.cells() - resumed_at);
    Pipeline<CellBlock> pieces(PipelineShape::independent(piece_count, options_.threads),
                               make_block);
    save_on_stop(journal, options_.stop, [&](const std::stop_token& /*stop*/) {
      while (const auto block = pieces.next()) {
        sink(*block);
        *next_cell = block->end();
        options_.count_work(block->count());
        save_if_due(journal);
      }
    });
    Report report = report_;
    report.threads = static_cast<unsigned>(std::min<u64>(options_.threads, piece_count));
    return report;
  };
  return {shape, run, journal};
}

}  // namespace nimbit::blocks
