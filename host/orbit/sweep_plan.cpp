#include "host/orbit/sweep_plan.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/base/errors.hpp"

namespace nimbit {

void check_limits(const SweepJob& job) {
  if (job.window.first == 0 || job.window.count == 0 || job.window.first > kLargestM ||
      job.window.count - 1 > kLargestM - job.window.first) {
    throw Refusal("m runs from 1 to 2^63", "choose a range inside that");
  }
  if (job.needs_sums() && job.window.last() > kLargestWalkedM) {
    throw Refusal(fmt::format("sum and go walk each orbit, and stop at m = 2^40; {} is too large",
                              job.window.last()));
  }
}

SweepJob part_of(const SweepJob& job, Part part) {
  return {is_walked(job) ? part.of_growing(job.window) : part.of(job.window), job.stats,
          job.full_only};
}

// The bytes that the rows and text of all workers may take together.
constexpr u64 kChunkMemory = u64{400} << 20;

// The costs are rough seconds for each m on one core. A device takes about 0.5 s to start and test.
bool device_gains(const SweepJob& job, bool rows_wanted, unsigned threads) {
  const auto last = static_cast<double>(job.window.last());
  double each = job.full_only ? 3e-9 : 2e-8;
  each *= std::max(1.0, std::pow(last / 1e9, 0.35));
  if (is_walked(job)) each += last * 5e-12;
  const double writing = rows_wanted && !job.full_only ? 2e-8 : 0;
  return (each - writing) * static_cast<double>(job.window.count) / threads > 1;
}

u64 most_chunk(const SweepJob& job, bool rows_wanted, unsigned workers) {
  u64 bytes = 48;
  for (const Stat stat : job.stats) bytes += (stat.wide() ? 2 : 1) * (rows_wanted ? 80 : 8);
  if (job.full_only) bytes /= 12;
  return std::max<u64>(kChunkMemory / workers / bytes, 1 << 12);
}

}  // namespace nimbit
