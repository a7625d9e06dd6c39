#include "host/games/heaps/verify.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

constexpr u64 kHeapEffort = 32;  // the fixed cost of checking a heap, counted in options

}  // namespace

reference::HeapGame reference_game(const HeapRules& rules, bool misere) {
  return {rules.mark, rules.code, rules.unequal, misere};
}

HeapCheck::HeapCheck(const HeapRules& rules, bool grundy, bool misere, const RunOptions& options)
    : rules_(rules),
      game_(reference_game(rules, misere)),
      table_(game_),
      grundy_(grundy),
      verify_(options.checks_all() ? Verify::kFull : options.verify),
      random_(options.seed) {
  if (verify_ == Verify::kFull) return;
  const u64 affordable =
      tuning::kHeapOptionsAlwaysChecked +
      static_cast<u64>(options.whole_check_seconds * tuning::kHeapOptionsInASecond);
  whole_end_ = affordable / kHeapEffort;
  while (whole_end_ * (rules.most_options(whole_end_) + kHeapEffort) > affordable) {
    whole_end_ -= divide_up(whole_end_, 8);
  }
}

void HeapCheck::compare(u64 heap, u64 found, u64 expected) {
  ++verified_;
  if (grundy_ ? found == expected : (found == 0) == (expected == 0)) return;
  const auto show = [&](u64 value) {
    return grundy_ ? std::to_string(value) : std::string(value == 0 ? "P" : "N");
  };
  throw Mismatch(
      fmt::format("heap {} is {}, and the reference has {}", heap, show(found), show(expected)));
}

void HeapCheck::check(u64 first, u64 end, u64 effort, const Values& found) {
  if (verify_ == Verify::kOff) return;
  for (; first < std::min(end, whole_end_); ++first) compare(first, found(first), table_.at(first));
  if (first == end) return;
  credit_ += effort;
  const u128 cost = rules_.most_options(end) + kHeapEffort;
  const u64 picks = std::min(end - first, low_word(credit_ / cost));
  credit_ -= low_word(picks * cost);
  // Sample one heap from each of `picks` equal parts. Half of the time, the outer parts use an end.
  for (u64 pick = 0; pick < picks; ++pick) {
    const u64 part = (end - first) / picks;
    u64 heap = first + pick * part + random_() % part;
    if (pick == 0 && random_() % 2 == 0) {
      heap = first;
    } else if (pick == picks - 1 && random_() % 2 == 0) {
      heap = end - 1;
    }
    compare(heap, found(heap), game_.value(heap, found));
  }
}

}  // namespace nimbit
