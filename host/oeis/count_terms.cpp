#include "host/oeis/sources.hpp"

#include <numeric>

#include "host/base/deadline.hpp"
#include "host/base/errors.hpp"
#include "host/identities/noncrossing.hpp"
#include "host/identities/plane_partitions.hpp"
#include "host/run/backend.hpp"
#include "host/run/pipeline.hpp"
#include "kernels/numbers/small_primes.hpp"

namespace nimbit {
namespace {

using namespace identities;
using enum Counts::Kind;

constexpr i64 kLargestSize = 10'000;

struct Term {
  std::string digits;
  bool verified = false;
};

// The size of the objects that a(n) counts. The triangle starts at n = 2, in rows of 1, 3, 5, ...
i64 size_at(Counts source, u64 n) {
  return static_cast<i64>(source.kind == kGraphsByEdges ? integer_sqrt(n - 2) + 2 : n);
}

mpz_class graphs(i64 points) {
  if (points == 1) return 1;
  // The count for k + 1 edges is that for k edges times a rational factor.
  mpz_class count = count_graphs(points, points - 1);
  mpz_class sum = count;
  for (i64 k = points - 1; k < 2 * points - 3; ++k)
    sum += count = count * (2 * points - 3 - k) * k / ((points + k + 1) * (k - points + 2));
  return sum;
}

Term term_at(Counts source, u64 n, i64 most_verified, const GraphCounts& counts) {
  const i64 size = size_at(source, n);
  const bool verified = size >= 2 && size <= most_verified;
  std::pair<mpz_class, mpz_class> sides;
  if (source.kind == kPlanePartitions) {
    const i64 side = source.symmetry >= 6 ? 2 * size : size;
    const auto symmetry = static_cast<Symmetry>(source.symmetry);
    sides.first = count_by_product({side, side, side}, symmetry);
    if (verified) sides.second = count_by_determinant({side, side, side}, symmetry);
  } else {
    const std::vector<mpz_class> row = verified ? counts.fixed(size, 1) : std::vector<mpz_class>();
    const i64 edges = static_cast<i64>(n) - 1 - (size - 2) * (size - 2);
    sides.first = source.kind == kGraphs ? graphs(size) : count_graphs(size, edges);
    if (verified)
      sides.second = source.kind == kGraphs ? std::accumulate(row.begin(), row.end(), mpz_class())
                                            : row.at(static_cast<std::size_t>(edges));
  }
  if (verified && sides.first != sides.second)
    throw Mismatch(fmt::format("a({}): its formula and the other side of its identity differ", n));
  return {sides.first.get_str(), verified};
}

}  // namespace

void check_limits(Counts source, u64 n) {
  if (size_at(source, n) <= kLargestSize) return;
  throw Refusal(fmt::format("a({}) is past the limit: these sequences go up to objects of size {}",
                            n, kLargestSize));
}

BfileResult write_counts(Counts source, Window indices, const SweepOptions& options,
                         Output& output) {
  u64 done = 0;
  const SavedState kept(options.journal, "terms", [&](Archive& archive) {
    archive(done);
    Archive::require(done <= indices.count);
  });
  const Window rest{indices.first + done, indices.count - done};
  BfileResult result{indices.count, host_report(options.run, "it ran on the host")};
  if (rest.count == 0) return result;
  const bool thorough =
      options.run.verify > Verify::kSample || options.run.backend == Backend::kReference;
  const bool boxes = source.kind == kPlanePartitions;
  result.report.confirmed_by = boxes ? "a determinant" : "a count of the graphs";
  const i64 largest_checked = boxes ? kLargestBoxSide / 4 : kMostCountedPoints;
  const i64 always_checked = options.run.verify == Verify::kOff ? 1 : largest_checked / 5;
  // Larger objects are checked while the time lasts. All graphs are counted at once, beforehand.
  constexpr i64 kPointsInASecond = 100;
  const Deadline checking(options.run.whole_check_seconds / 2);
  const auto most_verified = [&] {
    if (thorough) return largest_checked;
    if (boxes) return checking.seconds_left() > 0 ? largest_checked : always_checked;
    return options.run.whole_check_seconds > 0 ? kPointsInASecond : always_checked;
  };
  const GraphCounts counts(boxes ? 1 : std::min(most_verified(), size_at(source, rest.last())));
  const auto shape = PipelineShape::independent(rest.count, options.run.threads);
  result.report.threads = std::max(shape.workers, 1U);
  options.run.expect_work(rest.count);
  Pipeline<Term> pipeline(shape, [&](const Task& task) {
    return term_at(source, rest.first + task.index, most_verified(), counts);
  });
  while (const auto term = wait_for(options.journal, [&] { return pipeline.next(); })) {
    output.write(fmt::format("{} {}\n", indices.first + done++, term->digits));
    result.longest_term = std::max<u64>(result.longest_term, term->digits.size());
    ++result.report.computed;
    if (term->verified) ++result.report.verified;
    options.run.count_work(1);
    save_if_due(options.journal);
  }
  return result;
}

}  // namespace nimbit
