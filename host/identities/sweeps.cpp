#include "host/identities/sweeps.hpp"

#include <fmt/ranges.h>

#include "host/base/errors.hpp"
#include "host/reference/graphs.hpp"
#include "host/run/backend.hpp"
#include "host/run/pipeline.hpp"

namespace nimbit::identities {
namespace {

u64 count_triples(const Ranges& ranges) {
  return ranges[0].count() * ranges[1].count() * ranges[2].count();
}

Triple triple_at(const Ranges& ranges, u64 index) {
  Triple triple{};
  for (std::size_t i = 3; i-- > 0; index /= ranges[i].count())
    triple[i] = static_cast<i64>(ranges[i].first + index % ranges[i].count());
  return triple;
}

template <class Result>
Report in_order(u64 tasks, const RunOptions& options, const std::function<Result(u64)>& compute,
                const std::function<void(const Result&, Report&)>& take) {
  Report report = host_report(options, "it ran on the host");
  const auto shape = PipelineShape::independent(tasks, options.threads);
  report.threads = std::max(shape.workers, 1U);
  options.expect_work(tasks);
  Pipeline<Result> pipeline(shape, [&](const Task& task) { return compute(task.index); });
  while (const auto result = pipeline.next()) {
    take(*result, report);
    options.count_work(1);
  }
  return report;
}

// A sample is every map of a small triple, or the middle map and a random one of a large triple.
bool is_verified(const Triple& exponents, i64 degree, bool alone, const RunOptions& options) {
  constexpr i64 kFewMaps = 45;
  const i64 maps = count_maps(exponents);
  if (options.verify != Verify::kSample) return options.verify != Verify::kOff;
  return alone || maps <= kFewMaps || degree == (maps - 1) / 2 ||
         degree == static_cast<i64>(options.seed % static_cast<u64>(maps));
}

SmithCase solve_triple(const Triple& exponents, std::optional<Range> degrees,
                       const RunOptions& options) {
  const i64 maps = count_maps(exponents);
  SmithCase found{exponents, degrees ? static_cast<i64>(degrees->first) : 0};
  const i64 end = degrees ? std::min(static_cast<i64>(degrees->last) + 1, maps) : maps;
  const bool by_reference = options.backend == Backend::kReference;
  const auto count = static_cast<u64>(std::max<i64>(0, end - found.first_degree));
  Pipeline<SmithForm> pipeline(
      PipelineShape::independent(count, options.threads), [&](const Task& task) {
        const i64 degree = found.first_degree + static_cast<i64>(task.index);
        if (by_reference) return smith_form(full_matrix(exponents, degree));
        SmithForm form = smith_by_toeplitz(exponents, degree);
        if (is_verified(exponents, degree, count == 1, options) &&
            form != smith_form(full_matrix(exponents, degree))) {
          throw Mismatch(fmt::format(
              "U_{} for {}: the Toeplitz matrix and the full one have other Smith forms", degree,
              fmt::join(exponents, " ")));
        }
        return form;
      });
  for (i64 degree = found.first_degree; degree < end; ++degree) {
    found.forms.push_back(pipeline.next().value());
    if (by_reference || is_verified(exponents, degree, count == 1, options)) ++found.verified;
  }
  found.failing_primes = prime_divisors(found.forms);
  return found;
}

void add_counts(Sieving& sieving, i64 points, const GraphCounts& counts,
                const RunOptions& options) {
  constexpr i64 kQuicklyListed = 8;
  const bool thorough = options.verify > Verify::kSample || options.backend == Backend::kReference;
  const bool listed = thorough ? points <= reference::kMostListedPoints
                               : points <= kQuicklyListed && options.verify == Verify::kSample;
  for (i64 order = 1; order <= points; ++order) {
    if (points % order != 0) continue;
    const std::vector<mpz_class> fixed = counts.fixed(points, order);
    if (listed &&
        !std::ranges::equal(
            fixed, reference::list_fixed_graphs(static_cast<int>(points), static_cast<int>(order)),
            [](const mpz_class& a, u64 b) { return a == b; })) {
      throw Mismatch(fmt::format("n = {}, order {}: the recurrence and the list of graphs differ",
                                 points, order));
    }
    for (SievingRow& row : sieving.rows) {
      if (row.order == order) row.fixed = fixed.at(static_cast<std::size_t>(row.edges));
    }
  }
}

}  // namespace

Report sweep_smith(const Ranges& exponents, std::optional<Range> degrees, const RunOptions& options,
                   const std::function<void(const SmithCase&)>& take) {
  const u64 triples = count_triples(exponents);
  const i64 most_maps = count_maps(triple_at(exponents, triples - 1));
  if (degrees && static_cast<i64>(degrees->first) >= most_maps) {
    throw Refusal(fmt::format("there is no U_{}: the degrees are those below A + B + C - 3 = {}",
                              degrees->first, most_maps));
  }
  // Threads share out the triples, or the degrees of the only one.
  RunOptions inner = options;
  if (triples > 1) inner.threads = 1;
  Report total = in_order<SmithCase>(
      triples, options,
      [&](u64 index) { return solve_triple(triple_at(exponents, index), degrees, inner); },
      [&](const SmithCase& found, Report& report) {
        report.computed += found.forms.size();
        report.verified += found.verified;
        if (!degrees || !found.forms.empty()) take(found);
      });
  total.threads = std::max(total.threads, inner.threads);
  return total;
}

Report sweep_boxes(const Ranges& sides, Symmetry symmetry, const RunOptions& options,
                   const std::function<void(const BoxCase&)>& take) {
  std::vector<u32> fitting;
  for (u32 index = 0; index < count_triples(sides); ++index) {
    if (misfit(triple_at(sides, index), symmetry).empty()) fitting.push_back(index);
  }
  if (fitting.empty()) {
    throw Refusal(fmt::format("the box does not fit `class` {}, which needs {}",
                              static_cast<int>(symmetry), misfit(triple_at(sides, 0), symmetry)));
  }
  return in_order<BoxCase>(
      fitting.size(), options,
      [&](u64 index) {
        const Triple box = triple_at(sides, fitting[index]);
        return BoxCase{box, count_by_determinant(box, symmetry), count_by_product(box, symmetry)};
      },
      [&](const BoxCase& found, Report& report) {
        ++report.computed;
        report.confirmed_by = "the product formula";
        if (found.determinant == found.plane_partitions) ++report.verified;
        take(found);
      });
}

Report sweep_sieving(Range points, bool with_polynomials, const RunOptions& options,
                     const std::function<void(i64 points, const Sieving&)>& take) {
  const auto first = static_cast<i64>(points.first);
  const GraphCounts counts(
      first > kMostCountedPoints ? 1 : std::min(static_cast<i64>(points.last), kMostCountedPoints));
  i64 next = first;
  return in_order<Sieving>(
      points.count(), options,
      [&](u64 index) {
        const i64 n = first + static_cast<i64>(index);
        Sieving sieving = evaluate_sieving(n, with_polynomials);
        if (n <= kMostCountedPoints) add_counts(sieving, n, counts, options);
        return sieving;
      },
      [&](const Sieving& sieving, Report& report) {
        report.computed += sieving.rows.size();
        report.confirmed_by = "a count of the graphs";
        for (const SievingRow& row : sieving.rows)
          report.verified += row.fixed && row.fixed == row.value ? 1U : 0U;
        take(next++, sieving);
      });
}

}  // namespace nimbit::identities
