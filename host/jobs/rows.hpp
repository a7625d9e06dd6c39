// What the public functions of all jobs that make rows share: the options about rows, and the three
// ways of handing rows over.
#pragma once

#include "host/jobs/call.hpp"
#include "host/rows/source.hpp"

namespace nimbit {

class RowJob {
 public:
  // A Refusal for options that contradict each other. The source has applied `where`, and has the
  // marks of `count-at` and the aggregates.
  explicit RowJob(std::unique_ptr<RowSource> source, const Question& question = {},
                  Filter keep = {}, bool summary = false);

  [[nodiscard]] const RowSource& source() const { return *source_; }
  [[nodiscard]] Picker picker() const { return picker_; }
  [[nodiscard]] std::optional<i64> offset() const { return offset_; }
  [[nodiscard]] RowOptions options_of(const RunOptions& run, Journal* journal = nullptr) const {
    return {.run = run, .journal = journal, .limit = limit_, .picker = picker_};
  }

  Report stream(const TakeBatch& take, Call& call) const;
  Totals summarise(Call& call) const;

  // It adds to `stored` the recipe, and the readings of `where`, `by`, `count-at` and, unless there
  // is one, of `stat`.
  Report write(LongJob stored, const std::string& title, Destination& destination, Call& call);

 private:
  [[nodiscard]] RowFormat format_for(const Destination& destination, bool is_figure) const;
  [[nodiscard]] std::optional<figure::Style> figure_for(const Destination& destination,
                                                        const std::string& title) const;

  std::unique_ptr<RowSource> source_;
  Question question_;
  Picker picker_;
  bool summary_;
  u64 limit_ = kMaxU64;
  std::optional<i64> offset_;
};

// The reading of a list: its length and its checksum.
std::string describe_list(std::span<const u64> list);

}  // namespace nimbit
