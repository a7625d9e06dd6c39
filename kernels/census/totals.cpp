#include "kernels/census/engine.hpp"

namespace nimbit {
namespace {

CensusTotal total_of(u64 first, std::span<const Cycle> rows, u32 Cycle::*column) {
  u64 sum = 0;
  CensusTotal total{.sum = 0, .max = 0, .argmax = first};
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const u32 value = rows[i].*column;
    sum += value;
    if (value > total.max) [[unlikely]] {
      total.max = value;
      total.argmax = first + i;
    }
  }
  total.sum = sum;
  return total;
}

void add_total(CensusTotal& total, const CensusTotal& later) {
  total.sum += later.sum;
  if (later.max <= total.max) return;
  total.max = later.max;
  total.argmax = later.argmax;
}

}  // namespace

CensusTotals CensusTotals::of(u64 first, std::span<const Cycle> rows) {
  return {rows.size(), total_of(first, rows, &Cycle::period),
          total_of(first, rows, &Cycle::preperiod)};
}

void CensusTotals::add(const CensusTotals& later) {
  if (count == 0) {
    *this = later;
    return;
  }
  count += later.count;
  add_total(period, later.period);
  add_total(preperiod, later.preperiod);
}

}  // namespace nimbit
