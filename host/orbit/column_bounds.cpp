#include "host/orbit/column_bounds.hpp"

namespace nimbit {
namespace {

// An orbit has at most m terms, and each is at most m. The statistics that add them up allow only
// m <= 2^40, so nothing here overflows.
Interval statistic_bounds(StatKind kind, i128 m, i128 modulus) {
  using enum StatKind;
  switch (kind) {
    case kPrime:
    case kFull:
      return {0, 1};
    case kSign:
      return {-1, 1};
    case kArgument:
    case kSteps:
    case kCoaches:
    case kTerm:
      return {0, m};
    case kSum:
      return {0, m * m};
    case kGo:
      return {0, 2 * m * m * m};
    default:
      return {0, modulus};
  }
}

}  // namespace

std::vector<Interval> column_bounds(const SweepJob& job) {
  const i128 largest = job.largest_argument();
  const auto of = [&, modulus = job.largest_modulus()](Stat stat) {
    const bool is_below_m = stat.kind == StatKind::kPeriod && job.moduli.of_orbits;
    return statistic_bounds(is_below_m ? StatKind::kArgument : stat.kind, largest, modulus);
  };
  std::vector<Interval> inputs(job.query.inputs.size());
  std::ranges::transform(job.query.inputs, inputs.begin(), of);
  std::vector<Interval> bounds{{0, largest}};
  for (const Stat stat : job.stats) {
    bounds.push_back(stat.kind == StatKind::kFormula
                         ? bounds_of(job.query.formulas.at(stat.index), inputs)
                         : of(stat));
  }
  return bounds;
}

}  // namespace nimbit
