#include "host/games/heaps/octal_sequence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/run/backend.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit {
namespace {

// Memory per heap: the growing list of values, the period search, and a cross-check or reference.
constexpr double kBytesEach = 28;
constexpr u64 kFewHeaps = 1 << 20;
constexpr u64 kMostHeaps = kMaxU32;

// Guy and Smith: if no move takes more than t beans, and g(n + p) = g(n) for s <= n < 2s + p + t
// with s >= 1, then that holds for all n >= s. For Grundy's game, use t = p: if taking p from the
// larger part of a split would make the parts equal, the smaller is large enough to take p from.
// Returns how many values, from heap 0 on, the theorem needs.
u64 heaps_for_proof(const HeapRules& rules, Periodicity periodicity) {
  const u64 period = low_word(periodicity.period);
  return 2 * std::max<u64>(low_word(periodicity.preperiod), 1) + 2 * period +
         (rules.unequal ? period : rules.code.size() - 1);
}

}  // namespace

// The values are read from the end, and a period is tested where its run ends. A multiple of the
// least period has the same preperiod, so the first period that is proved is the least.
std::optional<Periodicity> proved_period(const HeapRules& rules, std::span<const u16> values) {
  const u64 count = values.size();
  // A proved period has the last values twice in the second half. That is seldom, and quickly seen.
  const std::span last = std::as_bytes(values.last(std::min<u64>(count / 2, 128)));
  const std::span earlier = std::as_bytes(values.subspan(count / 2 - last.size() / 2));
  if (count < 2 || memmem(earlier.data(), earlier.size() - 1, last.data(), last.size()) == nullptr)
    return std::nullopt;
  Borders<u16> from_end(count);
  u64 period = 1;
  for (u64 length = 0; length <= count && 2 * period < count; ++length) {
    const u64 preperiod = count - length;
    const u64 next = preperiod == 0 ? count : length + 1 - from_end.add(values[preperiod - 1]);
    if (next != period && heaps_for_proof(rules, {period, preperiod}) <= count) {
      if (reference_game(rules, false).proves_period(values, period, preperiod))
        return Periodicity{period, preperiod};
      throw Mismatch(fmt::format("the search found the period {}, which {} heaps do not prove",
                                 period, count));
    }
    period = next;
  }
  return std::nullopt;
}

Periodicity period_of_outcomes(std::span<const u16> values, Periodicity of_values) {
  std::vector<Outcome> outcomes;
  outcomes.reserve(values.size());
  for (const u16 value : values) outcomes.push_back(p_if(value == 0));
  return least_periodicity(outcomes, of_values);
}

OctalSequence::OctalSequence(const HeapRules& rules, const RunOptions& options, bool misere,
                             SparseTiling tiling)
    : rules_(rules),
      report_(host_report(options, "a heap game has no device kernel, and ran on the host")),
      fast_(rules, std::move(tiling), misere, options.threads),
      check_(rules, true, misere, options),
      // A full check takes far longer than the heaps themselves.
      turn_work_(options.checks_all() ? tuning::kOptionsInATurn / 256 : tuning::kOptionsInATurn) {
  if (options.verify != Verify::kCross) return;
  cross_.emplace(rules, SparseTiling{.first_mask = 101, .batch = 53, .quiet_heaps = kMaxU64},
                 misere, 1);
  report_.compared_with = "a run without blocks";
}

void OctalSequence::look_for_period() {
  const u64 heaps = values().size();
  period_ = proved_period(rules_, values());
  if (period_) return;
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
  const u64 work = fast_.work();
  while (values().size() < std::min(end, next_look_) && fast_.work() - work < turn_work_)
    fast_.extend(std::min(end, next_look_));
  const auto played = values();
  check_.check(first, played.size(), (fast_.work() - work) / tuning::kOptionsForEachSampled,
               [&](u64 heap) { return played[heap]; });
  for (u64 heap = first; cross_ && heap < values().size(); ++heap) {
    cross_->extend(heap + 1);
    if (cross_->values()[heap] == values()[heap]) continue;
    throw Mismatch(fmt::format("heap {} is {}, and {} has {}", heap, values()[heap],
                               report_.compared_with, cross_->values()[heap]));
  }
  if (values().size() == next_look_) look_for_period();
}

void OctalSequence::assume(u16 value) {
  if (assumed_++ == next_look_) next_look_ += next_look_ / 16;
  check_.assume(value);
  if (cross_) cross_->assume(value);
  fast_.assume(value);
}

// Four values share a word.
void OctalSequence::list(Archive& archive) {
  u64 count = values().size();
  archive(count);
  Archive::require(count <= kMostHeaps);
  Lazy<u64> words(divide_up(count, 4), [known = values()](u64 first, std::span<u64> out) {
    std::ranges::fill(out, 0);
    for (u64 heap = 4 * first; heap < std::min(known.size(), 4 * (first + out.size())); ++heap)
      out[heap / 4 - first] |= u64{known[heap]} << heap % 4 * 16;
  });
  archive.words(words);
  if (!archive.restoring()) return;
  words.for_each_piece([&](const std::vector<u64>& piece) {
    for (u64 i = 0; i < 4 * piece.size() && assumed_ < count; ++i)
      assume(static_cast<u16>(piece[i / 4] >> i % 4 * 16));
  });
  if (count == next_look_) look_for_period();
}

u16 OctalSequence::value(u64 heap) const {
  return values()[heap < values().size() ? heap : period_.value().fold(heap)];
}

Report OctalSequence::report() const {
  Report report = report_;
  report.computed = values().size() - assumed_;
  report.threads = fast_.threads_used();
  report.verified = check_.verified();
  return report;
}

PeriodResult find_octal_period(const HeapRules& rules, Play play, const Deadline& deadline,
                               const RunOptions& options, Journal* journal) {
  OctalSequence sequence(rules, options, play.misere);
  const SavedState kept(journal, "period-heaps", [&](Archive& archive) { sequence.list(archive); });
  save_on_stop(journal, options.stop, [&](const std::stop_token& /*the deadline has one*/) {
    for (sequence.advance(kMaxU64); !sequence.period(); sequence.advance(kMaxU64)) {
      save_if_due(journal);
      if (deadline.seconds_left() <= 0) break;
    }
  });
  if (!sequence.period() && journal != nullptr) journal->save();
  PeriodResult result{sequence.period(), sequence.values().size(), sequence.report()};
  if (result.proved && !play.grundy)
    result.proved = period_of_outcomes(sequence.values(), *result.proved);
  return result;
}

}  // namespace nimbit
