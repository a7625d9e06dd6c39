// Holds the values of a heap game against the reference, as they are made.
#pragma once

#include <functional>
#include <random>

#include "host/heaps/rules.hpp"
#include "host/reference/heaps.hpp"
#include "host/run/options.hpp"

namespace nimbit {

reference::HeapGame reference_game(const HeapRules& rules, bool misere);

// The reference makes the first heaps on its own, and under Verify::kFull all of them. A sample of
// the later ones must each follow from their options.
class HeapCheck {
 public:
  using Values = std::function<u64(u64 heap)>;

  // Without `grundy`, values only have to be 0 in the right places.
  HeapCheck(const HeapRules& rules, bool grundy, bool misere, const RunOptions& options);

  // For the heaps [first, end); `found` also knows all smaller ones. The sample may look at
  // `effort` more options. Throws Mismatch.
  void check(u64 first, u64 end, u64 effort, const Values& found);

  [[nodiscard]] u64 verified() const { return verified_; }

 private:
  void compare(u64 heap, u64 found, u64 expected);

  HeapRules rules_;
  reference::HeapGame game_;
  reference::HeapTable table_;
  bool grundy_;
  Verify verify_;
  std::mt19937_64 random_;
  u64 whole_end_ = kMaxU64;
  u64 credit_ = 0;
  u64 verified_ = 0;
};

}  // namespace nimbit
