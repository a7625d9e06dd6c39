#include "host/jobs/repeated_rows.hpp"

namespace nimbit {

RepeatedSource::RepeatedSource(Parameters parameters, Plan plan,
                               std::span<const std::string> fields, bool has_indices)
    : parameters_(std::move(parameters)), plan_(std::move(plan)), has_indices_(has_indices) {
  noun = "sweep";
  names = parameters_.names();
  names.insert(names.end(), fields.begin(), fields.end());
  keys = {1, parameters_.count()};
  has_gaps = true;
  has_parameters = true;
}

RowJob RepeatedSource::job_at(u64 combination) const {
  const std::vector<u64> values = parameters_.values(combination);
  return naming_values(parameters_, values, [&] { return plan_(values); });
}

RowResult RepeatedSource::run(const RowOptions& options, const RowSink* sink) const {
  NIMBIT_ASSERT(sink != nullptr);
  RowResult result;
  u64 done = 0;
  const SavedState kept(options.journal, "for", [&](Archive& archive) {
    archive(done, result.totals.count);
    Archive::require(done < keys.count);
  });
  RunOptions inner = options.run;
  const double share = 1 / static_cast<double>(keys.count);
  inner.whole_check_seconds *= share;
  while (done < keys.count) {
    const std::vector<u64> values =
        parameters_.values(keys.first - 1 + options.run.place_of(done, keys.count, done));
    if (inner.progress != nullptr) {
      inner.progress->enter({.name = parameters_.describe(values),
                             .before = share * static_cast<double>(done),
                             .share = share});
    }
    const auto prepare = [&, earlier = result.totals.count](RowView rows, u64 rows_before) {
      std::vector<std::vector<u64>> columns(values.size());
      for (std::size_t i = values.size(); i-- > 0;) {
        columns[i].assign(rows[0].low.size(), values[i]);
        rows.insert(rows.begin(), {.low = columns[i]});
      }
      return sink->prepare(rows, earlier + rows_before);
    };
    RowSink prefixer{.prepare = prepare, .numbers_rows = sink->numbers_rows};
    if (done == 0) prefixer.begin = sink->begin;
    const RowResult one = naming_values(parameters_, values, [&] {
      // A short job takes less time than starting threads for it.
      constexpr u64 kFewKeys = 1 << 14;
      const RowJob job = plan_(values);
      inner.threads = job.source().keys.count <= kFewKeys ? 1 : options.run.threads;
      const RowOptions of_job = job.options_of(inner, options.journal);
      RowResult sent = job.source().send(of_job, prefixer);
      const std::vector<u64>& marks = job.source().tallying.marks;
      const u64 wanted = marks.empty() ? of_job.limit : marks.size();
      if (has_indices_ && wanted != kMaxU64 && sent.totals.count < wanted) {
        throw Refusal(fmt::format("there are {} rows of {}, so later terms would get wrong indices",
                                  sent.totals.count, wanted),
                      "widen the range, or leave out `offset`");
      }
      return sent;
    });
    result.totals.count += one.totals.count;
    result.report = followed_by(result.report, one.report);
    if (++done < keys.count) save_if_due(options.journal);
  }
  return result;
}

void RepeatedSource::check(const RowFormat& format, Picker /*picker*/) const {
  const RowJob first = job_at(0);
  const Tallying& groups = first.source().tallying;
  if (format.format == Format::kPng)
    throw Refusal("a picture without axes shows one sweep", "add `axes`");
  if (is_picture(format.format) && first.source().fields().size() > (first.picker() ? 3U : 2U))
    throw Refusal("with `for`, a figure shows one statistic", "name fewer with `stat`");
  if (format.format == Format::kBfile && !format.offset) {
    throw Refusal("these rows start with the parameters of `for`, where a b-file has indices",
                  "number them with `offset` K, or use rows or csv");
  }
  if (format.offset && groups.tallies && groups.marks.empty())
    throw Refusal("`offset` makes each group's value its index, which `for` would repeat",
                  "leave it out");
  first.source().check(format, first.picker());
}

// With very many combinations, it takes too long to find their bounds.
std::vector<Interval> RepeatedSource::field_bounds() const {
  constexpr u64 kMostPlanned = 100'000;
  std::vector<Interval> all = parameters_.bounds();
  const std::size_t first_field = all.size();
  all.resize(names.size());
  if (keys.count > kMostPlanned) return all;
  for (u64 combination = 0; combination < keys.count; ++combination) {
    std::size_t field = first_field;
    for (const Interval one : job_at(combination).source().field_bounds()) {
      Interval& bound = all[field++];
      if (combination == 0) bound = one;
      bound = {.low = lesser(bound.low, one.low), .high = greater(bound.high, one.high)};
    }
  }
  return all;
}

}  // namespace nimbit
