#include "host/games/misere/quotient.hpp"

#include <fmt/format.h>

#include <deque>

#include "host/games/heaps/octal_sequence.hpp"

namespace nimbit::misere {

HeapRules as_octal_code(const MoveSet& one_heap) {
  const CellList moves = list_moves(one_heap, {kLargestHeap + 1});
  HeapRules rules{.code = std::vector<u8>(moves->empty() ? 1 : moves->back() + 1),
                  .is_cut = !one_heap.finite() || moves->size() < one_heap.moves.size()};
  for (const u64 move : *moves) rules.code[move] = kLeavesNothing | kLeavesOneHeap;
  return rules;
}

std::optional<Periodicity> period_of(const CheckedQuotient& quotient) {
  if (quotient.rules().mark != 0 || quotient.rules().is_cut) return std::nullopt;
  return proved_period(quotient.rules(), quotient.images());
}

// No layer needs many more sets than the quotient has elements.
QuotientSearch::QuotientSearch(const HeapRules& rules)
    : quotient_(rules, {}, std::array<Element, 1>{}, Deadline()), sets_(rules, 2 * kLargestOrder) {}

void QuotientSearch::reach(const mpz_class& heap, const Deadline& deadline) {
  while (!period_ && last_heap() < heap) {
    deadline.tick(last_heap() + 1);
    if (last_heap() == kLargestHeap)
      throw Undecided(fmt::format("the limit is {} heaps", kLargestHeap));
    if (!add_with_old_image(deadline)) add_from_sets(deadline);
    period_ = period_of(quotient_);
  }
}

void QuotientSearch::require(const mpz_class& heap, const Deadline& deadline) {
  try {
    reach(heap, deadline);
  } catch (const Undecided& error) {
    throw Undecided(fmt::format("the misere quotient is known only up to heap {}: {}", last_heap(),
                                error.what()));
  }
}

bool QuotientSearch::add_with_old_image(const Deadline& deadline) {
  Element& known = image_for_options_[quotient_.next_options()];
  const std::size_t order = quotient_.monoid().order();
  for (std::size_t tried = 0; tried < order; ++tried) {
    deadline.tick(order / 64 + 1);
    if (quotient_.add_heap(known, deadline)) return true;
    known = static_cast<Element>((known + 1U) % order);
  }
  return false;
}

// Images that were equal may have parted, so all are read again. A heap is a generator if its image
// is no product of earlier ones.
void QuotientSearch::add_from_sets(const Deadline& deadline) {
  const u64 last = last_heap() + 1;
  std::vector<PositionSets::Id> shifts{sets_.p_positions(last, deadline)};
  std::map<PositionSets::Id, Element> element_of{{shifts[0], 0}};
  std::vector<u64> generators;
  std::vector<Element> images;
  for (u64 heap = 0; heap <= last; ++heap) {
    const PositionSets::Id own = sets_.shift_by_heap(shifts[0], heap);
    const bool is_new = !element_of.contains(own);
    if (is_new) generators.push_back(heap);
    for (std::size_t i = 0; is_new && i < shifts.size(); ++i) {
      deadline.tick(last);
      const PositionSets::Id product = sets_.shift_by_heap(shifts[i], heap);
      if (element_of.emplace(product, shifts.size()).second) shifts.push_back(product);
      if (shifts.size() > kLargestOrder)
        throw Undecided(fmt::format("the order passes the limit of {}", kLargestOrder));
    }
    images.push_back(element_of.at(own));
  }
  Monoid monoid{std::vector<std::vector<Element>>(generators.size()), {}};
  for (const PositionSets::Id set : shifts) {
    deadline.tick(last * generators.size());
    monoid.is_p.push_back(sets_.has_empty_position(set));
    for (std::size_t g = 0; g < generators.size(); ++g)
      monoid.times[g].push_back(element_of.at(sets_.shift_by_heap(set, generators[g])));
  }
  const Growth grown{last, monoid.order(),
                     static_cast<u64>(std::count(monoid.is_p.begin(), monoid.is_p.end(), true))};
  quotient_ = CheckedQuotient(quotient_.rules(), std::move(monoid), images, deadline);
  image_for_options_.clear();
  growth_.push_back(grown);
}

Element QuotientSearch::image(const mpz_class& heap) const {
  return quotient_.images()[heap <= last_heap() ? heap.get_ui() : period_.value().fold(heap)];
}

Element QuotientSearch::image(std::span<const mpz_class> heaps) const {
  Element product = 0;
  for (const mpz_class& heap : heaps) product = quotient_.product(product, image(heap));
  return product;
}

std::vector<u64> QuotientSearch::tell_apart(Element x, Element y) const {
  std::map<Element, u64> least_heap;
  for (u64 heap = 0; heap <= last_heap(); ++heap)
    least_heap.emplace(quotient_.images()[heap], heap);
  const std::vector<bool>& is_p = quotient_.monoid().is_p;
  std::map<Element, std::vector<u64>> heaps_for{{0, {}}};
  for (std::deque<Element> waiting{0}; !waiting.empty(); waiting.pop_front()) {
    const Element added = waiting.front();
    std::vector<u64> heaps = heaps_for.at(added);
    std::ranges::sort(heaps);
    if (is_p[quotient_.product(x, added)] != is_p[quotient_.product(y, added)]) return heaps;
    for (const auto& [factor, heap] : least_heap) {
      const auto [entry, is_new] = heaps_for.try_emplace(quotient_.product(added, factor), heaps);
      if (!is_new) continue;
      entry->second.push_back(heap);
      waiting.push_back(entry->first);
    }
  }
  throw Mismatch("nothing tells two elements of the quotient apart");
}

}  // namespace nimbit::misere
