#include "kernels/rows/histogram.hpp"

#include <algorithm>

#include "kernels/base/error.hpp"

namespace nimbit {
namespace {

constexpr u64 kMostCounters = 1 << 18;

// Sorts the entries after the first `sorted`, and joins those of one value.
void tidy(std::vector<Histogram::Entry>& entries, std::size_t sorted) {
  const auto middle = entries.begin() + static_cast<i64>(sorted);
  std::ranges::sort(middle, entries.end(), {}, &Histogram::Entry::value);
  std::ranges::inplace_merge(entries, middle, {}, &Histogram::Entry::value);
  std::size_t count = 0;
  for (const Histogram::Entry entry : entries) {
    if (count > 0 && entries[count - 1].value == entry.value) {
      entries[count - 1].count += entry.count;
    } else if (entry.count > 0) {
      entries[count++] = entry;
    }
  }
  entries.resize(count);
  if (count > Histogram::kMostValues)
    throw KernelError("a histogram has at most 5000000 different values", KernelError::kTooBig);
}

}  // namespace

void Histogram::add_slowly(i128 value, u64 count) {
  if (const u128 place = static_cast<u128>(value) + 1; place < kMostCounters) {
    counters_.resize(low_word(place) + 1);
    counters_.back() = count;
    return;
  }
  others_.push_back({value, count});
  if (others_.size() < 2 * sorted_ + kMostCounters) return;
  tidy(others_, sorted_);
  sorted_ = others_.size();
}

void Histogram::add(const Histogram& other) {
  for (std::size_t i = other.counters_.size(); i-- > 0;) add(i128{i} - 1, other.counters_[i]);
  for (const Entry entry : other.others_) add(entry.value, entry.count);
}

std::vector<Histogram::Entry> Histogram::entries() const {
  std::vector<Entry> all = others_;
  for (std::size_t i = 0; i < counters_.size(); ++i) {
    if (counters_[i] > 0) all.push_back({i128{i} - 1, counters_[i]});
  }
  tidy(all, sorted_);
  return all;
}

}  // namespace nimbit
