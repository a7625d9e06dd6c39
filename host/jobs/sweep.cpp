// The two commands that sweep: `sweep` over the m of orbits, and `orders` over moduli.
#include "host/jobs/sweep.hpp"

#include "host/io/number_list.hpp"
#include "host/jobs/rows.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/sweep_source.hpp"
#include "host/rows/formulas.hpp"

namespace nimbit {
namespace {

Moduli moduli_of(const Sweep& sweep) {
  if (sweep.full_only && sweep.primes_only) {
    throw Refusal("`full` already keeps only m = 1 and m with a prime 2m - 1",
                  "leave out `primes`");
  }
  if (sweep.full_only) return {Subset::kFull};
  return {sweep.primes_only ? Subset::kPrimes : Subset::kAll};
}

Moduli moduli_of(const Orders& orders) {
  return {orders.primes_only ? Subset::kPrimes : Subset::kAll, false,
          parse_base(orders.base.value_or("2"))};
}

// A public job gives its arguments as two ends, as a list or as text. Past this function they are
// always a window: of the arguments themselves, or of their places in a list.
template <class Job>
SweepJob plan_arguments(const Job& given) {
  SweepJob job{.window = {}, .stats = {}, .moduli = moduli_of(given)};
  const Limits limits{1, largest_argument(job.moduli)};
  const char* name = argument_name(job.moduli);
  if (given.range && !given.list.empty()) throw Refusal("a job has a range or a list, not both");
  Range range{given.first, given.last};
  std::vector<u64> list = given.list;
  if (given.range && is_number_list(*given.range)) {
    list = read_number_list(*given.range, name, limits);
  } else if (given.range) {
    range = parse_range(*given.range, name, limits);
  }
  if (!list.empty()) {
    range = {1, list.size()};
    job.list = std::make_shared<std::vector<u64>>(std::move(list));
  }
  if (range.last < range.first) throw Refusal("the range is reversed");
  job.window = range.window();
  return job;
}

template <class Job>
SweepJob plan_job(const Job& given) {
  const Question& question = given.question;
  SweepJob job = plan_arguments(given);
  ask(job, question.count_at ? "" : given.statistics, question.where);
  check_limits(job);
  job.query.tallies = question.histogram || question.count_at;
  if (!question.count_at) return job;
  if (job.list || question.limit) {
    throw Refusal("`count-at` counts up to marks in a whole range",
                  job.list ? "give a range, not a list" : "leave out `limit`");
  }
  job.query.marks = parse_marks(*question.count_at, job.window.first, job.window.last());
  return job;
}

std::map<std::string, Option> readings_of(const SweepJob& job) {
  return {{"", job.list ? describe_list(*job.list)
                        : fmt::format("{}..{}", job.window.first, job.window.last())},
          {"base", job.moduli.of_orbits ? Option() : text_of(job.moduli.base)}};
}

// `selection` is the one that was given, which a filter may have narrowed.
std::string title_of(const SweepJob& job, Subset selection) {
  const char* name = argument_name(job.moduli);
  const char* kept = selection == Subset::kFull ? "Full orbits" : "Orbits";
  std::string title =
      job.moduli.of_orbits ? kept : fmt::format("Orders of {}", text_of(job.moduli.base));
  title += job.list
               ? fmt::format(", {} listed {}", job.list->size(), name)
               : fmt::format(", {} \u2264 {} \u2264 {}", job.window.first, name, job.window.last());
  if (selection == Subset::kPrimes)
    title += job.moduli.of_orbits ? ", 2m \u2212 1 prime" : ", N prime";
  return title;
}

const char* unit_of(const Sweep& /*job*/) { return "values of m"; }
const char* unit_of(const Orders& /*job*/) { return "values of N"; }

template <class Job>
RowJob rows_of(const Job& job, const SweepJob& planned, bool summary) {
  return RowJob(std::make_unique<SweepSource>(planned), job.question, job.keep, summary);
}

template <class Job>
Report stream_job(const Job& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, unit_of(job), [&](Call& call) {
    return rows_of(job, plan_job(job), false).stream(take, call);
  });
}

template <class Job>
Totals summarise_job(const Job& job, const Settings& settings) {
  return make_call(settings, unit_of(job),
                   [&](Call& call) { return rows_of(job, plan_job(job), true).summarise(call); });
}

template <class Job>
Report write_job(const Job& job, Destination& destination, const Settings& settings) {
  return make_call(settings, unit_of(job), [&](Call& call) {
    const SweepJob planned = plan_job(job);
    const LongJob stored{.words = options::words_of(job), .readings = readings_of(planned)};
    return rows_of(job, planned, job.summary)
        .write(stored, title_of(planned, moduli_of(job).selection), destination, call);
  });
}

}  // namespace

SweepJob plan_sweep(const Sweep& given) { return plan_job(given); }
SweepJob plan_sweep(const Orders& given) { return plan_job(given); }

Report stream(const Sweep& job, const TakeBatch& take, const Settings& settings) {
  return stream_job(job, take, settings);
}

Totals summarise(const Sweep& job, const Settings& settings) {
  return summarise_job(job, settings);
}

Report write(const Sweep& job, Destination& destination, const Settings& settings) {
  return write_job(job, destination, settings);
}

Report stream(const Orders& job, const TakeBatch& take, const Settings& settings) {
  return stream_job(job, take, settings);
}

Totals summarise(const Orders& job, const Settings& settings) {
  return summarise_job(job, settings);
}

Report write(const Orders& job, Destination& destination, const Settings& settings) {
  return write_job(job, destination, settings);
}

void sweep(const Sweep& job, const std::function<void(std::uint64_t, std::span<const Wide>)>& take,
           const Settings& settings) {
  const auto take_rows = [&](const Batch& batch) {
    std::vector<Wide> values(batch.columns.size() - 1);
    for (std::size_t row = 0; row < batch.rows(); ++row) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        if (batch.columns[i + 1].value(row) < 0)
          throw Refusal(batch.columns[i + 1].name + " has a negative value", "use stream()");
        values[i] = batch.columns[i + 1][row];
      }
      take(batch.columns[0].low[row], values);
    }
  };
  stream(job, take_rows, settings);
}

}  // namespace nimbit
