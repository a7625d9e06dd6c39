// The misere Grundy value and the genus of a sum of heaps, by a search of all its followers.
//
// The misere Grundy value is 1 for a position with no move, and otherwise the mex of its options'
// values. The genus is the normal Grundy value, with the misere values of the position plus 0, 1,
// 2, ... Nim heaps of size 2, which end by alternating. See Conway, "On Numbers and Games", ch. 12.
#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "host/base/deadline.hpp"
#include "host/games/heaps/rules.hpp"
#include "host/run/journal.hpp"

namespace nimbit::misere {

struct Genus {
  u16 normal = 0;
  std::u16string misere;  // up to the first two that alternate for ever

  [[nodiscard]] u16 with_twos(u64 count) const {
    return misere[count < misere.size() ? count : misere.size() - 2 + (count - misere.size()) % 2];
  }

  [[nodiscard]] std::string text() const;  // "4^146"; a value past 9 is in parentheses

  bool operator==(const Genus&) const = default;
};

class GenusSearch {
 public:
  explicit GenusSearch(HeapRules rules) : rules_(std::move(rules)) {}

  // Where heaps split, the work grows as the number of partitions does.
  static u64 largest_heap(const HeapRules& rules) { return rules.splits() ? 200 : 60'000; }

  // Throws Undecided at the deadline, or when the memory is used up.
  const Genus& of(const std::vector<u64>& heaps, const Deadline& deadline);

  // Saves or restores the genera of all sums that have been searched.
  void list(Archive& archive);

 private:
  // Heaps with the same options are of one kind, and kind 0 has no move. A position is its heaps'
  // kinds in ascending order, without kind 0.
  using Position = std::u16string;

  void add(Position& position, char16_t kind) const;
  const Genus& search(const Position& position, const Deadline& deadline);

  HeapRules rules_;
  std::u16string kind_of_;                          // each heap
  std::vector<std::vector<Position>> options_{{}};  // of each kind
  std::map<std::vector<Position>, char16_t> kinds_{{{}, 0}};
  std::unordered_map<Position, Genus> known_;
};

}  // namespace nimbit::misere
