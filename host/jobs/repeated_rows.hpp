// `for` on a job that makes rows: it runs the job for each combination of the parameters, in turn.
// Each row starts with the parameters.
#pragma once

#include "host/jobs/rows.hpp"
#include "host/rows/parameters.hpp"

namespace nimbit {

// This source's keys are the numbers of the combinations, plus one. It has no totals.
class RepeatedSource final : public RowSource {
 public:
  // plan(values) returns the job for one combination. `fields` are the names of that job's fields.
  using Plan = std::function<RowJob(std::span<const u64> values)>;
  // If the rows get indices, a combination that has fewer rows than its limit or its marks is a
  // Refusal, since all later terms would move to other indices.
  RepeatedSource(Parameters parameters, Plan plan, std::span<const std::string> fields,
                 bool has_indices);

  RowResult run(const RowOptions& options, const RowSink* sink) const override;
  void check(const RowFormat& format, Picker picker) const override;
  [[nodiscard]] std::vector<Interval> field_bounds() const override;

 private:
  [[nodiscard]] RowJob job_at(u64 combination) const;

  Parameters parameters_;
  Plan plan_;
  bool has_indices_;
};

// Returns work(). If that fails, the message begins with the values of the parameters.
auto naming_values(const Parameters& parameters, std::span<const u64> values, const auto& work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    throw Refusal(fmt::format("at {}: {}", parameters.describe(values), refusal.what()));
  } catch (const Mismatch& mismatch) {
    throw Mismatch(fmt::format("at {}: {}", parameters.describe(values), mismatch.what()));
  }
}

}  // namespace nimbit
