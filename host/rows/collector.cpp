#include "host/rows/collector.hpp"

namespace nimbit {

RowCollector::RowCollector(Shape shape, const RowSink* sink, Journal* journal, std::string name)
    : shape_(shape),
      sink_(sink),
      summary_(shape.columns),
      kept_(journal, std::move(name), [this](Archive& archive) { list(archive); }) {
  if (sink == nullptr || !sink->filter) return;
  RowFilter& filter = filter_.emplace(*sink->filter);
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

void RowCollector::list(Archive& archive) {
  archive(done_);
  Archive::require(done_ < shape_.keys);
  // A b-file that lists numbers may have been saved without the totals, which rows do not need.
  if (sink_ != nullptr && archive.words_left() == 1) return archive(summary_.count);
  summary_.list(archive, shape_.tallying.tallies);
}

void RowCollector::pick(Rows& rows) {
  if (!filter_) return;
  rows.keep_if(
      [&rows, &filter = *filter_](std::size_t row) { return filter.keeps(rows.columns[0][row]); });
}

void RowCollector::format(Rows& rows, u64 rows_before, RowChunk& chunk) {
  if (!wants_rows()) return;
  rows.keep_first(minus_or_zero(shape_.limit, rows_before));
  if (sink_ == nullptr) {
    if (rows.keys.size() == chunk.summary.count) return;
    chunk.summary = Summary(shape_.columns);
    return chunk.summary.add(shape_.tallying, rows, 0, rows.keys.size());
  }
  for (std::size_t row = 0; kept_picks_ && row < rows.keys.size(); ++row)
    chunk.picked.push_back(rows.columns[0][row]);
  chunk.summary.count = rows.keys.size();
  chunk.text = texts_.take();
  sink_->format(rows, rows_before, chunk.text);
}

bool RowCollector::take(u64 keys, RowChunk& chunk) {
  if (sink_ == nullptr) {
    summary_.add(chunk.summary);
  } else {
    if (done_ == 0 && (chunk.failure.empty() || chunk.summary.count > 0))
      sink_->output.write(sink_->header);
    sink_->output.write(chunk.text.view());
    summary_.count += chunk.summary.count;
    picked_.insert(picked_.end(), chunk.picked.begin(), chunk.picked.end());
    texts_.give_back(std::move(chunk.text));
  }
  if (summary_.count == shape_.limit) return false;
  if (!chunk.failure.empty()) throw Refusal(chunk.failure);
  done_ += keys;
  return true;
}

}  // namespace nimbit
