// What the commands that make rows do with them. A RowCollector takes the chunks of a job in order:
// it picks records, stops at a limit, writes rows or adds totals, and keeps all that in
// checkpoints.
#pragma once

#include <functional>

#include "host/io/output.hpp"
#include "host/io/text.hpp"
#include "host/rows/summary.hpp"
#include "host/run/options.hpp"
#include "host/run/row_filter.hpp"

namespace nimbit {

using Picker = std::optional<RowFilter::Kind>;

struct RowSink {
  // Formats rows, given how many came before them. Several threads may call it at once.
  std::function<void(const Rows& rows, u64 rows_before, Text& text)> format;
  Output& output;

  // Written with the first rows, so that a job that is refused prints nothing.
  std::string header{};

  Picker filter{};  // picks rows by their first column

  // Whether each line of the output is numbers, with that column second. If not, checkpoints hold
  // its values.
  bool shows_picked = true;
};

struct RowResult {
  Summary summary;  // with a sink, only its count
  Report report;
};

struct RowChunk {
  Summary summary{};  // without a sink, of all its rows
  Text text{};
  std::vector<i128> picked{};
  std::string failure{};  // why the row after the last has no value
};

class RowCollector {
 public:
  struct Shape {
    u64 keys;
    std::size_t columns;
    const Tallying& tallying;
    u64 limit;  // of the rows
  };

  // It restores its state from the journal, under this name. With no sink, it adds totals.
  RowCollector(Shape shape, const RowSink* sink, Journal* journal, std::string name);

  [[nodiscard]] const Summary& summary() const { return summary_; }
  [[nodiscard]] u64 keys_done() const { return done_; }
  [[nodiscard]] bool is_limited() const { return shape_.limit != kMaxU64; }
  [[nodiscard]] bool picks() const { return filter_.has_value(); }

  // Whether it has to see the rows, and not only their totals.
  [[nodiscard]] bool wants_rows() const { return sink_ != nullptr || is_limited(); }

  // A chunk goes through these three. pick() and take() have to see the chunks in order, and
  // take() returns false at the limit. It throws a Refusal for a failure before that.
  void pick(Rows& rows);
  void format(Rows& rows, u64 rows_before, RowChunk& chunk);
  bool take(u64 keys, RowChunk& chunk);

 private:
  void list(Archive& archive);

  Shape shape_;
  const RowSink* sink_;
  Summary summary_;
  u64 done_ = 0;
  std::optional<RowFilter> filter_;
  std::vector<u128> picked_;  // the values of the rows written, if kept_picks_ saves them
  TextPool texts_;
  SavedState kept_;
  std::optional<SavedState> kept_picks_;
};

}  // namespace nimbit
