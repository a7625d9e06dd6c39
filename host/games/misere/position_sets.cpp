#include "host/games/misere/position_sets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "host/base/machine.hpp"
#include "host/games/rules/periodicity.hpp"
#include "host/games/rules/vectors.hpp"

namespace nimbit::misere {
namespace {

constexpr u64 kMostLayers = 3000;
constexpr u64 kLongestSequence = 2000;
constexpr double kMostBytes = 4e9;

void require_short(u64 length) {
  if (length > kLongestSequence)
    throw Undecided(fmt::format("outcomes take over {} equal heaps to repeat, which is the limit",
                                kLongestSequence));
}

}  // namespace

void PositionSets::Sequence::shorten() {
  const Periodicity least =
      least_periodicity(entries, {.period = cycle(), .preperiod = cycle_start});
  cycle_start = static_cast<u32>(least.preperiod);
  entries.resize(low_word(least.preperiod + least.period));
}

// Layer 0 has no heaps, and so only two sets. Its one position is P unless it is forbidden.
PositionSets::PositionSets(HeapRules rules, u64 most_nodes_in_layer)
    : rules_(std::move(rules)),
      most_nodes_(most_nodes_in_layer),
      bytes_left_(std::min(usable_memory() / 3, kMostBytes)),
      layers_(1) {
  for (Id set = kNothing; set <= kOnlyEmpty; ++set)
    layers_[0].nodes.push_back(std::make_unique<Node>());
  remember(0, {}, kOnlyEmpty);
  remember(0, {kOnlyEmpty}, kNothing);
}

void PositionSets::count_bytes(u64 bytes) {
  if ((bytes_left_ -= static_cast<double>(bytes)) < 0)
    throw Undecided("the search has used up its share of the memory");
}

void PositionSets::add_layer(u64 heap) {
  std::vector<std::pair<u32, u32>> options;
  rules_.for_each_option(heap, [&](u64 first, u64 second) {
    options.emplace_back(layer_of_[first], layer_of_[second]);
  });
  if (options.empty()) return layer_of_.push_back(0);
  if (layers_.size() > kMostLayers)
    throw Undecided(
        fmt::format("the quotient still grows past {} heaps, which is the limit", kMostLayers));
  sort_unique(options);
  const u64 layer = layers_.size();
  layers_.push_back({std::move(options)});
  layer_of_.push_back(static_cast<u32>(layer));
  node_of(layer, {{kNothing}, 0});
  node_of(layer, {{kOnlyEmpty, kNothing}, 1});
}

PositionSets::Id PositionSets::node_of(u64 layer, Sequence sequence) {
  sequence.shorten();
  Layer& known = layers_[layer];
  if (const auto found = known.ids.find(sequence); found != known.ids.end()) return found->second;
  if (known.nodes.size() >= most_nodes_)
    throw Undecided(
        fmt::format("the search needs over {} sets for one heap, which is the limit", most_nodes_));
  const auto id = static_cast<Id>(known.nodes.size());
  known.nodes.push_back(
      std::make_unique<Node>(Node{&known.ids.emplace(std::move(sequence), id).first->first}));
  return id;
}

PositionSets::Id PositionSets::shift(u64 layer, Id set, u64 by_layer) {
  if (by_layer == 0 || set == kNothing) return set;
  Node& node = *layers_[layer].nodes[set];
  if (node.shifts.empty()) {
    count_bytes(sizeof(Node) + sizeof(Id) * layer);
    node.shifts.assign(layer, kUnknown);
  }
  Id& shifted = node.shifts[by_layer - 1];
  if (shifted != kUnknown) return shifted;
  Sequence sequence = *node.sequence;
  for (u64 i = 0; i < sequence.entries.size(); ++i)
    sequence.entries[i] = by_layer == layer ? node.sequence->at(i + 1)
                                            : shift(layer - 1, node.sequence->entries[i], by_layer);
  return shifted = node_of(layer, std::move(sequence));
}

const std::vector<PositionSets::Id>& PositionSets::moved(u64 layer, Id set) {
  auto& kept = layers_[layer].nodes[set]->moved;
  if (kept) return *kept;
  std::vector<Id> shifts;
  for (const auto& [first, second] : layers_[layer + 1].options)
    shifts.push_back(shift(layer, shift(layer, set, second), first));
  sort_unique(shifts);
  count_bytes(sizeof(Id) * shifts.size());
  return kept.emplace(shifts);
}

bool PositionSets::meet(u64 layer, Id a, Id b) {
  if (a < b) std::swap(a, b);
  if (b == kNothing || a == b) return b != kNothing;
  Node& node = *layers_[layer].nodes[a];
  if (node.meets.size() <= b) {
    count_bytes(a - node.meets.size());
    node.meets.resize(a);
  }
  if (node.meets[b] != 0) return node.meets[b] == 2;
  const Sequence& first = *node.sequence;
  const Sequence& second = *layers_[layer].nodes[b]->sequence;
  const u64 end =
      std::max(first.cycle_start, second.cycle_start) + std::lcm(first.cycle(), second.cycle());
  bool found = false;
  for (u64 i = 0; i < end && !found; ++i) found = meet(layer - 1, first.at(i), second.at(i));
  node.meets[b] = found ? 2 : 1;
  return found;
}

u32 PositionSets::recall(u64 layer, u32 reason, const std::vector<Id>& forbidden) {
  const Layer& known = layers_[layer];
  const Id solution = known.reasons[reason].solution;
  if (solution != kUnknown &&
      std::ranges::none_of(forbidden, [&](Id set) { return meet(layer, set, solution); }))
    return reason;
  for (const auto& [set, longer] : known.reasons[reason].longer) {
    if (!known.is_forbidden[set]) continue;
    if (const u32 found = recall(layer, longer, forbidden); found != kUnknown) return found;
  }
  return kUnknown;
}

u32 PositionSets::remember(u64 layer, std::vector<Id> needed, Id solution) {
  std::vector<Reason>& reasons = layers_[layer].reasons;
  std::ranges::sort(needed);
  u32 reason = 0;
  for (const Id set : needed) {
    auto& longer = reasons[reason].longer;
    if (const auto found = std::ranges::find(longer, set, &std::pair<Id, u32>::first);
        found != longer.end()) {
      reason = found->second;
      continue;
    }
    count_bytes(3 * sizeof(Reason));
    longer.emplace_back(set, reasons.size());
    reasons.push_back({set, std::exchange(reason, static_cast<u32>(reasons.size()))});
  }
  reasons[reason].solution = solution;
  return reason;
}

u32 PositionSets::solve(u64 layer, const std::vector<Id>& forbidden, const Deadline& deadline) {
  deadline.tick(16 * forbidden.size());
  Layer& known = layers_[layer];
  known.is_forbidden.assign(known.nodes.size(), false);
  for (const Id set : forbidden) known.is_forbidden[set] = true;
  if (const u32 found = recall(layer, 0, forbidden); found != kUnknown) return found;

  const auto entry_of = [&](Id set, u64 i) { return known.nodes[set]->sequence->at(i); };
  u64 prefix = 0;
  u64 cycle = 1;
  for (const Id set : forbidden) {
    prefix = std::max<u64>(prefix, known.nodes[set]->sequence->cycle_start);
    require_short(cycle = std::lcm(cycle, known.nodes[set]->sequence->cycle()));
  }
  const std::vector<Reason>& inner_reasons = layers_[layer - 1].reasons;
  std::vector<Id> entries;
  std::vector<Id> needed;
  for (u64 i = 0;; ++i) {
    require_short(i);
    // With i heaps of this layer, a move in one of them must not lead into the entry before.
    const std::vector<Id>& by_moves = moved(layer - 1, i == 0 ? kNothing : entries.back());
    std::vector<Id> inner = by_moves;
    for (const Id set : forbidden) inner.push_back(entry_of(set, i));
    sort_unique(inner);
    const u32 inner_reason = solve(layer - 1, inner, deadline);
    for (u32 reason = inner_reason; reason != 0; reason = inner_reasons[reason].before) {
      const Id wanted = inner_reasons[reason].last;
      const auto supplies = [&](Id set) { return entry_of(set, i) == wanted; };
      if (!std::ranges::binary_search(by_moves, wanted) && std::ranges::none_of(needed, supplies))
        needed.push_back(*std::ranges::find_if(forbidden, supplies));
    }
    // An entry that recurs closes the cycle only if the forbidden sets recur with it.
    const Id entry = inner_reasons[inner_reason].solution;
    for (u64 earlier = i; earlier >= prefix + cycle;) {
      if (entries[earlier -= cycle] == entry)
        return remember(layer, std::move(needed),
                        node_of(layer, {std::move(entries), static_cast<u32>(earlier)}));
    }
    entries.push_back(entry);
  }
}

PositionSets::Id PositionSets::p_positions(u64 heap, const Deadline& deadline) {
  while (layer_of_.size() <= heap) add_layer(layer_of_.size());
  // The empty position has no move, and so is an N-position.
  const u32 reason = solve(layers_.size() - 1, {kOnlyEmpty}, deadline);
  return layers_.back().reasons[reason].solution;
}

bool PositionSets::has_empty_position(Id set) const {
  for (u64 layer = layers_.size() - 1; layer > 0; --layer)
    set = layers_[layer].nodes[set]->sequence->entries[0];
  return set == kOnlyEmpty;
}

}  // namespace nimbit::misere
