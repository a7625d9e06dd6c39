// A shard is a label, then one part's result as lines of text, then its effort and a checksum of
// all.
#pragma once

#include <functional>
#include <optional>

#include "host/io/row_format.hpp"
#include "host/run/part.hpp"
#include "host/run/row_filter.hpp"
#include "host/store/resumable_file.hpp"

namespace nimbit {

// How the parts of a job are joined.
struct Recipe {
  enum class Kind : u8 {
    kRows,     // in the rows format
    kBfile,    // as they are
    kList,     // a b-file whose indices begin anew in each part
    kSummary,  // in its text form
    kCounts,   // rows of groups, ascending, where the aggregates of equal groups are folded
  };

  Kind kind = Kind::kRows;
  RowFormat rows{};                         // its format is the job's; kRows for a summary as text
  std::optional<RowFilter::Kind> filter{};  // on the second column
  u64 limit = kMaxU64;                      // of the rows
  std::string comment{};                    // before a b-file

  bool operator==(const Recipe&) const = default;
};

struct ShardLabel {
  static constexpr u64 kVersion = 3;
  static constexpr u64 kLongest = 1 << 16;  // in bytes

  JobText job;
  Part part;
  Recipe recipe;
  std::optional<Verify> verify{};  // the weakest of its runs; old shards lack it
  bool has_effort = true;          // false in old shards

  // Parses and removes a label at the front of `bytes`. Throws Damaged, or a Refusal if too new.
  static ShardLabel take(std::string_view& bytes, std::string_view name);

  [[nodiscard]] std::string bytes() const;

  // Whether both are parts of one job that was cut in one way. Their comments may name different
  // releases.
  [[nodiscard]] bool belongs_with(const ShardLabel& other) const {
    Recipe alike = recipe;
    alike.comment = other.recipe.comment;
    return job.identity == other.job.identity && alike == other.recipe &&
           part.count == other.part.count;
  }
};

// Ends a shard's data. If a run that resumed it verified less than its label says, the label is
// corrected first.
void end_shard(ResumableFile& file, const Effort& effort);

// Both throw a Refusal that names the file if it is damaged or is not a shard. read_shard tests the
// checksum only after it has passed all the text to `take`.
ShardLabel read_label(const std::string& path);
Effort read_shard(const std::string& path, const std::function<void(std::string_view piece)>& take);

// Whether the file is a whole shard of the same job and part. If it is, and it was verified less
// than `wanted` says, there is a warning.
bool is_finished_shard(const std::string& path, const ShardLabel& wanted, const Warn& warn);

}  // namespace nimbit
