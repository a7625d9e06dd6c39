// How often each value occurs. Small values have counters of their own. The others are collected,
// and sorted whenever their list has doubled.
#pragma once

#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

class Histogram {
 public:
  static constexpr std::size_t kMostValues = 5'000'000;

  struct Entry {
    i128 value;
    u64 count;

    bool operator==(const Entry&) const = default;
  };

  // Both throw KernelError::kTooBig at some time after there are more than kMostValues.
  void add(i128 value, u64 count = 1) {
    if (const u128 place = static_cast<u128>(value) + 1; place < counters_.size()) {
      counters_[low_word(place)] += count;
    } else {
      add_slowly(value, count);
    }
  }
  void add(const Histogram& other);

  // By rising value, without the counts of 0.
  [[nodiscard]] std::vector<Entry> entries() const;

  bool operator==(const Histogram& other) const { return entries() == other.entries(); }

 private:
  void add_slowly(i128 value, u64 count);

  std::vector<u64> counters_;  // from the value -1 on
  std::vector<Entry> others_;
  std::size_t sorted_ = 0;  // at the start of others_
};

}  // namespace nimbit
