// The pipeline of rows has three parts. A RowSource computes typed rows, a chunk at a time and on
// many threads. A RowCollector puts the chunks in order, and either totals them or passes them to a
// RowSink, which turns them into text, a figure, or batches for a caller.
#pragma once

#include "host/figure/axis.hpp"
#include "host/rows/groups.hpp"
#include "host/run/options.hpp"
#include "host/run/part.hpp"
#include "host/run/row_filter.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit {

using Picker = std::optional<RowFilter::Kind>;

struct RowSink {
  using Delivery = std::function<void()>;

  // Does the costly part of the work on one row or more, such as formatting them. Several threads
  // may call it at once. The deliveries that it returns are called in order, on the job's thread.
  std::function<Delivery(const RowView& rows, u64 rows_before)> prepare;

  // Is called once the first chunk is done, so that a job that is refused prints nothing. A resumed
  // job does not call it again.
  Delivery begin = [] {};

  // Whether prepare() reads `rows_before`, for which it may have to wait for the chunks before.
  bool numbers_rows = true;

  Picker picker{};  // picks rows by their first statistic

  // Whether each line of the output is numbers, with that statistic second. If not, checkpoints
  // hold its values.
  bool shows_picked = false;
};

// A sink that writes the text which format(rows, rows_before, text) appends.
RowSink text_sink(std::function<void(const RowView&, u64, Text&)> format, Output& output);

struct RowOptions {
  RunOptions run;
  Journal* journal = nullptr;
  u64 limit = kMaxU64;  // of the rows
  Picker picker{};
};

struct RowResult {
  RowTotals totals;  // with a sink, only their count
  Report report;
};

// Where rows lie in a plane.
struct RowPlane {
  std::array<figure::Axis, 2> axes;
  std::function<std::array<u64, 2>(const RowView& rows, std::size_t row)> point_of;
};

// A job that has at most one row for each of its keys.
class RowSource {
 public:
  virtual ~RowSource() = default;

  // Computes the rows of `keys`. With a null sink, it returns their totals.
  virtual RowResult run(const RowOptions& options, const RowSink* sink) const = 0;

  // Passes the rows to the sink, or if the job tallies, a row for each group.
  [[nodiscard]] RowResult send(const RowOptions& options, RowSink sink) const;

  // A Refusal if the format has no meaning for the rows. It lets a figure pass.
  virtual void check(const RowFormat& format, Picker picker) const;

  // Writes the rows, or if the job tallies, a row for each group.
  virtual RowResult write(const RowOptions& options, const RowFormat& format, Output& output) const;

  // The keys of one shard. They may be none.
  [[nodiscard]] virtual Window keys_of(Part part) const { return part.of(keys); }

  // How a summary names the row with this key.
  [[nodiscard]] virtual std::string name_of_row(u64 key) const { return std::to_string(key); }

  // If the job tallies: computes the columns of its groups, and gives `result` its report.
  [[nodiscard]] std::vector<Column> reduce(const RowOptions& options, RowResult& result) const;
  [[nodiscard]] bool only_counts() const {
    return aggregates.size() == 1 && aggregates[0].fold == Aggregate::Fold::kCount;
  }

  // The names of the fields that are written, and bounds on their values.
  [[nodiscard]] virtual std::vector<std::string> fields() const;
  [[nodiscard]] virtual std::vector<Interval> field_bounds() const;

  const char* noun = "";           // for messages, such as "sweep"
  std::vector<std::string> names;  // of the key, and of each statistic
  std::vector<Interval> bounds;    // on the values of each of the `names`
  Window keys;
  bool has_gaps = false;        // some keys may have no row
  bool has_parameters = false;  // its first field is a parameter, and not the key
  Tallying tallying;
  std::vector<Aggregate> aggregates{Aggregate()};  // of each group, if it tallies
  Labeller labeller;                               // empty if the rows have no labels
  std::optional<RowPlane>
      plane;  // if the rows have one statistic, and a figure shows it as colours
};

}  // namespace nimbit
