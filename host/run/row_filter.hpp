// Implements `records` and `first`: it sees each row's value in order, and says which rows to keep.
#pragma once

#include <bitset>
#include <memory>
#include <set>
#include <vector>

#include "host/base/numbers.hpp"
#include "host/run/journal.hpp"

namespace nimbit {

class RowFilter {
 public:
  enum class Kind : u8 {
    kRecords,  // a value above all before it
    kFirst,    // a value that has not come before
  };

  explicit RowFilter(Kind kind) : kind_(kind) {}

  bool keeps(i128 value) {
    if (kind_ == Kind::kFirst) return insert_if_new(value);
    if (any_ && value <= record_) return false;
    any_ = true;
    record_ = value;
    return true;
  }

  // Whether it is sure to keep no more values from 0 to `most`.
  [[nodiscard]] bool is_done_with(u64 most) const {
    return kind_ == Kind::kFirst ? most < least_unseen_ : any_ && most <= record_;
  }

  // As keeps(), for a row of text whose second number is the value.
  bool keeps_row(std::string_view row) {
    row.remove_prefix(row.find_first_of(row.find(' ') < row.size() ? " " : ",") + 1);
    const bool negative = row.starts_with('-');
    u128 size = 0;
    for (std::size_t i = negative ? 1 : 0; i < row.size() && is_digit(row[i]); ++i)
      size = 10 * size + static_cast<u8>(row[i] - '0');
    return keeps(static_cast<i128>(negative ? 0 - size : size));
  }

  // Rebuilds the state of a resumed job from its output: only the kept rows affect the filter.
  void catch_up(const Journal* journal) {
    if (journal == nullptr) return;
    journal->reread([&](std::string_view line) {
      // Skips headers and shard labels, none of whose lines consists of several numbers.
      if (line.find_first_not_of("0123456789 ,-") == std::string_view::npos &&
          line.find_first_of(" ,") != std::string_view::npos) {
        keeps_row(line);
      }
    });
  }

 private:
  static constexpr std::size_t kPageValues = 1 << 14;
  static constexpr u64 kPagedValues = u64{1} << 36;

  // Small values are dense, and go in a paged bitmap. Large ones are sparse, and go in a set.
  bool insert_if_new(i128 value) {
    if (value < 0 || value >= kPagedValues) return large_.insert(value).second;
    const u64 number = static_cast<u64>(value) / kPageValues;
    if (number >= pages_.size()) pages_.resize(number + 1);
    if (!pages_[number]) pages_[number] = std::make_unique<std::bitset<kPageValues>>();
    auto seen = (*pages_[number])[static_cast<u64>(value) % kPageValues];
    if (seen) return false;
    seen = true;
    if (value == least_unseen_) ++least_unseen_;
    return true;
  }

  Kind kind_;
  bool any_ = false;
  i128 record_ = 0;
  u64 least_unseen_ = 0;  // or less, if the values have not come in order
  std::vector<std::unique_ptr<std::bitset<kPageValues>>> pages_;
  std::set<i128> large_;
};

}  // namespace nimbit
