// A RowCollector takes the chunks of a job in order. It picks records, stops at a limit, passes the
// rows to a sink or adds up their totals, and keeps its state in checkpoints.
#pragma once

#include "host/rows/source.hpp"

namespace nimbit {

// What a worker hands to the job's thread.
struct RowChunk {
  RowTotals totals{};  // of all its rows; with a sink, only their count
  RowSink::Delivery delivery{};
  std::vector<i128> picked{};  // the first statistic of each row, if checkpoints hold it
  std::string failure{};       // why the row after the last has no value
};

class RowCollector {
 public:
  struct Shape {
    Window keys;
    std::size_t columns;
    const Tallying& tallying;
    bool has_gaps;
    u64 limit;  // of the rows
  };

  // It restores its state from the journal. With no sink, it adds up totals.
  RowCollector(Shape shape, const RowSink* sink, Journal* journal, std::string state = "sweep");

  // Takes over the state of a checkpoint that has another layout. If the sink picks records, the
  // first statistic's maximum is the record so far.
  void resume(u64 keys_done, const RowTotals& totals);

  [[nodiscard]] const RowTotals& totals() const { return totals_; }
  [[nodiscard]] u64 keys_done() const { return done_; }
  [[nodiscard]] Window rest() const {
    return {shape_.keys.first + done_, shape_.keys.count - done_};
  }
  [[nodiscard]] bool has_sink() const { return sink_ != nullptr; }
  [[nodiscard]] bool is_limited() const { return shape_.limit != kMaxU64; }
  [[nodiscard]] bool has_gaps() const { return shape_.has_gaps || filter_; }

  // Whether it has to see the rows, and not only their totals.
  [[nodiscard]] bool wants_rows() const { return sink_ != nullptr || is_limited(); }

  // Whether the work on a chunk depends on the rows of the chunks before it.
  [[nodiscard]] bool depends_on_earlier() const {
    return filter_ || (has_gaps() && (is_limited() || (sink_ != nullptr && sink_->numbers_rows)));
  }

  // From now on, the counter learns what the chunks have found. The first call begins its count.
  void count_in(WorkCounter* counter, u64 first_cost, const char* key_name);

  // A chunk goes through these three. pick() and take() have to see the chunks in order, and
  // take() returns false at the limit. It throws a Refusal for a failure before the limit.
  void pick(Rows& rows);
  void prepare(Rows& rows, u64 rows_before, RowChunk& chunk) const;
  bool take(u64 keys, RowChunk& chunk);

 private:
  void list(Archive& archive);
  void tell_counter() const;

  Shape shape_;
  const RowSink* sink_;
  RowTotals totals_;
  u64 done_ = 0;  // keys
  std::optional<RowFilter> filter_;
  std::vector<u128> picked_;  // the values of the rows written, if kept_picks_ saves them
  WorkCounter* counter_ = nullptr;
  const char* key_name_ = nullptr;
  SavedState kept_;
  std::optional<SavedState> kept_picks_;
};

}  // namespace nimbit
