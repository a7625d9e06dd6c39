#include "host/heaps/octal_sequence.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/base/stopwatch.hpp"
#include "host/heaps/guy_smith.hpp"
#include "host/run/backend.hpp"

namespace nimbit {
namespace {

constexpr u64 kTurnWork = 1 << 24;

// The reference is about 8 times slower per option, so sampling 1 in 256 takes 3% of the time.
constexpr u64 kWorkForEachSampled = 256;

// Memory per heap: the growing list of values, the period search, and a cross-check or reference.
constexpr double kBytesEach = 24;
constexpr u64 kFewHeaps = 1 << 20;
constexpr u64 kMostHeaps = kMaxU32;

}  // namespace

OctalSequence::OctalSequence(const HeapRules& rules, const RunOptions& options, bool misere)
    : rules_(rules),
      report_(host_report(options, "a heap game is sequential, and ran on the host")),
      fast_(rules, {}, misere),
      check_(rules, true, misere, options),
      // A full check takes far longer than the heaps themselves.
      turn_work_(options.verify == Verify::kFull ? kTurnWork / 256 : kTurnWork) {
  if (options.backend == Backend::kReference) reference_.emplace(reference_game(rules, misere));
  if (options.verify != Verify::kCross) return;
  constexpr SparseTiling kSecondTiling{.first_mask = 101, .batch = 53};
  cross_.emplace(rules, reference_ ? SparseTiling{} : kSecondTiling, misere);
  report_.compared_with = reference_ ? "cpu" : "a second tiling";
}

void OctalSequence::play_fast(u64 end) {
  const u64 first = fast_.values().size();
  const u64 work = fast_.work();
  while (fast_.values().size() < end && fast_.work() - work < turn_work_) fast_.extend();
  const auto played = fast_.values();
  check_.check(first, played.size(), (fast_.work() - work) / kWorkForEachSampled,
               [&](u64 heap) { return played[heap]; });
}

void OctalSequence::play_reference(u64 end) {
  for (u64 work = 0; reference_values_.size() < end && work < kTurnWork;) {
    const u64 heap = reference_values_.size();
    const u32 value = reference_.value().at(heap);
    if (value > 0xFFFF) {
      throw MachineFailure(fmt::format(
          "the Grundy value of heap {} passes the limit of 65535; stop before that heap", heap));
    }
    reference_values_.push_back(static_cast<u16>(value));
    work += (heap + 64) * rules_.code.size();
  }
}

void OctalSequence::look_for_period() {
  const u64 heaps = values().size();
  period_ = proved_period(rules_, values());
  if (period_) {
    if (reference_game(rules_, false)
            .proves_period(values(), low_word(period_->period), low_word(period_->preperiod))) {
      return;
    }
    throw Mismatch(fmt::format("the search found the period {}, which {} heaps do not prove",
                               period_->period, heaps));
  }
  next_look_ = heaps + heaps / 16;
  if (next_look_ < kFewHeaps) return;
  if (next_look_ > kMostHeaps || kBytesEach * static_cast<double>(next_look_) > usable_memory()) {
    throw MachineFailure(fmt::format(
        "{} heaps prove no period, and no more can be kept; stop before that heap", heaps));
  }
}

void OctalSequence::advance(u64 end) {
  if (period_) return;
  const u64 first = values().size();
  if (reference_) {
    play_reference(std::min(end, next_look_));
  } else {
    play_fast(std::min(end, next_look_));
  }
  for (u64 heap = first; cross_ && heap < values().size(); ++heap) {
    cross_->extend();
    if (cross_->values()[heap] == values()[heap]) continue;
    throw Mismatch(fmt::format("heap {} is {}, and {} has {}", heap, values()[heap],
                               report_.compared_with, cross_->values()[heap]));
  }
  if (values().size() == next_look_) look_for_period();
}

u16 OctalSequence::value(u64 heap) const {
  if (heap < values().size()) return values()[heap];
  const u64 start = low_word(period_.value().preperiod);
  return values()[start + (heap - start) % low_word(period_.value().period)];
}

Report OctalSequence::report() const {
  Report report = report_;
  report.computed = values().size();
  report.verified = reference_ ? report.computed : check_.verified();
  return report;
}

PeriodResult find_octal_period(const HeapRules& rules, bool grundy, const Deadline& deadline,
                               const RunOptions& options, bool misere) {
  OctalSequence sequence(rules, options, misere);
  do {
    sequence.advance(kMaxU64);
  } while (!sequence.period() && deadline.seconds_left() > 0);
  PeriodResult result{sequence.period(), sequence.values().size(), sequence.report()};
  if (result.proved && !grundy) result.proved = outcome_period(sequence.values(), *result.proved);
  return result;
}

}  // namespace nimbit
