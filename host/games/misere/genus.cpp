#include "host/games/misere/genus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "host/base/machine.hpp"
#include "host/games/rules/vectors.hpp"

namespace nimbit::misere {
namespace {

// `values` is left in any state.
u16 mex(std::vector<u16>& values) {
  std::ranges::sort(values);
  u16 least = 0;
  for (const u16 value : values) least = static_cast<u16>(least + (value == least ? 1 : 0));
  return least;
}

// A heap of 2 may go to 0 or to 1, and a heap of 1 changes a misere value by XOR with 1.
Genus genus_from(const std::vector<const Genus*>& options) {
  std::vector<u16> values;
  std::size_t settled = 2;
  for (const Genus* option : options) {
    values.push_back(option->normal);
    settled = std::max(settled, option->misere.size());
  }
  Genus genus{mex(values), {}};
  std::u16string& misere = genus.misere;
  const auto repeats = [&] {
    return misere.size() > 2 && misere.back() == misere[misere.size() - 3];
  };
  while (misere.size() <= settled || !repeats()) {
    values.clear();
    for (const Genus* option : options) values.push_back(option->with_twos(misere.size()));
    if (!misere.empty())
      values.insert(values.end(), {misere.back(), static_cast<u16>(misere.back() ^ 1U)});
    misere.push_back(values.empty() ? 1 : mex(values));
  }
  while (repeats()) misere.pop_back();
  return genus;
}

}  // namespace

std::string Genus::text() const {
  std::string written = fmt::format("{}^", normal);
  for (const u16 value : misere)
    written += value < 10 ? std::to_string(value) : fmt::format("({})", value);
  return written;
}

// Two heaps whose one option is the empty position cancel, in any sum.
void GenusSearch::add(Position& position, char16_t kind) const {
  if (kind == 0) return;
  const auto place = std::ranges::lower_bound(position, kind);
  if (place != position.end() && *place == kind && options_[kind].size() == 1 &&
      options_[kind][0].empty()) {
    position.erase(place);
  } else {
    position.insert(place, kind);
  }
}

const Genus& GenusSearch::search(const Position& position, const Deadline& deadline) {
  constexpr u64 kPositionsBetweenLooks = 1 << 20;
  constexpr double kBytesEach = 200;
  constexpr u64 kStepsForAnOption = 150;
  if (const auto found = known_.find(position); found != known_.end()) return found->second;
  std::vector<const Genus*> options;
  for (std::size_t i = 0; i < position.size(); ++i) {
    if (i > 0 && position[i] == position[i - 1]) continue;
    for (const Position& left : options_[position[i]]) {
      Position option = position;
      option.erase(i, 1);
      for (const char16_t kind : left) add(option, kind);
      options.push_back(&search(option, deadline));
    }
  }
  deadline.spend(kStepsForAnOption * options.size());
  if ((known_.size() + 1) % kPositionsBetweenLooks == 0 &&
      usable_memory() <
          2 * kBytesEach * kPositionsBetweenLooks + 16 * static_cast<double>(known_.size()))
    throw Undecided(fmt::format("the search of all smaller sums has filled the memory at heap {}",
                                kind_of_.size() - 1));
  return known_[position] = genus_from(options);
}

const Genus& GenusSearch::of(const std::vector<u64>& heaps, const Deadline& deadline) {
  constexpr u64 kMostBeans = 2000;
  Position position;
  u64 beans = 0;
  for (const u64 heap : heaps) {
    // The recursion is as deep as the play is long, but for a single heap whose options are known.
    if (heap > largest_heap(rules_) || (heaps.size() > 1 && (beans += heap) > kMostBeans))
      throw Undecided("these heaps are too large for a search of all smaller sums");
    while (kind_of_.size() <= heap) {
      std::vector<Position> options;
      rules_.for_each_option(kind_of_.size(), [&](u64 first, u64 second) {
        add(options.emplace_back(), kind_of_[first]);
        add(options.back(), kind_of_[second]);
      });
      sort_unique(options);
      const auto [entry, is_new] = kinds_.emplace(options, options_.size());
      if (is_new) options_.push_back(options);
      kind_of_.push_back(entry->second);
      if (!options.empty() && !rules_.splits()) search({entry->second}, deadline);
    }
    add(position, kind_of_[heap]);
  }
  return search(position, deadline);
}

// Each sum is saved as numbers of 16 bits, which begin a word: its count of heaps, the count of its
// misere values, its normal value, the kinds of its heaps, and its misere values.
void GenusSearch::list(Archive& archive) {
  constexpr std::size_t kHead = 3;
  constexpr std::size_t kInAWord = 4;
  u64 count = known_.size();
  archive(count);
  std::u16string numbers;
  const auto list_words_from = [&](std::size_t first) {
    numbers.resize(round_up(numbers.size(), kInAWord));
    for (; first < numbers.size(); first += kInAWord) {
      u64 word = 0;
      std::memcpy(&word, &numbers[first], sizeof word);
      archive(word);
      std::memcpy(&numbers[first], &word, sizeof word);
    }
  };
  if (!archive.restoring()) {
    for (const auto& [position, genus] : known_) {
      numbers = {static_cast<char16_t>(position.size()), static_cast<char16_t>(genus.misere.size()),
                 genus.normal};
      numbers.append(position).append(genus.misere);
      list_words_from(0);
    }
    return;
  }
  for (; count > 0; --count) {
    numbers.resize(kHead);
    list_words_from(0);
    const std::size_t heaps = numbers[0];
    const std::size_t values = numbers[1];
    Archive::require(values >= 2);
    numbers.resize(kHead + heaps + values);
    list_words_from(kInAWord);
    known_[numbers.substr(kHead, heaps)] = {numbers[2], numbers.substr(kHead + heaps, values)};
  }
}

}  // namespace nimbit::misere
