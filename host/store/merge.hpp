// Joins the shards of a job into what one run would have written.
#pragma once

#include <vector>

#include "host/include/nimbit/rows.hpp"
#include "host/io/output.hpp"
#include "host/store/shard.hpp"

namespace nimbit {

// A shard that is missing, repeated, damaged or from another job is a Refusal that names it, before
// anything is written.
class Merge {
 public:
  // The paths may be in any order. Warns of shards verified less than the others, or not at all.
  Merge(const std::vector<std::string>& paths, const Warn& warn);

  // The weakest verification that any shard had; none if some shard does not say.
  [[nodiscard]] std::optional<Verify> verify() const { return label_.verify; }

  [[nodiscard]] const std::string& job() const { return label_.job.command; }
  [[nodiscard]] const Effort& effort() const { return effort_; }
  [[nodiscard]] const Recipe& recipe() const { return label_.recipe; }

  [[nodiscard]] std::vector<Field> summary() const;

  // Writes the joined rows, and gives the report their number and any notes. Shards of
  // Recipe::Kind::kSummary need summary() instead.
  void write(RowFormat format, Output& output, Report& report) const;

 private:
  // Calls take(plain row, the number before it) for the rows of the whole job.
  void for_each_row(const std::function<void(std::string_view, u64)>& take) const;

  ShardLabel label_;
  std::vector<std::string> paths_;  // by part
  Effort effort_;
  double bytes_ = 0;
};

}  // namespace nimbit
