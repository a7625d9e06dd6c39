// The two commands that sweep: `sweep` over the m of orbits, and `orders` over moduli.
#include "host/jobs/sweep.hpp"

#include "host/io/number_list.hpp"
#include "host/jobs/repeated_rows.hpp"
#include "host/orbit/question.hpp"
#include "host/orbit/stat_names.hpp"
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
Grouping grouping_of(const Job& job) {
  return {job.question, options::named_statistics(job)};
}

template <class Job>
SweepJob plan_job(const Job& given) {
  const Question& question = given.question;
  SweepJob job = plan_arguments(given);
  ask(job, grouping_of(given).statistics, question.where);
  check_limits(job);
  job.query.tallies = question.histogram || question.count_at || question.by;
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

// A job with its rows, and with what only write() needs.
struct SweepRows {
  RowJob rows;
  std::map<std::string, Option> readings;
  std::string title;
};

template <class Job>
SweepRows one_sweep(const Job& job, bool summary) {
  const SweepJob planned = plan_job(job);
  auto source = std::make_unique<SweepSource>(planned);
  source->aggregates = grouping_of(job).aggregates;
  return {.rows = RowJob(std::move(source), job.question, job.keep, summary),
          .readings = readings_of(planned),
          .title = title_of(planned, moduli_of(job).selection)};
}

// The texts of a job in which parameters may appear.
template <class Job>
std::vector<std::string*> texts_with_parameters(Job& job) {
  std::vector<Option*> given{&job.question.where, &job.question.by, &job.question.count_at,
                             &job.range};
  if constexpr (std::is_same_v<Job, Orders>) given.push_back(&job.base);
  std::vector<std::string*> texts{&job.statistics};
  for (Option* option : given) {
    if (*option) texts.push_back(&option->value());
  }
  return texts;
}

template <class Job>
SweepRows repeated_sweep(Job job) {
  const auto is_taken = [&](const std::string& name) {
    try {
      parse_stat(name, std::is_same_v<Job, Sweep>);
      return true;
    } catch (const Refusal&) {
      return name == "term" || (name == "n" && job.question.count_at);
    }
  };
  // The file may be a pipe, which can be read only once.
  if (job.range && job.range->starts_with('@') && job.list.empty()) {
    const Moduli moduli{.of_orbits = std::is_same_v<Job, Sweep>};
    job.list = read_number_list(std::exchange(job.range, {}).value(), argument_name(moduli),
                                {1, largest_argument(moduli)});
  }
  const Parameters parameters(job.parameters.value(), is_taken, "value");
  const std::vector<u64> first_values = parameters.values(0);
  const auto has_parameter = [&](std::string_view text) {
    return parameters.substitute(text, first_values) != text;
  };
  if (std::ranges::none_of(texts_with_parameters(job),
                           [&](std::string* text) { return has_parameter(*text); }))
    throw Refusal("the job has none of the parameters of `for`");
  const auto member = [job, parameters](std::span<const u64> values) {
    Job one = job;
    for (std::string* text : texts_with_parameters(one))
      *text = parameters.substitute(*text, values);
    return one_sweep(one, false);
  };
  SweepRows first = naming_values(parameters, first_values, [&] { return member(first_values); });

  // A field whose expression has a parameter keeps that expression as its name.
  std::vector<std::string> fields = first.rows.source().fields();
  const auto rename = [&](std::size_t field, std::string_view text) {
    if (has_parameter(text)) fields.at(field) = replace_all(std::string(text), " ", "");
  };
  rename(0, job.question.by.value_or(""));
  std::size_t field = job.question.histogram ? 0 : 1;
  for (const std::string_view text : split_expressions(job.statistics)) rename(field++, text);

  const auto plan = [member](std::span<const u64> values) { return member(values).rows; };
  SweepRows all{.rows = RowJob(std::make_unique<RepeatedSource>(parameters, plan, fields,
                                                                job.question.offset.has_value()),
                               {.where = job.question.where, .offset = job.question.offset}),
                .readings = {},
                .title = fmt::format("{} for {}", std::is_same_v<Job, Sweep> ? "Orbits" : "Orders",
                                     *job.parameters)};
  if (!has_parameter(job.range.value_or(""))) all.readings[""] = first.readings[""];
  return all;
}

template <class Job>
SweepRows rows_of(const Job& job, bool summary) {
  if (!job.parameters) return one_sweep(job, summary);
  if (summary) {
    throw Refusal("`for` gives rows, and `summary` has none",
                  "use `count-at` with the end of the range, and aggregates in `stat`");
  }
  return repeated_sweep(job);
}

template <class Job>
Report stream_job(const Job& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, unit_of(job),
                   [&](Call& call) { return rows_of(job, false).rows.stream(take, call); });
}

template <class Job>
Totals summarise_job(const Job& job, const Settings& settings) {
  return make_call(settings, unit_of(job),
                   [&](Call& call) { return rows_of(job, true).rows.summarise(call); });
}

template <class Job>
Report write_job(const Job& job, Destination& destination, const Settings& settings) {
  return make_call(settings, unit_of(job), [&](Call& call) {
    auto [rows, readings, title] = rows_of(job, job.summary);
    return rows.write({.words = options::words_of(job), .readings = readings}, title, destination,
                      call);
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
  if (job.parameters) throw Refusal("with `for`, a row does not start with m", "use stream()");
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
