// What the public functions of sweep, orders and census share: the options about rows, and
// the three ways of handing rows over.
#pragma once

#include "host/jobs/call.hpp"
#include "host/rows/plot.hpp"
#include "kernels/rows/intervals.hpp"

namespace nimbit {

struct RowRequest {
  // A Refusal for options that contradict each other. The marks are left to the caller.
  RowRequest(const Question& question, Filter keep, bool wants_summary, std::size_t columns);

  // The format that the destination asks for. The caller still has to check that it suits the rows.
  [[nodiscard]] RowFormat format(const RowSource& source, const Destination& destination) const;

  // Adds the readings of `stat`, `where` and `count-at` to the job, and the recipe of its shards.
  [[nodiscard]] LongJob with_rows(LongJob job, const RowSource& source, const std::string& where,
                                  const RowFormat& format) const;

  // The style of the figure that the destination asks for, if it does and the rows suit one.
  [[nodiscard]] std::optional<figure::Style> figure(const RowSource& source,
                                                    const Destination& destination,
                                                    const std::string& title) const;

  // Which of a shard's records are the job's is known only when the shards are merged.
  [[nodiscard]] u64 limit_for(const Destination& destination) const {
    return destination.channel().options.shard && picker ? kMaxU64 : limit;
  }

  Picker picker;
  bool summary;
  bool tallies;
  u64 limit = kMaxU64;
  std::optional<i64> offset;
};

// The reading of a list: its length and its checksum.
std::string describe_list(std::span<const u64> list);

// name_of(key) is how an argmax is written.
Totals totals_of(const RowSource& source, const std::function<std::string(u64)>& name_of);

// With label_of(key), the batches have labels.
// `bounds` has an interval for the key, and one for each column.
Report stream_rows(const RowSource& source, const RowRequest& request,
                   std::span<const Interval> bounds, const TakeBatch& take,
                   const std::function<std::string(u64)>& label_of = {});

}  // namespace nimbit
