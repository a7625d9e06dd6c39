// Sequences that repeat from some place on, and the one search for their periods.
#pragma once

#include <gmpxx.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

// value(x + period) = value(x) for all x >= preperiod.
struct Periodicity {
  u128 period = 1;
  u128 preperiod = 0;

  // The least place with the value of place x. Here preperiod + period has to fit a word.
  [[nodiscard]] u64 fold(u64 x) const {
    const u64 start = low_word(preperiod);
    return x < start ? x : start + (x - start) % low_word(period);
  }
  [[nodiscard]] u64 fold(const mpz_class& x) const {
    const u64 start = low_word(preperiod);
    return x < start ? x.get_ui() : start + mpz_class((x - start) % low_word(period)).get_ui();
  }

  bool operator==(const Periodicity&) const = default;
};

// The search of Knuth, Morris and Pratt. It takes linear time, even though the values of games are
// full of long near-repeats. The *border* of a sequence is the length of its longest proper prefix
// that is also a suffix. Its length minus its border is its least period.
template <class Item, class Length = u32>
class Borders {
 public:
  // Only the first `kept` items are stored, so a border longer than that is not seen.
  explicit Borders(u64 kept)
      : kept_(kept),
        items_(std::make_unique_for_overwrite<Item[]>(kept)),
        borders_(std::make_unique_for_overwrite<Length[]>(kept)) {}

  // Appends an item to the sequence, and returns the new border. None may follow a border `kept`.
  u64 add(Item item) {
    u64 border = border_;
    while (border > 0 && items_[border] != item) border = borders_[border - 1];
    if (stored_ > 0 && items_[border] == item) ++border;
    if (stored_ < kept_) {
      items_[stored_] = item;
      borders_[stored_++] = static_cast<Length>(border);
    }
    return border_ = border;
  }

 private:
  u64 kept_;
  std::unique_ptr<Item[]> items_;
  std::unique_ptr<Length[]> borders_;  // of each stored prefix
  u64 stored_ = 0;
  u64 border_ = 0;
};

// The border of each prefix that is not empty.
template <class Sequence>
std::vector<i64> borders(const Sequence& sequence) {
  Borders<std::ranges::range_value_t<Sequence>> search(sequence.size());
  std::vector<i64> all;
  all.reserve(sequence.size());
  for (const auto item : sequence) all.push_back(static_cast<i64>(search.add(item)));
  return all;
}

// The least period and preperiod of a sequence that is known to have the `given` ones. `values`
// holds at least its first given.preperiod + given.period items.
template <class Sequence>
Periodicity least_periodicity(const Sequence& values, Periodicity given) {
  const u64 whole = low_word(given.period);
  u64 start = low_word(given.preperiod);
  const auto* const cycle = values.data() + start;
  u64 period = 1;
  while (whole % period != 0 || !std::equal(cycle + period, cycle + whole, cycle)) ++period;
  while (start > 0 && values[start - 1] == values[start - 1 + period]) --start;
  return {.period = period, .preperiod = start};
}

}  // namespace nimbit
