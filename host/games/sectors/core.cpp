// Computes the true values near the origin, which a description does not store. A move lowers the
// sum of a position, so each antidiagonal follows from a few earlier ones, and no others are kept.
#include "host/games/sectors/proof.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "host/base/machine.hpp"

namespace nimbit::sectors {
namespace {

constexpr double kMostBytesRead = 0x1p40;

template <class Word>
void check_size(const FiniteRules& rules, i64 end) {
  const double row_bytes = static_cast<double>(end) * sizeof(Word);
  const double bytes = row_bytes * static_cast<double>(depth_of(rules) + 1);
  if (row_bytes * static_cast<double>(end * (std::ssize(rules.moves) + 1)) / 2 > kMostBytesRead)
    throw Undecided(fmt::format("its first {} antidiagonals would take too long to fill", end));
  if (bytes > 1 << 20 && bytes > usable_memory() / 2)
    throw Undecided(fmt::format("its core would take {} of memory", describe_bytes(bytes)));
}

// A word holds the value v as its bit v. The OR of the options is then the set of their values, and
// its lowest clear bit is their mex. The compiler turns both inner loops into SIMD.
template <class Word>
void fill(const FiniteRules& rules, i64 first, i64 end, const Deadline& deadline,
          const TakeAntidiagonal& take) {
  check_size<Word>(rules, end);
  const i64 kept = depth_of(rules) + 1;
  std::vector<Word> words(static_cast<std::size_t>(kept * end));
  const auto antidiagonal = [&](i64 sum) { return words.data() + sum % kept * end; };
  const Word if_terminal = rules.play.misere ? 1 : 0;
  const Word telling = rules.play.grundy ? std::numeric_limits<Word>::max() : 1;
  std::vector<Value> values;
  for (i64 sum = 0; sum < end; ++sum) {
    Word* const row = antidiagonal(sum);
    std::fill_n(row, sum + 1, 0);
    for (const Vec& move : rules.moves) {
      const i64 earlier = sum - move[0] - move[1];
      deadline.tick(static_cast<std::size_t>(sum / 64 + 1));
      if (earlier < 0) continue;
      const Word* const options = antidiagonal(earlier);
      Word* const movers = row + move[1];
      for (i64 y = 0; y <= earlier; ++y) movers[y] |= options[y];
    }
    for (i64 y = 0; y <= sum; ++y) {
      const Word seen = row[y] == 0 ? if_terminal : static_cast<Word>(row[y] & telling);
      row[y] = static_cast<Word>(~seen & (seen + 1));
    }
    if (sum < first) continue;
    values.resize(static_cast<std::size_t>(sum + 1));
    std::transform(row, row + sum + 1, values.begin(),
                   [](Word word) { return static_cast<Value>(std::countr_zero(word)); });
    take(sum, values);
  }
}

}  // namespace

void fill_antidiagonals(const FiniteRules& rules, i64 first, i64 end, const Deadline& deadline,
                        const TakeAntidiagonal& take) {
  if (rules.largest_value() < 8) return fill<u8>(rules, first, end, deadline, take);
  if (rules.largest_value() < 16) return fill<u16>(rules, first, end, deadline, take);
  fill<u64>(rules, first, end, deadline, take);
}

}  // namespace nimbit::sectors
