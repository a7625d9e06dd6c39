// A sweep as a source of rows, with the formats that only a sweep has.
#pragma once

#include "host/orbit/sweep.hpp"

namespace nimbit {

class SweepSource final : public RowSource {
 public:
  // Only the tiling and the intercept of `tuning` count.
  explicit SweepSource(SweepJob job, SweepOptions tuning = {});

  RowResult run(const RowOptions& options, const RowSink* sink) const override;
  void check(const RowFormat& format, Picker picker) const override;
  RowResult write(const RowOptions& options, const RowFormat& format,
                  Output& output) const override;
  [[nodiscard]] Window keys_of(Part part) const override { return part_of(job_, part).window; }
  [[nodiscard]] std::string name_of_row(u64 key) const override {
    return std::to_string(job_.argument(key));
  }

 private:
  SweepJob job_;  // with the window of all shards
  SweepOptions tuning_;
};

}  // namespace nimbit
