// The rows of a table: for each cell its coordinates, and then its statistics. The inputs of their
// expressions are the outcome, the Grundy value and the coordinates. A row's key is the number of
// its cell in the view, plus one.
//
// If the filter requires one Grundy value, or a P-position, the table lists only those cells.
#pragma once

#include "host/jobs/table_job.hpp"
#include "host/rows/answers.hpp"
#include "host/rows/source.hpp"

namespace nimbit {

class TableRows final : public RowSource {
 public:
  // Throws a Refusal for bad text, or for an option that has no meaning for rows.
  TableRows(const GameTable& job, const TableCall& table);

  RowResult run(const RowOptions& options, const RowSink* sink) const override;
  void check(const RowFormat& format, Picker picker) const override;
  RowResult write(const RowOptions& options, const RowFormat& format,
                  Output& output) const override;
  [[nodiscard]] std::string name_of_row(u64 key) const override;
  [[nodiscard]] std::vector<std::string> fields() const override;
  [[nodiscard]] std::vector<Interval> field_bounds() const override;

 private:
  class Run;

  // The coordinate of a cell is origin + step * (cell / inner % count), modulo 2^64.
  struct Coordinate {
    std::string name;
    u64 origin;
    u64 step = 0;
    u64 inner = 1;
    u64 count = 1;

    [[nodiscard]] Interval bounds() const;

    // Sets `out` to the coordinates of the cells, which ascend and are numbered from `first`.
    void of(std::span<const u64> cells, u64 first, std::vector<u64>& out) const;
  };

  void find_coordinates();
  void read_question(const GameTable& job);
  [[nodiscard]] std::vector<std::string> axes() const;  // the names of shown_
  [[nodiscard]] RowSink with_coordinates(const RowSink& sink) const;

  const TableCall& table_;
  Selection cells_;
  std::vector<Coordinate> coordinates_;  // for each heap
  std::vector<Coordinate> shown_;        // the coordinates that the view does not fix
  RowQuestion question_;
  std::optional<u64> value_;      // the Grundy value that the filter requires, if any
  bool needs_grundy_ = false;     // if not, outcomes decide all that is asked
  bool adds_coordinates_ = true;  // false if the statistics are just those coordinates
};

}  // namespace nimbit
