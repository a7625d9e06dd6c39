#include "host/orbit/summary.hpp"

#include <array>

namespace nimbit {
namespace {

mpz_class from_words(std::initializer_list<u64> high_to_low) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), high_to_low.size(), 1, sizeof(u64), 0, 0, high_to_low.begin());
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

// Three words hold any sum, since it has at most 2^63 values, each below 2^128.
void Summary::list(Archive& archive) {
  archive(count);
  for (Total& total : totals) {
    std::array<u64, 3> sum{};
    mpz_export(sum.data(), nullptr, -1, sizeof(u64), 0, 0, total.sum.get_mpz_t());
    archive(sum[0], sum[1], sum[2]);
    total.sum = from_words({sum[2], sum[1], sum[0]});
    archive(total.max, total.argmax);
  }
}

void Summary::add(const Summary& later) {
  count += later.count;
  for (std::size_t s = 0; later.count > 0 && s < totals.size(); ++s) {
    add_total(totals[s], later.totals[s]);
  }
}

void Summary::add(const SweepTotals& later) {
  count += later.count;
  for (std::size_t s = 0; later.count > 0 && s < totals.size(); ++s) {
    const StatTotal& total = later.stats[s];
    add_total(totals[s], {from_words({total.sum_high, total.sum_middle, total.sum_low}),
                          total.max(), total.argmax});
  }
}

void Summary::add(const Rows& rows, std::size_t first, std::size_t end) {
  count += end - first;
  for (std::size_t s = 0; s < totals.size(); ++s) {
    for (std::size_t row = first; row < end; ++row) {
      const u128 value = rows.columns[s][row];
      add_total(totals[s], {from_words({high_word(value), low_word(value)}), value, rows.m[row]});
    }
  }
}

}  // namespace nimbit
