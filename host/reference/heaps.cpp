#include "host/reference/heaps.hpp"

#include <algorithm>

namespace nimbit::reference {

bool HeapGame::proves_period(std::span<const std::uint16_t> values, std::uint64_t period,
                             std::uint64_t preperiod) const {
  const std::uint64_t most_taken = unequal ? period : code.size() - 1;
  const std::uint64_t end = 2 * std::max<std::uint64_t>(preperiod, 1) + period + most_taken;
  if (period == 0 || end + period > values.size()) return false;
  for (std::uint64_t n = preperiod; n < end; ++n) {
    if (values[n] != values[n + period]) return false;
  }
  return true;
}

std::uint32_t HeapTable::at(std::uint64_t n) {
  const auto known = [this](std::uint64_t heap) { return values_[heap]; };
  while (values_.size() <= n) {
    values_.push_back(static_cast<std::uint32_t>(game_.value(values_.size(), known)));
  }
  return values_[n];
}

}  // namespace nimbit::reference
