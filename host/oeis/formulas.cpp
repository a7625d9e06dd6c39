// The sequences whose terms come from a formula. Another method confirms the first terms of each.
#include <numeric>

#include "host/base/machine.hpp"
#include "host/identities/noncrossing.hpp"
#include "host/identities/plane_partitions.hpp"
#include "host/io/text.hpp"
#include "host/oeis/terms.hpp"
#include "host/orbit/terms.hpp"
#include "host/reference/wythoff.hpp"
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

// Steps through n and floor(n phi), which rises by 1 or 2.
struct GoldenMultiple {
  u64 n = 0;
  u64 floor = 0;

  void advance() {
    ++n;
    // A number a lies below n phi exactly when a^2 < a n + n^2.
    const u128 two_more = floor + 2;
    floor += two_more * two_more < (two_more + n) * n ? 2 : 1;
  }
};

// Gives the y of the P-position (x,y) for x = 0, 1, ..., by the formula and in constant memory.
class Partners {
 public:
  Partners() { mirrored_.advance(); }

  u64 next() {
    const bool is_smaller = row_++ == smaller_.floor;
    GoldenMultiple& pair = is_smaller ? smaller_ : mirrored_;
    const u64 y = is_smaller ? pair.floor + pair.n : pair.floor;
    pair.advance();
    return y;
  }

 private:
  u64 row_ = 0;
  GoldenMultiple smaller_;
  GoldenMultiple mirrored_;
};

// Of the P-positions (x,y) of Wythoff's game: x or y of those with x < y, or the y for each x.
enum class WythoffTerms : u8 { kSmallerHeap, kLargerHeap, kPartner };

// The P-positions are (floor(n phi), floor(n phi) + n) and their mirror images, where phi is the
// golden ratio. The reference checks that by playing the game, usually for the first 2^20 terms.
Report write_wythoff(WythoffTerms which, const TermRequest& request) {
  constexpr u64 kUsuallyVerified = 1 << 20;
  constexpr u64 kPieceTerms = 1 << 16;
  const RunOptions& options = request.call.options();
  const bool counted = request.extent.count || which == WythoffTerms::kPartner;
  const u64 most = count_cells(
      {counted ? request.indices().count + request.extent.unwanted : *request.extent.upto});
  // Each of the lists has more than a third of all numbers.
  request.output.require_space(2 * digits_in_range(1, counted ? most : most / 3 + 1));
  u64 verified = options.verify == Verify::kOff ? 0 : kUsuallyVerified;
  if (is_thorough(options)) {
    require_memory(2 * reference::WythoffRows::kBytesForARow * static_cast<double>(most),
                   "the reference's play", "ask for fewer terms, or use `verify` sample");
    verified = kMaxU64;
  }
  options.expect_work(most);
  Partners partners;
  reference::WythoffRows played;
  Text text;
  u64 terms = 0;
  for (u64 x = 0, offset = request.sequence.offset; !counted || terms < most; ++x) {
    const u64 y = partners.next();
    if (const u64 expected = terms < verified ? played.next() : y; y != expected) {
      throw Mismatch(fmt::format(
          "the formula has the P-position ({0},{1}), and the reference ({0},{2})", x, y, expected));
    }
    if (which != WythoffTerms::kPartner && y <= x) continue;
    const u64 term = which == WythoffTerms::kSmallerHeap ? x : y;
    if (!counted && term > most) break;
    text.commit(put(put(text.room(2 * kNumberWidth), offset + terms, ' '), term, '\n'));
    if (++terms % kPieceTerms != 0) continue;
    request.output.write(text.view());
    text.commit(text.view().data());
    options.set_work_done(counted ? terms : term);
  }
  request.output.write(text.view());
  Report report = host_report(options, "by Wythoff's formula, on the host");
  report.computed = terms;
  report.verified = std::min(terms, verified);
  return report;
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
  const auto wythoff = [](WythoffTerms which) {
    return TermSource{
        .write = std::bind_front(write_wythoff, which), .has_parts = false, .is_resumable = false};
  };
  const std::map<std::string_view, TermSource> formulas{
      {"A000201", wythoff(WythoffTerms::kSmallerHeap)},
      {"A001950", wythoff(WythoffTerms::kLargerHeap)},
      {"A002251", wythoff(WythoffTerms::kPartner)},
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
