#include "host/oeis/sources.hpp"

#include <fmt/format.h>

#include "host/base/machine.hpp"
#include "host/io/text.hpp"
#include "host/reference/wythoff.hpp"
#include "host/run/backend.hpp"

namespace nimbit {
namespace {

constexpr u64 kUsuallyVerified = 1 << 20;
constexpr u64 kPieceTerms = 1 << 16;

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

}  // namespace

BfileResult write_wythoff_terms(WythoffPairs source, u64 offset, Extent extent,
                                const RunOptions& options, Output& output) {
  const bool counted = extent.kind == Extent::Kind::kTerms;
  const u64 most = count_cells({extent.limit});
  // Each of the lists has more than a third of all numbers.
  const u64 fewest_terms = counted ? most : most / 3 + 1;
  output.require_space(2 * digits_in_range(1, fewest_terms));
  const bool thorough = options.verify > Verify::kSample || options.backend == Backend::kReference;
  if (thorough) {
    require_memory(2 * reference::WythoffRows::kBytesForARow * static_cast<double>(most),
                   "the reference's play", "ask for fewer terms, or use `verify` sample");
  }
  const u64 verified = thorough ? kMaxU64 : options.verify == Verify::kOff ? 0 : kUsuallyVerified;
  BfileResult result{0, host_report(options, "by Wythoff's formula, on the host")};
  options.expect_work(most);
  Partners partners;
  reference::WythoffRows played;
  Text text;
  for (u64 x = 0; !counted || result.terms < most; ++x) {
    const u64 y = partners.next();
    if (const u64 expected = result.terms < verified ? played.next() : y; y != expected) {
      throw Mismatch(
          fmt::format("the formula has the P-position ({0},{1}), and the reference "
                      "({0},{2})",
                      x, y, expected));
    }
    if (source != WythoffPairs::kPartner && y <= x) continue;
    const u64 term = source == WythoffPairs::kSmallerHeap ? x : y;
    if (!counted && term > most) break;
    text.commit(put(put(text.room(2 * kNumberWidth), offset + result.terms, ' '), term, '\n'));
    if (++result.terms % kPieceTerms != 0) continue;
    output.write(text.view());
    text.commit(text.view().data());
    options.set_work_done(counted ? result.terms : term);
  }
  output.write(text.view());
  result.report.computed = result.terms;
  result.report.verified = std::min(result.terms, verified);
  return result;
}

}  // namespace nimbit
