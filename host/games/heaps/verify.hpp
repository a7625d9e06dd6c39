// Compares the values of a heap game with the reference, as they are computed.
#pragma once

#include <functional>
#include <random>

#include "host/games/heaps/rules.hpp"
#include "host/reference/heaps.hpp"
#include "host/run/options.hpp"

namespace nimbit {

reference::HeapGame reference_game(const HeapRules& rules, bool misere);

// The reference computes the first heaps independently, and under Verify::kFull all of them. For a
// sample of the later heaps, it checks that the value is the mex of the options' values.
class HeapCheck {
 public:
  using Values = std::function<u64(u64 heap)>;

  // Without `grundy`, values only have to be 0 in the right places.
  HeapCheck(const HeapRules& rules, bool grundy, bool misere, const RunOptions& options);

  // Checks the heaps [first, end); `found` must also know all smaller ones. The sample may examine
  // `effort` more options. Throws Mismatch.
  void check(u64 first, u64 end, u64 effort, const Values& found);

  // For a resumed run, before any check: takes the next heap's value on trust.
  void assume(u32 value) {
    if (assumed_++ < whole_end_) table_.assume(value);
  }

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
  u64 assumed_ = 0;
  u64 credit_ = 0;
  u64 verified_ = 0;
};

}  // namespace nimbit
