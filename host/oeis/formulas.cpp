// The sequences whose terms come from a formula. Another method confirms the first terms of each.
#include <numeric>

#include "host/identities/noncrossing.hpp"
#include "host/identities/plane_partitions.hpp"
#include "host/oeis/terms.hpp"
#include "host/orbit/terms.hpp"
#include "host/run/backend.hpp"
#include "kernels/numbers/small_primes.hpp"

namespace nimbit {
namespace {

using namespace identities;

bool is_thorough(const RunOptions& options) {
  return options.verify > Verify::kSample || options.backend == Backend::kReference;
}

// A Refusal if the last wanted term counts objects of too large a size.
void require_size(const TermRequest& request, const std::function<i64(u64)>& size_at) {
  constexpr i64 kLargestSize = 10'000;
  const u64 n = request.sequence.offset + request.extent.count.value_or(1) - 1;
  if (size_at(n) <= kLargestSize) return;
  throw Refusal(fmt::format("a({}) is past the limit: these sequences go up to objects of size {}",
                            n, kLargestSize));
}

// `counted` is the term as `method` finds it, if that was tried.
ComputedTerm confirmed_term(u64 n, const mpz_class& term, const std::optional<mpz_class>& counted,
                            const char* method, const RunOptions& options) {
  if (counted && *counted != term)
    throw Mismatch(fmt::format("a({}): its formula and the other side of its identity differ", n));
  Report report = host_report(options, "it ran on the host");
  report.computed = 1;
  report.verified = counted ? 1 : 0;
  report.confirmed_by = method;
  return {term.get_str(), report};
}

// a(n) counts the plane partitions of a class in a cube of side n, or 2n if that has to be even.
Report write_plane_partitions(u8 symmetry_class, const TermRequest& request) {
  constexpr u64 kLargestChecked = kLargestBoxSide / 4;
  require_size(request, [](u64 n) { return static_cast<i64>(std::min(n, kMaxU64 / 2)); });
  const RunOptions options = request.options();
  const u64 always_checked = options.verify == Verify::kOff ? 1 : kLargestChecked / 5;
  const Deadline checking(options.whole_check_seconds / 2);
  const auto symmetry = static_cast<Symmetry>(symmetry_class);
  return write_each(request, options.threads, [&](u64 n) {
    const auto side = static_cast<i64>(symmetry_class >= 6 ? 2 * n : n);
    const bool goes_on = is_thorough(options) || checking.seconds_left() > 0;
    std::optional<mpz_class> counted;
    if (n >= 2 && n <= (goes_on ? kLargestChecked : always_checked))
      counted = count_by_determinant({side, side, side}, symmetry);
    return confirmed_term(n, count_by_product({side, side, side}, symmetry), counted,
                          "a determinant", options);
  });
}

mpz_class all_graphs(i64 points) {
  if (points == 1) return 1;
  // The count for k + 1 edges is that for k edges times a rational factor.
  mpz_class count = count_graphs(points, points - 1);
  mpz_class sum = count;
  for (i64 k = points - 1; k < 2 * points - 3; ++k)
    sum += count = count * (2 * points - 3 - k) * k / ((points + k + 1) * (k - points + 2));
  return sum;
}

// a(n) counts the connected non-crossing graphs on n points. By edges, the terms are a triangle
// that starts at n = 2, with rows of 1, 3, 5, ... terms for 2, 3, 4, ... points.
Report write_graphs(bool by_edges, const TermRequest& request) {
  constexpr i64 kPointsInASecond = 100;
  const auto points_at = [=](u64 n) {
    return static_cast<i64>(by_edges ? integer_sqrt(n - 2) + 2 : std::min(n, kMaxU64 / 2));
  };
  require_size(request, points_at);
  if (request.indices().count == 0) return {};
  const RunOptions options = request.options();
  i64 most_checked = options.verify == Verify::kOff ? 1 : kMostCountedPoints / 5;
  if (options.whole_check_seconds > 0) most_checked = kPointsInASecond;
  if (is_thorough(options)) most_checked = kMostCountedPoints;
  const GraphCounts counts(std::min(most_checked, points_at(request.indices().last())));
  return write_each(request, options.threads, [&](u64 n) {
    const i64 points = points_at(n);
    const i64 edges = static_cast<i64>(n) - 1 - (points - 2) * (points - 2);
    std::optional<mpz_class> counted;
    if (points >= 2 && points <= most_checked) {
      const std::vector<mpz_class> row = counts.fixed(points, 1);
      counted = by_edges ? row.at(static_cast<std::size_t>(edges))
                         : std::accumulate(row.begin(), row.end(), mpz_class());
    }
    return confirmed_term(n, by_edges ? count_graphs(points, edges) : all_graphs(points), counted,
                          "a count of the graphs", options);
  });
}

// The orbit of m goes on past its first 1.
Report write_endless_orbit(u64 m, const TermRequest& request) {
  return OrbitSource(OrbitSource::Kind::kOne, m, request.indices())
      .write({request.options(), request.call.journal()}, {Format::kBfile}, request.output)
      .report;
}

}  // namespace

std::optional<TermSource> formula_of(std::string_view a_number) {
  const auto counts = [](auto write, auto kind) {
    return TermSource{.write = std::bind_front(write, kind), .can_verify_all = false};
  };
  const std::map<std::string_view, TermSource> formulas{
      {"A006366", counts(write_plane_partitions, u8{3})},
      {"A007297", counts(write_graphs, false)},
      {"A008793", counts(write_plane_partitions, u8{1})},
      {"A051255", counts(write_plane_partitions, u8{8})},
      {"A127537", counts(write_graphs, true)},
      {"A137607", {std::bind_front(write_endless_orbit, u64{361})}},
      {"A181119", counts(write_plane_partitions, u8{6})}};
  if (!formulas.contains(a_number)) return std::nullopt;
  return formulas.at(a_number);
}

}  // namespace nimbit
