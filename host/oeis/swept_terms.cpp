#include "host/base/parser.hpp"
#include "host/games/census/census.hpp"
#include "host/oeis/sources.hpp"
#include "host/orbit/question.hpp"

namespace nimbit {
namespace {

struct ComputedTerm {
  std::string digits;
  Report report;
};

// Reading the job is apart from running it, so that an index past the limits is refused at once.
std::function<ComputedTerm()> plan_term(const Sequence& sequence, u64 index,
                                        const RunOptions& run) {
  const EntryWords words(sequence, index);
  if (words.command == "census") {
    const Range largest =
        parse_exact_range(words.options.at("largest"), "the largest move", {1, kLargestCensusMove});
    return [&run, job = CensusSource(
                      {all_sets({largest}),
                       {.play = {.grundy = words.has("grundy"), .misere = words.has("misere")}},
                       "period"})] {
      const auto [totals, report] = job.run({run}, nullptr);
      return ComputedTerm{std::to_string(totals.stats[0].max_low), report};
    };
  }
  return [&run, counts = words.has("summary"), job = SweptTerms(words).job(), index]() mutable {
    if (counts) job.stats.clear();
    const auto [summary, report] = run_sweep(job, {.run = run, .limit = counts ? kMaxU64 : 1});
    if (counts) return ComputedTerm{std::to_string(summary.count), report};
    if (summary.count == 0)
      throw Undecided(fmt::format("a({}) is past {}", index, job.window.last()));
    return ComputedTerm{fmt::to_string(summary.stats[0].max()), report};
  };
}

}  // namespace

SweptTerms::SweptTerms(const EntryWords& words) {
  Moduli& moduli = job_.moduli;
  moduli.of_orbits = words.command == "sweep";
  moduli.base = parse_base(words.value("base").value_or("2"));
  if (words.has("primes")) moduli.selection = Subset::kPrimes;
  if (words.has("full")) moduli.selection = Subset::kFull;
  const Range range =
      parse_range(words.subject, argument_name(moduli), {1, largest_argument(moduli)});
  job_.window = range.window();
  ask(job_, words.value("stat").value_or(moduli.of_orbits ? "" : "order"), words.value("where"));
  if (words.has("records")) picker_ = RowFilter::Kind::kRecords;
}

SequenceTraits SweptTerms::traits() const {
  return {.unit = job_.moduli.of_orbits ? "values of m" : "values of N",
          .has_parts = !picker_ && (!job_.has_gaps() || term_at(1)),
          .restarts = job_.has_gaps() || picker_,
          .is_resumable = true};
}

std::optional<mpz_class> SweptTerms::term_at(u64 argument) const {
  try {
    return evaluate(parse_expression(column_names(job_).back(), 64),
                    row_arithmetic([&](const std::string& name) {
                      if (name != "m" && name != "N") throw BadExpression("has a statistic");
                      return mpz_class(name == "m" ? argument : job_.moduli.at(argument));
                    }));
  } catch (const BadExpression&) {
    return std::nullopt;
  }
}

// The terms of a list rise with the argument.
u64 SweptTerms::last_argument_up_to(u64 bound) const {
  u64 last = 0;
  for (u64 step = u64{1} << 63; step > 0; step /= 2) {
    if (last + step <= largest_argument(job_.moduli) && term_at(last + step) <= bound) last += step;
  }
  if (job_.moduli.of_orbits && last == kLargestM && term_at(last) < bound)
    throw Refusal(fmt::format("`upto` {} passes the limit m = 2^63", bound));
  return last;
}

BfileResult SweptTerms::write(const Sequence& sequence, Extent extent, SweepOptions options,
                              Output& output, Part part) const {
  const bool counted = extent.kind == Extent::Kind::kTerms;
  const bool has_gaps = traits().restarts;
  if (!counted && !(has_gaps && term_at(1))) refuse_upto(sequence);
  const bool is_bounded = counted && extent.bound != kMaxU64 && has_gaps && term_at(1);
  const u64 first = job_.window.first;
  Window whole{first + extent.unwanted, extent.limit - extent.unwanted};
  if (has_gaps) {
    const u64 most = job_.needs_sums() ? kLargestWalkedM : largest_argument(job_.moduli);
    whole = {first, minus_or_zero(counted ? most : last_argument_up_to(extent.limit), first - 1)};
    if (is_bounded)
      whole.count =
          std::min(whole.count, std::max(last_argument_up_to(extent.bound), first) - first + 1);
    if (whole.count == 0) refuse_empty(sequence, extent.limit);
  }
  if (has_gaps && counted) {
    if (part.count > 1 && traits().has_parts) {
      throw Refusal(fmt::format("where the terms of {} end is not known beforehand", sequence.name),
                    "give its shards `upto` M");
    }
    output.require_space(digits_in_range(1, extent.limit) * (term_at(1) ? 2 : 1));
    options.limit = extent.limit;
  }
  check_limits(job_.on(whole));
  const SweepJob job = part_of(job_.on(whole), traits().has_parts ? part : Part{});
  if (job.window.count == 0) return {};
  const u64 index = sequence.offset + (has_gaps ? 0 : job.window.first - first);
  const auto [summary, report] = SweepSource(job, options)
                                     .write({options.run, options.journal, options.limit, picker_},
                                            {Format::kBfile, "", static_cast<i64>(index)}, output);
  if (is_bounded) return {summary.count, report};
  if (counted && has_gaps && summary.count < extent.limit)
    throw Undecided(
        fmt::format("{} has only {} terms within the limits", sequence.name, summary.count));
  if (summary.count == 0 && part.count == 1) refuse_empty(sequence, extent.limit);
  return {summary.count, report};
}

BfileResult write_term_by_term(const Sequence& sequence, Window indices,
                               const SweepOptions& options, Output& output) {
  BfileResult result{indices.count, {}};
  if (indices.count == 0) return result;
  plan_term(sequence, indices.last(), options.run);
  u64 done = 0;
  const SavedState kept(options.journal, "terms", [&](Archive& archive) {
    archive(done);
    Archive::require(done <= indices.count);
  });
  while (done < indices.count) {
    const u64 index = indices.first + done;
    const ComputedTerm term = wait_for(options.journal, plan_term(sequence, index, options.run));
    output.write(fmt::format("{} {}\n", index, term.digits));
    result.report = followed_by(result.report, term.report);
    ++done;
    save_if_due(options.journal);
  }
  return result;
}

}  // namespace nimbit
