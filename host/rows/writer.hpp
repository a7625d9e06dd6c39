// Writes the rows of any job in a format.
#pragma once

#include "host/io/row_format.hpp"
#include "host/rows/collector.hpp"

namespace nimbit {

struct RowSource {
  const char* noun;                // for messages, such as "sweep"
  std::vector<std::string> names;  // of the key, and of each column
  Tallying tallying;
  std::optional<u64> count;  // of the rows, if every key has one

  Journal* journal;

  // Runs the job. With a null sink, it returns totals. With a null journal, it keeps no checkpoint.
  std::function<RowResult(const RowSink*, Journal*)> run;

  // The names of the fields that are written.
  [[nodiscard]] std::vector<std::string> fields() const {
    return tallying.tallies ? std::vector<std::string>{names.back(), "count"} : names;
  }
};

// A Refusal if the format has no meaning for such rows. It lets a picture pass.
void check_format(const RowSource& source, const RowFormat& format, Picker picker);

// Writes the rows, or for a tally, rows of a value or a mark and its count.
RowResult write_rows(const RowSource& source, const RowFormat& format, Output& output,
                     Picker picker);

// The rows of a tally. Their keys are their places, and they have the two fields as columns.
Rows rows_of_tally(const Tallying& tallying, const Histogram& tally);

}  // namespace nimbit
