// The moves that a search of a family has found, as numbers of cells. Each is kept once, so that
// the memory depends on the number of different moves, however often the family repeats them.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "host/base/machine.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit {

class FoundMoves {
 public:
  // `expected` estimates the number of moves, for the case that none repeats.
  explicit FoundMoves(double expected) : expected_(expected) {}

  void add(u64 cell) {
    // Sorting whenever the list or the count of members has doubled costs a constant factor.
    if (++members_ >= 2 * members_when_sorted_ || cells_.size() >= 2 * sorted_ + kFew) sort();
    if (has_repeats() && std::exchange(recent_[cell % recent_.size()], cell) == cell) return;
    cells_.push_back(cell);
  }

  [[nodiscard]] bool has_repeats() const { return !recent_.empty(); }

  // If this is true, each of the cells first..last has been found. Recent ones may not count yet.
  [[nodiscard]] bool has_all(u64 first, u64 last) const {
    const auto sorted = std::span(cells_).first(sorted_);
    const auto rest = std::span(std::ranges::lower_bound(sorted, first), sorted.end());
    return last - first < rest.size() && rest[last - first] == last;
  }

  std::vector<u64> take() {
    merge();
    return std::move(cells_);
  }

 private:
  static constexpr u64 kFew = 1 << 14;
  static constexpr u64 kMany = 1 << 20;
  static constexpr u64 kMostRecent = (1 << 20) - 3;  // a prime

  void merge() {
    const auto middle = cells_.begin() + static_cast<i64>(sorted_);
    if (!std::is_sorted(middle, cells_.end())) std::sort(middle, cells_.end());
    std::inplace_merge(cells_.begin(), middle, cells_.end());
    cells_.erase(std::unique(cells_.begin(), cells_.end()), cells_.end());
    sorted_ = cells_.size();
  }

  void sort() {
    const std::size_t before = cells_.size();
    merge();
    members_when_sorted_ = members_;
    if (sorted_ < before - before / 8 && !has_repeats())
      recent_.resize(static_cast<u64>(std::clamp<double>(expected_, kFew, kMostRecent)));
    if (sorted_ < kMany) return;
    const double moves = has_repeats() ? 2.0 * static_cast<double>(sorted_) : expected_;
    require_memory(24 * moves, fmt::format("a table with about {:.2g} moves", moves),
                   "make the box smaller");
  }

  double expected_;
  std::vector<u64> cells_;
  std::size_t sorted_ = 0;  // the length of the start of cells_ that ascends without repeats
  u64 members_ = 0;         // the calls of add()
  u64 members_when_sorted_ = kFew;
  std::vector<u64> recent_;  // a hash table of cells that have been found, in which 0 is no cell
};

}  // namespace nimbit
