#include "host/games/misere/checker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

namespace nimbit::misere {
namespace {

using Elements = CheckedQuotient::Elements;

void require(bool holds, std::string_view problem) {
  if (!holds) throw Mismatch(fmt::format("the quotient {}", problem));
}

void insert(Elements& set, u64 x) { set[x / 64] |= u64{1} << x % 64; }

bool meet(const Elements& a, const Elements& b) {
  return !std::ranges::equal(a, b, [](u64 x, u64 y) { return (x & y) == 0; });
}

bool includes(const Elements& set, const Elements& part) {
  return std::ranges::equal(set, part, [](u64 x, u64 y) { return (x & y) == y; });
}

bool includes_any(const Elements& set, const std::vector<Elements>& parts) {
  return std::ranges::any_of(parts, [&](const Elements& part) { return includes(set, part); });
}

template <class Visit>
void for_each_member(const Elements& set, Visit visit) {
  for (u64 word = 0; word < set.size(); ++word) {
    for (u64 bits = set[word]; bits != 0; bits &= bits - 1)
      visit(static_cast<Element>(64 * word + lowest_bit(bits)));
  }
}

}  // namespace

CheckedQuotient::CheckedQuotient(HeapRules rules, Monoid monoid, std::span<const Element> images,
                                 const Deadline& deadline)
    : rules_(std::move(rules)), monoid_(std::move(monoid)) {
  tabulate();
  require(!monoid_.is_p[0], "has the empty position in P");
  require(std::set(rows_.begin(), rows_.end()).size() == monoid_.order(),
          "has two elements that nothing tells apart");
  for (const auto& times : monoid_.times)
    require(std::ranges::find(images, times[0]) != images.end(),
            "has a generator that is no heap's image");
  pairs_.resize(monoid_.order());
  look_at_next_heap();
  for (const Element image : images) {
    deadline.tick(images_.size());
    if (image >= monoid_.order() || !add_heap(image, deadline))
      require(false, fmt::format("gives a wrong outcome to some sum of heaps of up to {} beans",
                                 images_.size()));
  }
}

// Maps that commute, and that lead from 0 to every element, define a commutative monoid.
void CheckedQuotient::tabulate() {
  const std::size_t order = monoid_.order();
  require(order >= 1 && order <= kLargestOrder && monoid_.times.size() < order,
          "has an impossible size");
  for (const auto& times : monoid_.times)
    require(times.size() == order && std::ranges::max(times) < order,
            "has a product that is no element");
  for (const auto& g : monoid_.times) {
    for (const auto& h : monoid_.times) {
      require(std::ranges::equal(g, h, [&](Element gx, Element hx) { return h[gx] == g[hx]; }),
              "is not commutative");
    }
  }
  table_.resize(order * order);
  std::iota(table_.data(), table_.data() + order, 0);
  std::vector<Element> reached{0};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Element x = reached[i];
    for (const auto& times : monoid_.times) {
      if (product(times[x], 0) == times[x]) continue;
      reached.push_back(times[x]);
      for (std::size_t y = 0; y < order; ++y)
        table_[times[x] * order + y] = times[table_[x * order + y]];
    }
  }
  require(reached.size() == order, "has an element that is no product of its generators");
  rows_.assign(order, Elements(divide_up(order, 64)));
  for (std::size_t x = 0; x < order; ++x) {
    for (std::size_t y = 0; y < order; ++y) {
      if (monoid_.is_p[table_[x * order + y]]) insert(rows_[x], y);
    }
  }
}

void CheckedQuotient::look_at_next_heap() {
  next_options_ = next_rows_ = Elements(rows_[0].size());
  rules_.for_each_option(images_.size(), [&](u64 first, u64 second) {
    insert(next_options_, product(images_[first], images_[second]));
  });
  for_each_member(next_options_, [&](Element option) {
    std::ranges::transform(next_rows_, rows_[option], next_rows_.begin(), std::bit_or{});
  });
}

// Condition 2, for the sum of two positions with these pairs.
bool CheckedQuotient::has_move_if_needed(Element x, const Elements& options, Element y,
                                         const Elements& others) const {
  return monoid_.is_p[product(x, y)] || meet(others, rows_[x]) || meet(options, rows_[y]);
}

// Adds the pairs of all positions that have the next heap, or returns false if one breaks condition
// 2. The sum of the pairs (x, E) and (y, F) is (xy, xF + yE).
bool CheckedQuotient::close(Pairs& pairs, Element image, const Deadline& deadline) const {
  std::vector<std::pair<Element, Elements>> waiting{{0, Elements(next_options_.size())}};
  for (std::size_t x = 0; x < pairs_.size(); ++x) {
    for (const Elements& options : pairs_[x]) {
      if (!has_move_if_needed(static_cast<Element>(x), options, image, next_options_)) return false;
    }
  }
  for (std::size_t x = 0; x < pairs_.size(); ++x) {
    for (const Elements& options : pairs_[x]) waiting.emplace_back(x, options);
  }
  pairs = pairs_;
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    deadline.tick(64);
    const Element x = waiting[i].first;
    const Elements options = std::move(waiting[i].second);
    if (!has_move_if_needed(x, options, image, next_options_)) return false;
    Elements sum(options.size());
    for_each_member(options, [&](Element option) { insert(sum, product(image, option)); });
    for_each_member(next_options_, [&](Element option) { insert(sum, product(x, option)); });
    std::vector<Elements>& least = pairs[product(x, image)];
    if (includes_any(sum, least)) continue;
    std::erase_if(least, [&](const Elements& larger) { return includes(larger, sum); });
    least.push_back(sum);
    waiting.emplace_back(product(x, image), std::move(sum));
  }
  return true;
}

bool CheckedQuotient::add_heap(Element image, const Deadline& deadline) {
  if (std::ranges::max(next_options_) == 0) {
    // A heap that has no move changes no position.
    if (image != 0) return false;
  } else {
    // Every move changes one heap, so this is all of condition 1.
    if (meet(rows_[image], next_rows_)) return false;
    if (!includes_any(next_options_, pairs_[image])) {
      Pairs more;
      if (!close(more, image, deadline)) return false;
      pairs_ = std::move(more);
    }
  }
  images_.push_back(image);
  look_at_next_heap();
  return true;
}

}  // namespace nimbit::misere
