// The terms of an entry whose job is `sweep` or `orders`.
#include "host/base/parser.hpp"
#include "host/io/text.hpp"
#include "host/jobs/sweep.hpp"
#include "host/oeis/terms.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/sweep_plan.hpp"

namespace nimbit {
namespace {

// None unless the argument alone decides the term, as in a list of numbers.
std::optional<mpz_class> listed_term(const SweepJob& plan, u64 argument) {
  try {
    return evaluate(parse_expression(column_names(plan).back(), 64),
                    row_arithmetic([&](const std::string& name) {
                      if (name != "m" && name != "N") throw BadExpression("has a statistic");
                      return mpz_class(name == "m" ? argument : plan.moduli.at(argument));
                    }));
  } catch (const BadExpression&) {
    return std::nullopt;
  }
}

// The terms of a list rise with the argument.
u64 last_argument_up_to(const SweepJob& plan, u64 bound) {
  u64 last = 0;
  for (u64 step = u64{1} << 63; step > 0; step /= 2) {
    if (last + step <= largest_argument(plan.moduli) && listed_term(plan, last + step) <= bound)
      last += step;
  }
  if (plan.moduli.of_orbits && last == kLargestM && listed_term(plan, last) < bound)
    throw Refusal(fmt::format("`upto` {} passes the limit m = 2^63", bound));
  return last;
}

// The arguments that the whole b-file needs, if not every argument has a term.
Window arguments_with_gaps(const SweepJob& plan, const TermRequest& request) {
  const Extent& extent = request.extent;
  u64 first = plan.window.first;
  const bool is_list = listed_term(plan, 1).has_value();
  if (extent.upto && is_list)
    return {first, minus_or_zero(last_argument_up_to(plan, *extent.upto), first - 1)};
  request.output.require_space(digits_in_range(1, request.indices().count) * (is_list ? 2 : 1));
  u64 last = plan.needs_sums() ? kLargestWalkedM : largest_argument(plan.moduli);
  if (extent.least > 0)
    first = std::clamp(last_argument_up_to(plan, extent.least - 1) + 1, first, last);
  if (is_list && extent.bound != kMaxU64)
    last = std::clamp(last_argument_up_to(plan, extent.bound), first, last);
  return Range{first, last}.window();
}

// No argument past `last` gets a term.
template <class Job>
TermSource continued_sweep(const Job& entry, u64 last = kMaxU64) {
  const SweepJob plan = plan_sweep(entry);
  const bool picks = entry.keep.records || entry.keep.first;
  const bool has_gaps = plan.has_gaps() || picks;
  const bool has_parts = !picks && (!has_gaps || listed_term(plan, 1));
  const auto write = [=](const TermRequest& request) {
    const Extent& extent = request.extent;
    const u64 first = plan.window.first;
    if (has_gaps && extent.count && request.part.count > 1) {
      throw Refusal(
          fmt::format("where the terms of {} end is not known beforehand", request.sequence.name),
          "give its shards `upto` M");
    }
    TermRequest all = request;
    all.part = {};
    Window whole = has_gaps ? arguments_with_gaps(plan, all)
                            : Window{first + extent.unwanted, all.indices().count};
    whole.count = std::min(whole.count, minus_or_zero(last, whole.first - 1));
    if (whole.count == 0) return Report();
    check_limits(plan.on(whole));
    const Window arguments = part_of(plan.on(whole), request.part).window;
    if (arguments.count == 0) return Report();
    Job job = entry;
    job.range = fmt::format("{}..{}", arguments.first, arguments.last());
    if (picks && request.part.count > 1)
      return request.call.run_inside(job, Format::kRows, request.loan());
    const u64 skipped = extent.least > 0 ? extent.unwanted : 0;
    job.question.offset = request.sequence.offset + (has_gaps ? skipped : arguments.first - first);
    if (has_gaps && extent.count) job.question.limit = *extent.count - skipped;
    return request.call.run_inside(job, Format::kBfile, request.loan());
  };
  return {.write = write,
          .has_parts = has_parts,
          .restarts = has_gaps,
          .picker = listed_term(plan, 1) ? kind_of(entry.keep) : std::nullopt};
}

template <class Job>
std::optional<std::pair<TermSource, u64>> stretches_of_sweep(const Job& job) {
  if (job.parameters || job.question.limit || kind_of(job.keep)) return std::nullopt;
  const SweepJob plan = plan_sweep(job);
  const std::optional<u64> offset =
      job.question.offset ? plain_number<u64>(*job.question.offset) : plan.window.first;
  // Other expressions need not rise with the argument.
  const bool is_list = is_among(column_names(plan).back(), "m N");
  if (!offset || plan.list || plan.query.tallies || (plan.has_gaps() && !is_list))
    return std::nullopt;
  return std::pair(continued_sweep(job, plan.window.last()), *offset);
}

}  // namespace

std::optional<std::pair<TermSource, u64>> stretches_of(const options::AnyJob& job) {
  if (const auto* sweep = std::get_if<Sweep>(&job)) return stretches_of_sweep(*sweep);
  if (const auto* orders = std::get_if<Orders>(&job)) return stretches_of_sweep(*orders);
  return std::nullopt;
}

TermSource source_of(const Sweep& job) { return continued_sweep(job); }
TermSource source_of(const Orders& job) { return continued_sweep(job); }

}  // namespace nimbit
