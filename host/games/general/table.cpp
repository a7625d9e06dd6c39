#include "host/games/general/table.hpp"

#include "host/base/machine.hpp"
#include "host/games/general/compiled_option.hpp"
#include "host/games/general/verify.hpp"
#include "host/run/backend.hpp"
#include "kernels/table/block_totals.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::general {
namespace {

// A second evaluator searches from the far corner back, and sweeps nothing.
void cross_check(const TableFill& job, const Vec& sizes, const Evaluator& evaluator) {
  Evaluator cross(job.rules, job.play, job.layout);
  const Vec corner = corner_of(sizes);
  const Deadline never = job.options.deadline();
  Vec x(corner.size());
  for_each_cell(sizes, [&](const Vec& back) {
    std::ranges::transform(corner, back, x.begin(), std::minus{});
    const u32 found = evaluator.known(x).value_or(0);
    if (found == cross.table_cell(x, never)) return;
    throw Mismatch(fmt::format("position {}: the table has {}, and a second filling has {}",
                               describe(x), found, cross.table_cell(x)));
  });
}

void read_block(const TableFill& job, const Vec& sizes, const Store& store, CellBlock& block) {
  constexpr u64 kCellsAtOnce = 1 << 12;
  std::vector<u32> buffer(kCellsAtOnce);
  for (u64 first = block.first(); first < block.end(); first += kCellsAtOnce) {
    const auto cells = std::span(buffer).first(std::min(kCellsAtOnce, block.end() - first));
    Vec x = position_at(first, sizes);
    for (std::span<u32> rest = cells; !rest.empty(); advance(x, sizes)) {
      const u64 in_row = std::min<u64>(rest.size(), static_cast<u64>(sizes.back() - x.back()));
      const u64 count = sizes == job.layout.box ? rest.size() : in_row;
      store.read(store.key_of(x), rest.first(count));
      rest = rest.subspan(count);
      x.back() = sizes.back() - 1;
    }
    if (job.play.grundy && !job.shape.grundy) {
      for (u32& cell : cells) cell = value_to_cell(cell, false);
    }
    pack_values(cells.data(), cells.size(), block, first);
  }
}

Report run(TableFill job, const BlockSink& sink) {
  Report report = host_report(job.options, "such a game is filled on one thread of the host");
  if (job.options.verify == Verify::kCross) report.compared_with = "a second order of filling";
  const Vec sizes(job.shape.sizes.begin(), job.shape.sizes.end());
  const u64 cells = job.shape.cells();
  u64 next_cell = 0;
  const SavedState kept(job.journal, "lattice", [&](Archive& archive) {
    archive(next_cell);
    Archive::require(next_cell <= cells);
  });
  Evaluator evaluator(job.rules, job.play, job.layout);
  const SavedState kept_values(job.journal, "lattice-values",
                               [&](Archive& archive) { evaluator.list(archive); });
  save_on_stop(job.journal, job.options.stop, [&](const std::stop_token& stop) {
    job.options.stop = stop;
    // After a resume, a cell that is known costs only a look.
    job.options.expect_work(cells);
    evaluator.fill(sizes, job.options.deadline(), [&](double share) {
      job.options.set_work_done(static_cast<u64>(share * static_cast<double>(cells)));
      save_if_due(job.journal);
    });
    if (job.options.verify == Verify::kCross) cross_check(job, sizes, evaluator);
    report.computed = evaluator.count_known();
    report.verified = verify_cells(job.rules, evaluator, sizes, job.options);

    for (; next_cell < cells; save_if_due(job.journal)) {
      CellBlock block(next_cell, job.shape.block_start(next_cell + tuning::kBlockCells) - next_cell,
                      job.shape.digits());
      read_block(job, sizes, evaluator.store(), block);
      sink(block);
      next_cell = block.end();
    }
  });
  return report;
}

}  // namespace

CellStream stream_of(const TableFill& job) {
  return {job.shape, [job](const BlockSink& sink) { return run(job, sink); }, job.journal};
}

Layout table_layout(const PositionRule& rule, const Vec& box, bool grundy) {
  // The first test keeps the search for a bound on the values away from a hopeless box.
  require_memory(volume(box), "this table", "make the box smaller");
  const Layout layout = layout_around(box, grundy ? most_options(rule, box) : 1);
  require_memory(layout.array_bytes(), "this table", "make the box smaller");
  return layout;
}

CellStream table(const PositionRule& rule, const std::vector<u64>& sizes, Play play,
                 const RunOptions& options, Journal* journal) {
  const Play played{.grundy = play.grundy || rule.adds_values(), .misere = play.misere};
  const Layout layout = table_layout(rule, {sizes.begin(), sizes.end()}, played.grundy);
  if (options.verify == Verify::kCross)
    require_memory(2 * layout.array_bytes(), "this table, filled twice,", "make the box smaller");
  return stream_of({.rules = rule,
                    .play = played,
                    .layout = layout,
                    .shape = {.sizes = sizes,
                              .axes = axis_names(sizes.size()),
                              .grundy = play.grundy,
                              .largest_value = play.grundy ? layout.largest_value : 1},
                    .options = options,
                    .journal = journal});
}

}  // namespace nimbit::general
