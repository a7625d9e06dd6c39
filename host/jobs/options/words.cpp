#include "host/jobs/options/words.hpp"

#include <fmt/ranges.h>

#include "host/base/errors.hpp"
#include "host/base/long_numbers.hpp"
#include "host/base/numbers.hpp"
#include "host/base/overloaded.hpp"

namespace nimbit::options {
namespace {

// A whole number is written in digits, so that 1e3 and 1000 give one job.
std::string normal_value(const Row& row, const std::string& value) {
  try {
    if (row.type == kNumber && !row.is_positional()) return parse_long_number(value, "").get_str();
  } catch (const Refusal&) {
    return value;
  }
  return value;
}

JobWords words_in(const Synopsis& command) {
  JobWords words{.command = std::string(command.name)};
  for (const Row& row : command.rows) {
    if (std::ranges::count(std::array{kOwn, kRows, kGame, kFigure}, row.group) == 0) continue;
    const auto place = [&]() -> auto& {
      return words.options[row.is_positional() ? "" : row.name()];
    };
    const Overloaded add{[&](bool* flag) {
                           if (*flag) place().reset();
                         },
                         [&](Option* value) {
                           if (*value) place() = normal_value(row, **value);
                         },
                         [&](std::string* value) { place() = *value; },
                         [](std::vector<std::string>* /*values of no long job*/) {}};
    std::visit(add, row.member);
  }
  return words;
}

template <class Given>
JobWords words_of_job(const decltype(Given::job)& job, Given given = {}) {
  given.job = job;
  return words_in(synopsis_of(given));
}

template <class Job>
JobWords words_of_sweep(Job job) {
  // A longer list is too long to be shown, however it goes on.
  constexpr std::size_t kMostListed = 1 << 12;
  job.list.resize(std::min(job.list.size(), kMostListed));
  if (!job.range) {
    job.range = job.list.empty() ? fmt::format("{}..{}", job.first, job.last)
                                 : fmt::format("[{}]", fmt::join(job.list, ","));
  }
  SweepArguments<Job> given;
  // Without a statistic, a row's term is its argument. A command has to say so, unless it has
  // `full`.
  const char* argument = "N";
  if constexpr (std::is_same_v<Job, Sweep>) argument = job.full_only ? "" : "m";
  if (job.question.by || job.question.count_at) argument = "";
  const std::string statistics = named_statistics(job).empty() ? argument : job.statistics;
  if (!statistics.empty()) given.statistics = statistics;
  return words_of_job(job, given);
}

template <class Given, class... Others>
WrittenJob read_as_one_of(std::span<const std::string> words) {
  Given given;
  const Synopsis command = synopsis_of(given);
  if (!words.empty() && command.name == words[0] && command.read(words.subspan(1)))
    return {.job = given.job, .given = static_cast<const SharedArguments&>(given)};
  if constexpr (sizeof...(Others) > 0) return read_as_one_of<Others...>(words);
  throw Refusal(fmt::format("{} is no job that makes a sequence",
                            in_quotes(fmt::to_string(fmt::join(words, " ")))));
}

}  // namespace

WrittenJob read_job(std::span<const std::string> words) {
  return read_as_one_of<SweepArguments<Sweep>, SweepArguments<Orders>, Arguments<GameTable>,
                        Arguments<Census>, Arguments<Star>, Arguments<Orbit>>(words);
}

JobWords words_of(const Sweep& job) { return words_of_sweep(job); }
JobWords words_of(const Orders& job) { return words_of_sweep(job); }
JobWords words_of(const Orbit& job) { return words_of_job<Arguments<Orbit>>(job); }
JobWords words_of(const Star& job) { return words_of_job<Arguments<Star>>(job); }
JobWords words_of(const Census& job) { return words_of_job<Arguments<Census>>(job); }
JobWords words_of(const Bfile& job) { return words_of_job<BfileArguments>(job); }

JobWords words_of(const GameTable& job) {
  Arguments<GameTable> given;
  given.rules = job.game.rules;
  given.misere = job.game.misere;
  if (!job.game.defeated.empty()) given.defeated = job.game.defeated;
  if (job.game.max_heap != 0) given.max_heap = job.game.max_heap;
  return words_of_job(job, given);
}

JobWords words_of(const Destination::Options& to) {
  SharedArguments given;
  given.to = to;
  Synopsis figure{};
  figure.share(given, {kFigure});
  return words_in(figure);
}

}  // namespace nimbit::options
