#include "host/games/subtraction/blocks/regions.hpp"

#include <algorithm>
#include <unordered_map>

namespace nimbit::blocks {
namespace {

constexpr std::size_t kBytesForAnEntry = 64;  // of a map, or for the frame of a long number

std::size_t bytes_of(const mpz_class& number) {
  return kBytesForAnEntry + sizeof(mp_limb_t) * mpz_size(number.get_mpz_t());
}

}  // namespace

Id Regions::number(u32 height, const Selection& cells) {
  LongPoint key = cells.origin;
  for (const Selection::Run& run : cells.runs) key.push_back(run.count);
  key.emplace_back(height);
  const auto [entry, is_new] = numbers_.try_emplace(std::move(key), regions_.size());
  if (is_new) {
    regions_.push_back({&entry->first, {}});
    for (const mpz_class& part : entry->first) bytes_ += bytes_of(part);
    spend(0);
  }
  return entry->second;
}

Regions::Halves Regions::halves(Id region) {
  if (const auto& known = regions_[region].halves) return *known;
  const LongPoint& key = *regions_[region].key;
  const auto height = static_cast<u32>(key.back().get_ui());
  const std::size_t axis = tree_.axis_at(height);
  const mpz_class middle = tree_.side(height - 1, axis);
  const auto number_in = [&](std::size_t half, Selection cells) {
    if (half == 1) cells.origin[axis] -= middle;
    return number(height - 1, cells);
  };

  Selection early = model_;
  std::copy_n(key.begin(), early.origin.size(), early.origin.begin());
  for (std::size_t run = 0; run < early.runs.size(); ++run)
    early.runs[run].count = key[early.origin.size() + run];
  const mpz_class start = early.origin[axis];
  const std::size_t first_half = start < middle ? 0 : 1;
  Halves halves;
  double early_share = 1;
  for (std::size_t run = 0; run < early.runs.size(); ++run) {
    const mpz_class step = early.runs[run].step[axis];
    const mpz_class count = early.runs[run].count;
    if (first_half == 0 ? step <= 0 : step >= 0) continue;
    // The run heads for the other half, and this many of its indexes come before that.
    const mpz_class before = ((first_half == 0 ? middle - 1 : middle) - start) / step + 1;
    if (before >= count) continue;
    Selection late = early;
    late.narrow(run, before, count - before);
    halves.regions[1 - first_half] = number_in(1 - first_half, std::move(late));
    early.narrow(run, 0, before);
    early_share = mpq_class(before, count).get_d();
  }
  halves.regions[first_half] = number_in(first_half, std::move(early));
  halves.lower_share = first_half == 0 ? early_share : 1 - early_share;
  regions_[region].halves = halves;
  return halves;
}

std::vector<Value> Regions::values(Id region, Id block) const {
  const LongPoint& key = *regions_[region].key;
  const std::size_t heaps = model_.origin.size();
  // Numbers of cells are linear in the position, so they add up modulo 2^64, whatever the signs.
  const auto cell_at = [&](const LongPoint& position) {
    Entries entries{};
    for (std::size_t axis = 0; axis < heaps; ++axis)
      entries[axis] = position[axis] < 0 ? 0 - position[axis].get_ui() : position[axis].get_ui();
    return tree_.leaf().cell_at(entries);
  };
  std::array<u64, kMostHeaps> counts{1, 1, 1};
  std::array<u64, kMostHeaps> steps{};
  for (std::size_t run = 0; run < model_.runs.size(); ++run) {
    counts[run] = key[heaps + run].get_ui();
    steps[run] = cell_at(model_.runs[run].step);
  }
  std::vector<Value> values;
  values.reserve(counts[0] * counts[1] * counts[2]);
  const u64 first = cell_at(key);
  const Value* const cells = tree_.cells(block);
  for (u64 i = 0; i < counts[0]; ++i) {
    for (u64 j = 0; j < counts[1]; ++j) {
      for (u64 k = 0; k < counts[2]; ++k)
        values.push_back(cells[first + i * steps[0] + j * steps[1] + k * steps[2]]);
    }
  }
  deadline_.spend(values.size());
  return values;
}

// Goes down the tree one height at a time, and keeps how often each block occurs with each region.
Histogram count_by_regions(const Tree& tree, const Selection& cells, const Deadline& deadline) {
  Regions regions(tree, cells, deadline);
  std::unordered_map<u64, mpz_class> occurrences{
      {key_of(tree.root(), regions.number(tree.height(), cells)), 1}};
  for (u32 height = tree.height(); height > 0; --height) {
    std::unordered_map<u64, mpz_class> below;
    for (const auto& [key, times] : occurrences) {
      const auto halves = regions.halves(static_cast<Id>(key));
      for (const std::size_t half : {0U, 1U}) {
        if (const auto region = halves.regions[half])
          below[key_of(tree.block(static_cast<Id>(key >> 32)).halves[half], *region)] += times;
      }
      regions.spend((occurrences.size() + below.size()) * bytes_of(times));
    }
    occurrences = std::move(below);
  }
  Histogram histogram(tree.rules().largest_value() + 1U);
  std::vector<u64> in_leaf(histogram.size());
  for (const auto& [key, times] : occurrences) {
    for (const Value value : regions.values(static_cast<Id>(key), static_cast<Id>(key >> 32)))
      ++in_leaf.at(value);
    for (std::size_t value = 0; value < histogram.size(); ++value) {
      if (in_leaf[value] > 0) histogram[value] += times * std::exchange(in_leaf[value], 0);
    }
  }
  return histogram;
}

}  // namespace nimbit::blocks
