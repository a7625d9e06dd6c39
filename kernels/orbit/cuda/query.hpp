// Answers a sweep's Query on the device: it filters a chunk's rows, and evaluates the columns for
// those that stay.
#pragma once

#include <optional>

#include "kernels/orbit/cuda/sieving_primes.hpp"
#include "kernels/orbit/cuda/steps.hpp"
#include "kernels/orbit/engine.hpp"

namespace nimbit::cuda {

class ColumnArrays {
 public:
  ColumnArrays(std::span<const Stat> stats, u64 most_rows);

  [[nodiscard]] std::span<const DeviceColumn> all() const { return columns_; }

 private:
  std::vector<DeviceArray<u64>> words_;
  std::vector<DeviceColumn> columns_;
};

// The statistics that the sweep has to compute: the inputs of the query, and the other columns.
std::vector<Stat> computed_stats(const SweepJob& job);

class QueryRunner {
 public:
  // Writes a statistic for which SweepJob::computes_alone() holds, for some of the rows that run()
  // was given.
  using ComputeAlone = std::function<void(Stat stat, DeviceRows rows, DeviceColumn out)>;

  // `computed` has the columns of computed_stats(), apart from those that are computed alone.
  QueryRunner(const SweepJob& job, std::span<const DeviceColumn> computed,
              const ComputeAlone& compute_alone, const SievingView& sieving, u64 most_rows,
              Stream& stream);

  // Narrows `rows` to those that stay. Returns as SweepEngine::compute() does.
  u64 run(Steps& steps, RowNumbers& rows);

  [[nodiscard]] std::span<const DeviceColumn> columns() const { return columns_.all(); }

 private:
  const SweepJob& job_;
  Stream& stream_;
  Evaluator evaluator_;  // of each column, and then the filter
  ColumnArrays columns_;
  DeviceArray<u8> flags_;
  DeviceArray<u32> kept_;
  DeviceArray<u32> offsets_;
};

// Makes the histogram that a job asks for.
class Tally {
 public:
  Tally(const SweepJob& job, u64 most_rows, Stream& stream);

  // Of the rows from `first` to end - 1, whose keys lie in `part`.
  Histogram count(RowNumbers rows, std::span<const DeviceColumn> columns, Window part, u64 first,
                  u64 end);

 private:
  const Query& query_;
  Stream& stream_;
  ValueCounter counter_;
  DeviceArray<u64> marks_;
  DeviceArray<u64> places_;  // of each row's next mark
};

}  // namespace nimbit::cuda
