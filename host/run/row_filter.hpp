// Picks rows by their values, which it is shown in order: --records and --first.
#pragma once

#include <bitset>
#include <memory>
#include <set>
#include <vector>

#include "kernels/common/integers.hpp"

namespace nimbit {

class RowFilter {
 public:
  enum class Kind : u8 {
    kRecords,  // a value above all before it
    kFirst,    // a value that has not come before
  };

  explicit RowFilter(Kind kind) : kind_(kind) {}

  bool keeps(u128 value) {
    if (kind_ == Kind::kFirst) return is_new(value);
    if (any_ && value <= record_) return false;
    any_ = true;
    record_ = value;
    return true;
  }

 private:
  static constexpr std::size_t kPageValues = 1 << 14;
  static constexpr u64 kPagedValues = u64{1} << 36;

  // Small values come densely and take a bit each; large ones are few and far between.
  bool is_new(u128 value) {
    if (value >= kPagedValues) return large_.insert(value).second;
    const u64 number = low_word(value) / kPageValues;
    if (number >= pages_.size()) pages_.resize(number + 1);
    if (!pages_[number]) pages_[number] = std::make_unique<std::bitset<kPageValues>>();
    auto seen = (*pages_[number])[low_word(value) % kPageValues];
    if (seen) return false;
    seen = true;
    return true;
  }

  Kind kind_;
  bool any_ = false;
  u128 record_ = 0;
  std::vector<std::unique_ptr<std::bitset<kPageValues>>> pages_;
  std::set<u128> large_;
};

}  // namespace nimbit
