#include "host/jobs/survey.hpp"

#include "host/games/census/census.hpp"
#include "host/games/census/survey/survey.hpp"
#include "host/games/rules/notation.hpp"
#include "host/jobs/rows.hpp"

namespace nimbit {
namespace {

std::unique_ptr<GameFamily> written_family(const std::string& games, const Option& parameters) {
  constexpr std::string_view kFile = "games:";
  if (games.starts_with(kFile)) {
    if (parameters) throw Refusal("a list of games has no parameters", "leave out `for`");
    return games_of_file(games.substr(kFile.size()));
  }
  if (!parameters) {
    throw Refusal(
        fmt::format("{} is no family of games", in_quotes(games)),
        "give its parameters, as in \"a,b,a+b\" `for` a=1..30,b=a+1..30, or name games:FILE");
  }
  return games_with_parameters(games, *parameters, [](std::string_view name) {
    return name == "moves" || std::ranges::count(kFactNames, name) > 0;
  });
}

std::unique_ptr<GameFamily> family_of(const Census& job) {
  if (job.games) {
    if (job.largest || job.moves || job.heaps || job.symmetric) {
      throw Refusal("`largest`, `moves`, `heaps` and `symmetric` choose the games themselves",
                    "give those or a family");
    }
    return written_family(*job.games, job.parameters);
  }
  if (job.parameters)
    throw Refusal("`for` needs a game with parameters", "write one such as \"a,b,a+b\"");
  if (!job.largest)
    throw Refusal("a census needs games", "give `largest`, a game with `for`, or games:FILE");
  const AllSets sets{
      .largest = parse_exact_range(*job.largest, "`largest`", {1, kLargestCensusMove}),
      .moves = job.moves ? parse_number(*job.moves, "`moves`", {1, kMostCensusMoves}) : 0,
      .heaps = parse_number(job.heaps.value_or("1"), "`heaps`", {1, kMaxDimensions}),
      .symmetric = job.symmetric};
  std::unique_ptr<GameFamily> family = all_sets(sets);
  family->description = fmt::format("{}..{}", sets.largest.first, sets.largest.last);
  return family;
}

Survey read_survey(const Census& job, Call& call) {
  if (job.question.count_at)
    throw Refusal("a census has no numbers to count up to", "use `histogram` or `summary`");
  if (job.statistics && job.statistics->empty())
    throw Refusal("`stat` is empty", "name a statistic");
  const std::shared_ptr<const GameFamily> family = family_of(job);
  for (const std::string& note : family->notes) call.tell(note);
  const bool shows_one = job.question.histogram || job.question.offset;
  const char* usual = family->heaps > 1 ? "p_positions" : shows_one ? "period" : "period,preperiod";
  Survey survey(family,
                {.wanted = {}, .grundy = job.grundy, .misere = job.misere, .size = job.size},
                job.statistics.value_or(usual), job.question.where);
  survey.tallying.tallies = job.question.histogram;
  const FactJob& facts = survey.facts;
  const bool needs_size = facts.wants_table() || facts.wants_star() || facts.wants(Fact::kBlocks);
  if (needs_size && !job.size)
    throw Refusal("the statistics of a table or of star need its size", "add `size`");
  if (!needs_size && job.size)
    throw Refusal("none of these statistics depends on `size`",
                  "name one such as p_positions with `stat`");
  if (job.grundy && !facts.wants_cycle() && !facts.wants(Fact::kSectors, Fact::kBlocks) &&
      !facts.wants_values())
    throw Refusal("none of these statistics depends on `grundy`",
                  "name one such as grundy_sum with `stat`");
  return survey;
}

// These bounds are generous guesses, and only choose the columns' types. A value that does not fit
// its type is refused by stream_rows().
std::vector<Interval> column_bounds(const Survey& survey) {
  constexpr Interval kWritten{.low = 0, .high = i128{1} << 60};  // a parameter or a move
  constexpr Interval kCounted{.low = 0, .high = i128{1} << 31};  // found by a step for each unit
  constexpr u64 kMostMeanValue = 1 << 22;
  std::vector<Interval> inputs(kFactNames.size(), kCounted);
  inputs.resize(inputs.size() + survey.family->parameter_names.size(), kWritten);
  inputs[static_cast<std::size_t>(Fact::kLargest)] = kWritten;
  if (survey.facts.wants_table()) {
    mpz_class cells = 1;
    for (const mpz_class& side :
         parse_long_box(survey.facts.size.value(), survey.family->heaps, longest_side()))
      cells *= side;
    const auto at_most = [&](Fact fact, const mpz_class& most) {
      inputs[static_cast<std::size_t>(fact)].high = most > kMaxU64 ? kMaxU64 : most.get_ui();
    };
    at_most(Fact::kPPositions, cells);
    at_most(Fact::kGrundySum, cells * kMostMeanValue);
  }
  std::vector<Interval> bounds{kWritten};
  for (const Formula& column : survey.columns) bounds.push_back(bounds_of(column, inputs));
  return bounds;
}

struct Plan {
  Plan(const Census& job, bool summary, Call& call)
      : survey(read_survey(job, call)),
        request(job.question, {job.records, job.first}, summary, survey.columns.size()),
        options{.run = call.options(), .limit = request.limit} {}

  [[nodiscard]] RowSource source() const {
    std::vector<std::string> names{"moves"};
    for (const Formula& column : survey.columns) names.push_back(column.text);
    const bool has_gaps = !survey.asked_filter.empty();
    return {"census",
            names,
            survey.tallying,
            has_gaps ? std::nullopt : std::optional(std::min(survey.keys.count, options.limit)),
            options.journal,
            [this](const RowSink* sink, Journal* journal) {
              SurveyOptions chosen = options;
              chosen.journal = journal;
              return run_survey(survey, chosen, sink);
            }};
  }

  [[nodiscard]] auto namer() const {
    return [this](u64 key) { return survey.family->name(key - 1); };
  }

  Survey survey;
  RowRequest request;
  SurveyOptions options;
};

RowFormat format_of(const Plan& plan, const Destination& destination, bool is_figure) {
  RowFormat format = plan.request.format(plan.source(), destination);
  if (plan.request.summary || is_figure) return format;
  if (format.format == Format::kPng)
    throw Refusal("a census cannot be written as png without axes", "add `axes`");
  if (format.format == Format::kBfile && !format.offset)
    throw Refusal("a census has games where a bfile has indices",
                  "number them with `offset` K, or use rows or csv");
  check_format(plan.source(), format, plan.request.picker);
  format.quotes_first = !plan.request.tallies && format.format != Format::kNpy;
  return format;
}

std::string title_of(const Census& job) {
  const auto words = [](const char* before, const Option& value, const char* after = "") {
    return value ? before + *value + after : "";
  };
  const std::string games =
      job.games ? "Games " + *job.games + words(" for ", job.parameters)
                : (job.symmetric ? "Symmetric sets" : "Sets") + words(" of ", job.moves, " moves") +
                      words(" for ", job.heaps, " heaps") + words(", largest ", job.largest);
  return games + words(", size ", job.size) + (job.grundy ? ", Grundy values" : "") +
         (job.misere ? ", mis\u00E8re" : "");
}

}  // namespace

bool is_survey(const Census& job) {
  const Question& asked = job.question;
  return !job.largest || job.games || job.parameters || job.heaps || job.symmetric ||
         job.statistics || job.size || job.first || asked.where || asked.limit || asked.histogram ||
         asked.count_at || asked.offset;
}

Report stream_survey(const Census& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, "games", [&](Call& call) {
    const Plan plan(job, false, call);
    return call.complete(
        stream_rows(plan.source(), plan.request, column_bounds(plan.survey), take, plan.namer()));
  });
}

Totals summarise_survey(const Census& job, const Settings& settings) {
  return make_call(settings, "games", [&](Call& call) {
    const Plan plan(job, true, call);
    return call.complete(totals_of(plan.source(), plan.namer()));
  });
}

Report write_survey(const Census& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "games", [&](Call& call) {
    const Destination::Channel& channel = destination.channel();
    Plan plan(job, job.summary, call);
    Survey& survey = plan.survey;
    auto figure = plan.request.figure(plan.source(), destination, title_of(job));
    if (figure && job.question.where) figure->caption = "where " + *job.question.where;
    const RowFormat format = format_of(plan, destination, figure.has_value());
    const LongJob long_job{
        .words = options::words_of(job),
        .readings = {
            {job.games ? "" : "largest", survey.family->description},
            {"for", {}},
            {"heaps", job.heaps && survey.family->heaps > 1 ? survey.family->heaps : Option()}}};
    Output& output = call.open(
        destination, plan.request.with_rows(long_job, plan.source(), survey.asked_filter, format));
    survey.keys = channel.part.of(survey.keys);
    if (survey.keys.count == 0) return call.finish({});
    plan.options = {.run = call.options(),
                    .journal = call.journal(),
                    .limit = plan.request.limit_for(destination)};
    if (job.summary)
      return call.finish(destination, totals_of(plan.source(), plan.namer()), format.format);
    if (figure) {
      RowSource source = plan.source();
      source.names[0] = "game";
      return call.finish(plot_rows(source, *figure, plan.request.picker, output).report);
    }
    if (format.format == Format::kBfile || format.format == Format::kData)
      plan.options.run = plan.options.run.for_bfile(
          static_cast<double>(std::min(survey.family->count, plan.request.limit)));
    const RowFormat plain{.quotes_first = format.quotes_first};
    return call.finish(write_rows(plan.source(), channel.options.shard ? plain : format, output,
                                  plan.request.picker)
                           .report);
  });
}

}  // namespace nimbit
