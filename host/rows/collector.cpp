#include "host/rows/collector.hpp"

namespace nimbit {

RowCollector::RowCollector(Shape shape, const RowSink* sink, Journal* journal, std::string state)
    : shape_(shape),
      sink_(sink),
      totals_{.count = 0, .stats = std::vector<StatTotal>(shape.columns)},
      kept_(journal, std::move(state), [this](Archive& archive) { list(archive); }) {
  if (sink == nullptr || !sink->picker) return;
  RowFilter& filter = filter_.emplace(*sink->picker);
  if (sink->shows_picked) {
    filter.catch_up(journal);
    return;
  }
  kept_picks_.emplace(journal, "picked", [this](Archive& archive) {
    if (archive.restoring()) picked_.resize(archive.words_left() / 2);
    for (u128& value : picked_) archive(value);
  });
  for (const u128 value : picked_) filter.keeps(static_cast<i128>(value));
}

void RowCollector::resume(u64 keys_done, const RowTotals& totals) {
  Archive::require(keys_done < shape_.keys.count && totals.stats.size() == shape_.columns);
  done_ = keys_done;
  totals_ = totals;
  if (filter_ && filter_->keeps(totals.stats[0].max()))
    picked_.push_back(static_cast<u128>(totals.stats[0].max()));
}

void RowCollector::list(Archive& archive) {
  archive(done_, totals_.count);
  Archive::require(done_ < shape_.keys.count);
  // Rows need no totals, so their state may end here.
  if (sink_ != nullptr && archive.words_left() == 0) return;
  for (StatTotal& total : totals_.stats) {
    archive(total.sum_low, total.sum_middle, total.sum_high, total.max_low, total.max_high,
            total.argmax);
    if (archive.restoring() && totals_.count == 0) total = {};
  }
  if (!shape_.tallying.tallies) return;
  std::vector<Histogram::Entry> entries = totals_.tally.entries();
  if (archive.restoring()) entries.resize(archive.words_left() / 3);
  for (Histogram::Entry entry : entries) {
    auto value = static_cast<u128>(entry.value);
    archive(value, entry.count);
    if (archive.restoring()) totals_.tally.add(static_cast<i128>(value), entry.count);
  }
}

void RowCollector::count_in(WorkCounter* counter, u64 first_cost, const char* key_name) {
  if (std::exchange(counter_, counter) == counter) return;
  key_name_ = key_name;
  const u64 most_keys = has_gaps() ? kMaxU64 : shape_.limit - totals_.count;
  counter->begin(std::min(rest().count, most_keys), first_cost, nullptr);
  tell_counter();
}

void RowCollector::tell_counter() const {
  if (counter_ == nullptr) return;
  counter_->reach({.key_name = key_name_,
                   .last_key = rest().first - 1,
                   .rows = totals_.count,
                   .limit = has_gaps() ? shape_.limit : kMaxU64});
}

void RowCollector::pick(Rows& rows) {
  if (!filter_) return;
  std::vector<u8> flags(rows.keys.size());
  for (std::size_t row = 0; row < flags.size(); ++row)
    flags[row] = filter_->keeps(rows.columns[0][row]) ? 1 : 0;
  rows.keep_flagged(flags);
}

void RowCollector::prepare(Rows& rows, u64 rows_before, RowChunk& chunk) const {
  rows.keep_first(minus_or_zero(shape_.limit, rows_before));
  if (sink_ == nullptr) {
    if (rows.keys.size() < chunk.totals.count) chunk.totals = RowTotals::of(rows, shape_.tallying);
    return;
  }
  for (std::size_t row = 0; kept_picks_ && row < rows.keys.size(); ++row)
    chunk.picked.push_back(rows.columns[0][row]);
  chunk.totals.count = rows.keys.size();
  if (!rows.keys.empty()) chunk.delivery = sink_->prepare(view_of(rows), rows_before);
}

bool RowCollector::take(u64 keys, RowChunk& chunk) {
  if (sink_ == nullptr) {
    totals_.add(chunk.totals);
  } else {
    if (done_ == 0 && (chunk.failure.empty() || chunk.totals.count > 0)) sink_->begin();
    if (chunk.delivery) chunk.delivery();
    totals_.count += chunk.totals.count;
    picked_.insert(picked_.end(), chunk.picked.begin(), chunk.picked.end());
  }
  if (totals_.count == shape_.limit) return false;
  if (!chunk.failure.empty()) throw Refusal(chunk.failure);
  done_ += keys;
  tell_counter();
  return true;
}

}  // namespace nimbit
