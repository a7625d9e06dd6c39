#include "kernels/device/compiler.cuh"
#include "kernels/orbit/cuda/query.hpp"

namespace nimbit::cuda {
namespace {

__global__ void list_offsets(RowNumbers rows, DeviceSpan<const u32> kept, DeviceSpan<u32> offsets) {
  const u64 i = item_index();
  if (i < kept.size()) offsets[i] = static_cast<u32>(rows.number(kept[i]) - rows.first);
}

__global__ void place_among_marks(RowNumbers rows, u64 first, u64 end, DeviceSpan<const u64> marks,
                                  DeviceSpan<u64> places) {
  const u64 row = first + item_index();
  if (row < end) places[row] = marks_below(marks.data(), marks.size(), rows.key(row));
}

// A column that is a plain statistic becomes a formula of one step.
std::vector<Formula> all_formulas(const SweepJob& job) {
  const std::vector<Stat> computed = computed_stats(job);
  std::vector<Formula> formulas;
  for (const Stat stat : job.stats) {
    const auto input = static_cast<u32>(std::ranges::find(computed, stat) - computed.begin());
    formulas.push_back(stat.kind == StatKind::kFormula ? job.query.formulas[stat.index]
                                                       : Formula{"", {{Operation::kName, input}}});
  }
  formulas.push_back(job.query.filter.value_or(Formula{"", {{Operation::kNumber, 0, 1}}}));
  return formulas;
}

Evaluator::Inputs inputs_of(const SweepJob& job, std::span<const DeviceColumn> computed,
                            const QueryRunner::ComputeAlone& compute_alone,
                            const SievingView& sieving, u64 most_rows) {
  const std::vector<Stat> stats = computed_stats(job);
  std::vector<bool> is_costly(stats.size());
  for (std::size_t s = 0; s < stats.size(); ++s) is_costly[s] = job.computes_alone(stats[s]);
  const auto load = [stats, compute_alone](u32 input, DeviceRows rows, DeviceColumn out) {
    compute_alone(stats[input], rows, out);
  };
  return {.columns{computed.begin(), computed.end()},
          .most_rows = most_rows,
          .is_costly = is_costly,
          .load = load,
          .trial = sieving.trial(),
          .use_doubles = sieving.use_doubles};
}

}  // namespace

ColumnArrays::ColumnArrays(std::span<const Stat> stats, u64 most_rows) {
  for (const Stat stat : stats) {
    const DeviceSpan<u64> low = words_.emplace_back(most_rows).all();
    columns_.push_back({low, words_.emplace_back(stat.wide() ? most_rows : 0).all()});
  }
}

std::vector<Stat> computed_stats(const SweepJob& job) {
  if (!job.query.evaluates()) return job.stats;
  std::vector<Stat> stats = job.query.inputs;
  for (const Stat stat : job.stats) {
    if (stat.kind != StatKind::kFormula && std::ranges::count(stats, stat) == 0)
      stats.push_back(stat);
  }
  return stats;
}

QueryRunner::QueryRunner(const SweepJob& job, std::span<const DeviceColumn> computed,
                         const ComputeAlone& compute_alone, const SievingView& sieving,
                         u64 most_rows, Stream& stream)
    : job_(job),
      stream_(stream),
      evaluator_(stream, all_formulas(job),
                 inputs_of(job, computed, compute_alone, sieving, most_rows)),
      columns_(job.stats, most_rows),
      flags_(most_rows),
      kept_(most_rows),
      offsets_(most_rows) {}

u64 QueryRunner::run(Steps& steps, RowNumbers& rows) {
  const auto flags = flags_.first(rows.count);
  evaluator_.test(job_.stats.size(), flags);
  const DeviceSpan<const u32> kept = steps.flagged_places(flags, kept_.all());
  for (std::size_t s = 0; s < job_.stats.size(); ++s) evaluator_.evaluate(s, kept, columns()[s]);
  if (const u32 row = evaluator_.first_failure(); row != kMaxU32) {
    const u64 number =
        rows.first + (rows.offsets.empty() ? row : download_one(stream_, rows.offsets, row));
    if (!rows.candidates.empty())
      return download_one(stream_, rows.candidates, number - rows.first);
    return rows.by_m ? rows.moduli.argument_of(number) : number;
  }
  if (!job_.query.filter) return 0;
  launch(stream_, each_of(kept.size()), NIMBIT_KERNEL(list_offsets), rows, kept, offsets_.all());
  rows.offsets = offsets_.first(kept.size());
  rows.count = kept.size();
  return 0;
}

Tally::Tally(const SweepJob& job, u64 most_rows, Stream& stream)
    : query_(job.query),
      stream_(stream),
      counter_(stream, most_rows),
      places_(query_.marks.empty() ? 0 : most_rows) {
  upload(stream, query_.marks, marks_);
}

Histogram Tally::count(RowNumbers rows, std::span<const DeviceColumn> columns, Window part,
                       u64 first, u64 end) {
  Histogram histogram;
  if (query_.marks.empty()) {
    counter_.count(columns[0], first, end, 0, histogram);
    return histogram;
  }
  const Window marks = query_.marks_within(part);
  launch(stream_, each_of(end - first), NIMBIT_KERNEL(place_among_marks), rows, first, end,
         marks_.all().part(marks.first, marks.count), places_.all());
  counter_.count({places_.all(), {}}, first, end, marks.first, histogram);
  return histogram;
}

}  // namespace nimbit::cuda
