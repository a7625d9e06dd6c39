#include "kernels/orbit/cpu/late_factors.hpp"

#include "kernels/orbit/cpu/prime_functions.hpp"
#include "kernels/orbit/cpu/sweep.hpp"

namespace nimbit::cpu {
namespace {

bool is_sieved(Stat stat) {
  return stat.needs_order() || stat.needs_totients() || stat.kind == StatKind::kRoot;
}

bool names_sieved(FormulaView part, std::span<const Stat> inputs) {
  return PrimeCall::is_in(part, inputs) || std::ranges::any_of(part, [&](const FormulaStep& step) {
           return step.operation == Operation::kName && is_sieved(inputs[step.input]);
         });
}

// How many rows the job has, or kMaxU64 if its filter fails.
u64 count_rows(const SweepJob& job) {
  const auto backend = make_sweep_backend(job, {.few_rows = true});
  const auto engine = backend->make_engine();
  const Window chunk{job.window.first, std::min(job.window.count, backend->chunk_size())};
  return engine->compute(chunk, {}) == 0 ? engine->totals(chunk).count : kMaxU64;
}

}  // namespace

bool few_rows_need_factors(const SweepJob& job) {
  constexpr u64 kPieces = 64;
  constexpr u64 kLongestPiece = 1 << 14;
  const u64 candidates = job.candidates();
  if (!job.query.filter || candidates < kPieces * kPieces || job.needs_sums() ||
      job.needs_cosets() || !(job.needs_factors() || PrimeFunctions::serves(job)))
    return false;
  FormulaView first = job.query.filter->steps;
  while (names_sieved(first, job.query.inputs)) {
    if (first.back().operation != Operation::kAnd) return false;
    first = operand_of(first, 0);
  }
  SweepJob piece = job.on(
      job.plan.part(job.window, {candidates / 2, std::min(candidates / kPieces, kLongestPiece)}));
  piece.stats.clear();
  piece.query = {};
  piece.query.inputs = job.query.inputs;
  piece.query.factors_late = true;
  const u64 rows = count_rows(piece);
  piece.query.filter = Formula{.text{}, .steps{first.begin(), first.end()}};
  // A row costs about this many times as much alone as in a sieve.
  const u64 cost = job.goes_one_by_one() || job.largest_modulus() >> 56 != 0 ? 4 : 64;
  return count_rows(piece) <= rows / cost;
}

}  // namespace nimbit::cpu
