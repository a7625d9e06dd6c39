#include "host/orbit/sweep_plan.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host/base/errors.hpp"

namespace nimbit {

void check_limits(const SweepJob& job) {
  const u64 most = largest_argument(job.moduli);
  if (job.window.first == 0 || job.window.count == 0 || job.window.first > most ||
      job.window.count - 1 > most - job.window.first ||
      (job.list && (std::ranges::count(*job.list, 0U) > 0 || job.largest_argument() > most))) {
    throw Refusal(job.moduli.of_orbits ? "m runs from 1 to 2^63" : "N runs from 1 to 2^64-1",
                  "choose a range inside that");
  }
  if (job.needs_sums() && job.largest_argument() > kLargestWalkedM) {
    throw Refusal(fmt::format("sum and go walk each orbit, and stop at m = 2^40; {} is too large",
                              job.largest_argument()));
  }
}

SweepJob part_of(const SweepJob& job, Part part) {
  return job.on(job.walks_orbits() && !job.list ? part.of_growing(job.window)
                                                : part.of(job.window));
}

// The bytes that the rows and text of all workers may take together.
constexpr u64 kChunkMemory = u64{400} << 20;

// The costs are rough seconds for each key on one core. A device takes about 0.5 s to start and
// test.
bool device_gains(const SweepJob& job, bool rows_wanted, unsigned threads) {
  const auto last = static_cast<double>(job.largest_argument());
  double each = job.sieves_primes() ? 1e-9 : 5e-9;
  if (job.needs_cosets() && !job.selects()) each = 2e-8;
  if (job.goes_one_by_one()) each = 1e-6;
  each *= std::max(1.0, std::pow(last / 1e9, 0.35));
  if (job.walks_orbits()) each += last * 5e-12;
  const double writing = rows_wanted && !job.has_gaps() ? 2e-8 : 0;
  return !job.plan.listed && (each - writing) * static_cast<double>(job.candidates()) / threads > 1;
}

u64 most_chunk(const SweepJob& job, unsigned workers) {
  u64 bytes = 48;
  for (const Stat stat : job.stats) bytes += stat.wide() ? 160U : 80U;
  u64 keys = kChunkMemory / workers / bytes;
  if (job.sieves_primes()) {
    // About one N in log N is prime, and 0.7 times its bits is log N.
    const u64 apart =
        highest_bit(job.moduli.at(job.window.first)) * (job.moduli.of_orbits ? 1 : 2) / 3;
    keys *= std::max<u64>(apart, 6) * (job.moduli.selection == Subset::kPrimes ? 1 : 2);
  }
  keys = std::max<u64>(keys, 1 << 12);
  // The primes of a progression lie up to 8 times as dense. A back end may ignore a short step.
  const bool is_sparse = job.plan.listed || job.plan.progression.step >= 32;
  return is_sparse ? job.plan.keys_for(keys / (job.selects() ? 8 : 1)) : keys;
}

// A candidate m takes about a third of a byte.
u64 most_far_chunk(const SweepJob& job, unsigned workers) {
  return job.plan.keys_for(kChunkMemory / workers * (job.moduli.of_orbits ? 3 : 6));
}

}  // namespace nimbit
