// MARK-t, octal games and Grundy's game, one heap at a time from all of its options.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace nimbit::reference {

struct HeapGame {
  std::uint64_t t = 0;               // the t of MARK-t; 0 for other games
  std::vector<std::uint8_t> code{};  // octal digit k is for taking k beans
  bool unequal = false;              // a split may not leave equal heaps
  bool misere = false;               // only without splits

  // Calls visit(a, b) for the heaps a <= b that each move leaves; 0 stands for no heap.
  template <class Visit>
  void for_each_option(std::uint64_t n, Visit visit) const {
    if (t != 0 && n > 0) {
      for (std::uint64_t k = 1; k < t && k <= n; ++k) visit(0, n - k);
      visit(0, n / t);
    }
    for (std::uint64_t k = 0; k < code.size() && k <= n; ++k) {
      if ((code[k] & 1) != 0 && k == n) visit(0, 0);
      if ((code[k] & 2) != 0 && k < n) visit(0, n - k);
      if ((code[k] & 4) == 0) continue;
      for (std::uint64_t a = 1; a <= (n - k) / 2; ++a) {
        if (!unequal || a != n - k - a) visit(a, n - k - a);
      }
    }
  }

  template <class Values>
  [[nodiscard]] std::uint64_t value(std::uint64_t n, const Values& value_of) const {
    std::vector<char> taken;
    for_each_option(n, [&](std::uint64_t a, std::uint64_t b) {
      const std::uint64_t option = a == 0 ? value_of(b) : value_of(a) ^ value_of(b);
      if (option >= taken.size()) taken.resize(2 * option + 1);
      taken[option] = 1;
    });
    if (taken.empty()) return misere ? 1 : 0;
    std::uint64_t least = 0;
    while (least < taken.size() && taken[least] != 0) ++least;
    return least;
  }

  // Whether the values prove this period by Guy and Smith's theorem, adapted if `unequal` is set.
  [[nodiscard]] bool proves_period(std::span<const std::uint16_t> values, std::uint64_t period,
                                   std::uint64_t preperiod) const {
    const std::uint64_t most_taken = unequal ? period : code.size() - 1;
    const std::uint64_t end = 2 * std::max<std::uint64_t>(preperiod, 1) + period + most_taken;
    if (period == 0 || end + period > values.size()) return false;
    for (std::uint64_t n = preperiod; n < end; ++n) {
      if (values[n] != values[n + period]) return false;
    }
    return true;
  }
};

class HeapTable {
 public:
  static constexpr double kBytesEach = 3 * sizeof(std::uint32_t);  // while the list grows

  explicit HeapTable(HeapGame game) : game_(std::move(game)) {}

  std::uint32_t at(std::uint64_t n) {
    const auto known = [this](std::uint64_t heap) { return values_[heap]; };
    while (values_.size() <= n) {
      values_.push_back(static_cast<std::uint32_t>(game_.value(values_.size(), known)));
    }
    return values_[n];
  }

  // Takes the next heap's value on trust.
  void assume(std::uint32_t value) { values_.push_back(value); }

 private:
  HeapGame game_;
  std::vector<std::uint32_t> values_;
};

}  // namespace nimbit::reference
