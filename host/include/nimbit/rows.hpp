// What long jobs have in common. Each has up to three verbs:
//
//   stream(job, take)         hands over batches in order, on the calling thread, and keeps none;
//                             what `take` throws ends the job, and is passed on
//   summarise(job)            returns only totals, which is the quickest
//   write(job, destination)   writes what the command of the same name does
#pragma once

#include "settings.hpp"

namespace nimbit {

// Consecutive rows, a column at a time.
struct Batch {
  struct Column {
    std::string name;
    std::vector<std::uint64_t> low{};   // the low 64 bits of each value
    std::vector<std::uint64_t> high{};  // empty unless the values may pass 64 bits or be negative
    ColumnType type = ColumnType::kSigned;

    [[nodiscard]] Wide operator[](std::size_t row) const {
      return Wide{high.empty() ? 0 : high[row]} << 64 | low[row];
    }

    // A row's value in a column that may be negative. The two words are in two's complement.
    [[nodiscard]] SignedWide value(std::size_t row) const {
      return static_cast<SignedWide>((*this)[row]);
    }
  };

  std::vector<Column> columns;
  std::vector<std::string> labels{};  // of a census: the game of each row

  [[nodiscard]] std::size_t rows() const { return columns.at(0).low.size(); }
};

// It may keep the batch.
using TakeBatch = std::function<void(Batch&& batch)>;

// Picks rows by their first statistic. At most one of the two may be set.
struct Filter {
  bool records = false;  // keeps a value above all before it
  bool first = false;    // keeps a value that has not come before
};

// A question about rows. Its expressions are in the statistics, as on the command line.
struct Question {
  Option where{};  // keeps the rows where this is not 0, such as "index==2 && N%4==3"
  Option limit{};  // stops after this many rows

  // These two give rows of counts instead: of each value of the one statistic, or of the rows up to
  // each mark. The marks are a list, or an expression in n = 0, 1, ..., such as "10^n".
  bool histogram = false;
  Option count_at{};

  Option offset{};  // for write(): numbers the rows from here on, as the terms of a b-file

  // Gives a row for each value of this expression, in rising order. With it or with `count_at`, the
  // job's statistics are aggregates: count, which is the default, sum(E), min(E) and max(E).
  Option by{};
};

// One number of a summary.
struct Field {
  std::string key;                    // such as "count" or "period.max"
  std::optional<std::string> number;  // in decimal; none for the maximum of no rows
};

struct NIMBIT_API Totals {
  std::vector<Field> fields;
  Report report{};

  // Throws std::out_of_range for a key that no field has.
  [[nodiscard]] const std::optional<std::string>& at(std::string_view key) const;
};

// A line for each field, such as "period max 22".
NIMBIT_API std::string to_string(const Totals& totals);

// Every to_json() returns the object that the command prints with --json, without the key `run`.
// Numbers are strings, since many readers of JSON round those past 2^53.
NIMBIT_API std::string to_json(const Totals& totals);

}  // namespace nimbit
