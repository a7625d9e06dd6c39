#include "host/run/work_counter.hpp"

#include <fmt/ranges.h>

#include "host/run/journal.hpp"

namespace nimbit {

void WorkCounter::begin(u64 total, u64 first_cost, const char* unit) {
  const std::lock_guard lock(mutex_);
  const bool goes_on = resumed_.has_unit == (unit != nullptr);
  const u64 earlier = goes_on ? minus_or_zero(resumed_.total, total) : 0;
  count_ = {.earlier = earlier,
            .total = earlier + total,
            .first_cost = minus_or_zero(first_cost, earlier),
            .unit = unit};
  done = 0;
  found_.reset();
  if (step_ && first_share_) return;
  clock_ = {};
  first_share_ = share_after(earlier);
}

void WorkCounter::name_unit(std::string unit) {
  const std::lock_guard lock(mutex_);
  own_unit_ = std::move(unit);
}

void WorkCounter::reach(Found found) {
  const std::lock_guard lock(mutex_);
  found_ = found;
}

void WorkCounter::enter(Step step) {
  const std::lock_guard lock(mutex_);
  if (step_) resumed_ = {};
  if (!step_) first_share_.reset();
  step_ = std::move(step);
  count_ = {};
  found_.reset();
}

void WorkCounter::list(Archive& archive) {
  const auto share = static_cast<u64>(kOne * now().share);
  const std::lock_guard lock(mutex_);
  Saved saved{.total = count_.total, .has_unit = count_.unit != nullptr, .share = share};
  if (!first_share_) saved = resumed_;
  archive(saved.total, saved.has_unit, saved.share);
  if (archive.restoring()) resumed_ = saved;
}

double WorkCounter::share_after(u64 items) const {
  // A few rows say nothing of where the next one lies.
  constexpr u64 kManyRows = 1000;
  const auto cost = [first = static_cast<double>(count_.first_cost)](u64 some) {
    const auto count = static_cast<double>(some);
    return first == 0 ? count : count * (2 * first + count);
  };
  double share = count_.total == 0 ? 0 : lesser(cost(items) / cost(count_.total), 1.0);
  if (found_ && found_->limit != kMaxU64 && found_->rows >= kManyRows)
    share = greater(share, static_cast<double>(found_->rows) / static_cast<double>(found_->limit));
  return step_ ? step_->before + step_->share * share : share;
}

Progress WorkCounter::now() const {
  const std::lock_guard lock(mutex_);
  const u64 own = done;
  Progress progress{.unit = count_.unit != nullptr ? count_.unit : own_unit_,
                    .done = count_.earlier + own,
                    .total = count_.total,
                    .share = share_after(count_.earlier + own),
                    .seconds = clock_.seconds(),
                    .rate = static_cast<double>(own) / count_.clock.seconds(),
                    .may_end_early = found_ && found_->limit != kMaxU64};
  progress.first_share = first_share_.value_or(progress.share);
  std::vector<std::string> words;
  if (step_) words.push_back("for " + step_->name);
  if (found_ && found_->key_name != nullptr) {
    words.push_back(fmt::format("at {} = {}", found_->key_name, found_->last_key));
  } else if (progress.total > 0) {
    words.push_back(fmt::format("at {} of {} {}", progress.done, progress.total, progress.unit));
  }
  if (found_) words.push_back(fmt::format("{} row{}", found_->rows, found_->rows == 1 ? "" : "s"));
  progress.place = fmt::to_string(fmt::join(words, ", "));
  return progress;
}

}  // namespace nimbit
