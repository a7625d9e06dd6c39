#include "host/rows/summary.hpp"

#include <array>

namespace nimbit {
namespace {

constexpr mp_bitcnt_t kSumBits = 192;

// From two's complement.
mpz_class from_words(std::array<u64, 3> low_to_high) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), low_to_high.size(), -1, sizeof(u64), 0, 0, low_to_high.data());
  if (low_to_high[2] >> 63 != 0) number -= mpz_class(1) << kSumBits;
  return number;
}

void add_total(Summary::Total& total, const Summary::Total& later) {
  total.sum += later.sum;
  if (total.argmax == 0 || later.max > total.max) {
    total.max = later.max;
    total.argmax = later.argmax;
  }
}

}  // namespace

// Three words hold any sum, since it has under 2^64 values, each of at most 127 bits.
void Summary::list(Archive& archive, bool with_tally) {
  archive(count);
  for (Total& total : totals) {
    std::array<u64, 3> sum{};
    mpz_fdiv_r_2exp(total.sum.get_mpz_t(), total.sum.get_mpz_t(), kSumBits);
    mpz_export(sum.data(), nullptr, -1, sizeof(u64), 0, 0, total.sum.get_mpz_t());
    auto max = static_cast<u128>(total.max);
    archive(sum[0], sum[1], sum[2], max, total.argmax);
    total.sum = from_words(sum);
    total.max = static_cast<i128>(max);
  }
  if (!with_tally) return;
  std::vector<Histogram::Entry> entries = tally.entries();
  if (archive.restoring()) entries.resize(archive.words_left() / 3);
  for (Histogram::Entry entry : entries) {
    auto value = static_cast<u128>(entry.value);
    archive(value, entry.count);
    if (archive.restoring()) tally.add(static_cast<i128>(value), entry.count);
  }
}

void Summary::add(const Summary& later) {
  count += later.count;
  tally.add(later.tally);
  for (std::size_t s = 0; later.count > 0 && s < totals.size(); ++s) {
    add_total(totals[s], later.totals[s]);
  }
}

void Summary::add(const RowTotals& later) {
  count += later.count;
  tally.add(later.tally);
  for (std::size_t s = 0; later.count > 0 && s < totals.size(); ++s) {
    const StatTotal& total = later.stats[s];
    add_total(totals[s], {from_words({total.sum_low, total.sum_middle, total.sum_high}),
                          total.max(), total.argmax});
  }
}

void Summary::add(const Tallying& tallying, const Rows& rows, std::size_t first, std::size_t end) {
  count += end - first;
  for (std::size_t row = first; tallying.tallies && row < end; ++row) {
    const auto& marks = tallying.marks;
    tally.add(marks.empty() ? rows.columns[0][row]
                            : std::ranges::lower_bound(marks, rows.keys[row]) - marks.begin());
  }
  for (std::size_t s = 0; s < totals.size(); ++s) {
    for (std::size_t row = first; row < end; ++row) {
      const i128 value = rows.columns[s][row];
      const auto bits = static_cast<u128>(value);
      const mpz_class number =
          from_words({low_word(bits), high_word(bits), value < 0 ? kMaxU64 : 0});
      add_total(totals[s], {number, value, rows.keys[row]});
    }
  }
}

}  // namespace nimbit
