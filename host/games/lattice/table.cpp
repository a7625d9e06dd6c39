#include "host/games/lattice/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <random>
#include <set>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/io/checksum.hpp"
#include "host/reference/lattice.hpp"
#include "host/run/backend.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::lattice {
namespace {

constexpr u64 kLeastSamples = 512;
constexpr u64 kCountedCells = 1 << 16;

struct Job {
  FiniteRules game;
  Vec sizes;
  Reach reach;
  TableShape shape;
  RunOptions options;
  Journal* journal;
};

void cross_check(const Job& job, const std::function<u32(const Vec&)>& value) {
  FiniteRules reversed = job.game;
  std::ranges::reverse(reversed.moves);
  Evaluator cross(reversed, job.reach);
  const Vec corner = corner_of(job.sizes);
  const Deadline never = job.options.deadline();
  Vec x(corner.size());
  for_each_cell(job.sizes, [&](const Vec& back) {
    std::ranges::transform(corner, back, x.begin(), std::minus{});
    if (value(x) == cross.table_cell(x, never)) return;
    throw Mismatch(fmt::format("position {}: the table has {}, and a second filling has {}",
                               describe(x), value(x), cross.table_cell(x)));
  });
}

Report run(Job job, const BlockSink& sink) {
  Report report = host_report(job.options, "a lattice game is filled on one thread of the host");
  if (job.options.verify == Verify::kCross) report.compared_with = "a second order of filling";
  const u64 cells = job.shape.cells();
  u64 next_cell = 0;
  const SavedState kept(job.journal, "lattice", [&](Archive& archive) {
    archive(next_cell);
    Archive::require(next_cell <= cells);
  });
  Evaluator evaluator(job.game, job.reach);
  const SavedState kept_values(job.journal, "lattice-values",
                               [&](Archive& archive) { evaluator.list(archive); });
  save_on_stop(job.journal, job.options.stop, [&](const std::stop_token& stop) {
    job.options.stop = stop;
    const Deadline never = job.options.deadline();
    const auto value = [&](const Vec& at) { return evaluator.table_cell(at, never); };
    // After a resume, a cell that is known costs only a look.
    job.options.expect_work(cells);
    Vec x(job.sizes.size());
    for (u64 done = 1; done <= cells; ++done, advance(x, job.sizes)) {
      value(x);
      if (done % kCountedCells != 0) continue;
      job.options.count_work(kCountedCells);
      save_if_due(job.journal);
    }
    if (job.options.verify == Verify::kCross) cross_check(job, value);
    report.computed = evaluator.count_known();
    report.verified = verify_cells(job.game, evaluator, job.sizes, job.options);

    for (x = position_at(next_cell, job.sizes); next_cell < cells; save_if_due(job.journal)) {
      CellBlock block(next_cell, job.shape.block_start(next_cell + tuning::kBlockCells) - next_cell,
                      job.shape.digits());
      for (u64 cell = next_cell; cell < block.end(); ++cell, advance(x, job.sizes))
        block.set(cell, value(x));
      sink(block);
      next_cell = block.end();
    }
  });
  return report;
}

}  // namespace

u64 verify_cells(const FiniteRules& game, const Evaluator& evaluator, const Vec& sizes,
                 const RunOptions& options) {
  if (options.verify == Verify::kOff && !options.checks_all()) return 0;
  const reference::LatticeGame rules(game.moves, game.defeated, game.play.misere, game.play.grundy);
  const reference::LatticeGame::Lookup lookup = [&](const Vec& x) { return evaluator.known(x); };
  u64 verified = 0;
  const auto check = [&](const Vec& x) {
    const auto found = evaluator.known(x);
    if (!found) return;
    const auto expected = rules.from_options(x, lookup);
    if (found != expected) {
      throw Mismatch(
          fmt::format("position {}: the table has {}, and by the reference its options "
                      "give {}",
                      describe(x), *found, expected ? std::to_string(*expected) : "no value"));
    }
    ++verified;
  };
  if (options.checks_all() ||
      evaluator.count_known() <= tuning::kOptionsAlwaysChecked / (game.moves.size() + 1)) {
    evaluator.for_each_known(check);
    return verified;
  }
  // Bugs are likeliest at and beyond the faces of the box, so each sample follows a few moves.
  std::mt19937_64 random(options.seed);
  std::set<Vec> sampled;
  const u64 samples =
      std::max(kLeastSamples, evaluator.count_known() / tuning::kLatticeCellsForEachSampled);
  for (u64 tries = 0; verified < samples && tries < samples; ++tries) {
    Vec x;
    for (const i64 size : sizes) {
      const u64 place = random() % 4;
      const auto anywhere = static_cast<i64>(random() % static_cast<u64>(size));
      x.push_back(place == 0 ? 0 : place == 1 ? size - 1 : anywhere);
    }
    for (int move = 0; move < 4; ++move) {
      if (sampled.insert(x).second) check(x);
      const std::vector<Vec> next = rules.options(x);
      if (next.empty()) break;
      x = next[random() % next.size()];
    }
  }
  return verified;
}

CellStream table(const FiniteRules& game, const std::vector<u64>& sizes, const RunOptions& options,
                 Journal* journal) {
  if (game.dimensions > kMaxDimensions) {
    throw Refusal(fmt::format("a table has at most {} dimensions, and the game has {}",
                              kMaxDimensions, game.dimensions),
                  "use solve");
  }
  NIMBIT_ASSERT(sizes.size() == game.dimensions);
  if (game.play.grundy && !game.defeated.empty()) {
    throw Refusal("a defeated position has no Grundy value", "drop `grundy` or `defeated`");
  }
  Job job{game,    {sizes.begin(), sizes.end()},
          {},      {sizes, axis_names(sizes.size()), game.play.grundy, game.largest_value()},
          options, journal};
  job.reach = reach_from(game, corner_of(job.sizes));
  if (std::isinf(job.reach.bytes)) {
    throw Refusal("this table needs over 4 EiB of memory with all that its moves reach",
                  "make the box smaller");
  }
  require_memory(job.reach.bytes * (options.verify == Verify::kCross ? 2 : 1),
                 "this table, with all that its moves reach,", "make the box smaller");
  return {job.shape, [job](const BlockSink& sink) { return run(job, sink); }, journal};
}

std::string stored_name(const FiniteRules& game) {
  const auto join = [](const std::vector<Vec>& vectors) {
    std::string text;
    for (const Vec& vector : vectors) text += fmt::format("({})", fmt::join(vector, ","));
    return text;
  };
  const std::string name =
      join(game.moves) + (game.defeated.empty() ? "" : " without " + join(game.defeated));
  return fmt::format("{:.200} [{}]", name, Checksum::of(name));
}

}  // namespace nimbit::lattice
