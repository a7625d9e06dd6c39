#include "host/include/nimbit/census.hpp"

#include "host/games/census/census.hpp"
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
  return games_with_parameters(games, *parameters);
}

std::unique_ptr<GameFamily> family_of(const Census& job) {
  if ((job.games || job.octal) && (job.largest || job.moves || job.heaps || job.symmetric)) {
    throw Refusal("`largest`, `moves`, `heaps` and `symmetric` choose the games themselves",
                  job.games ? "give those or a family" : "give those or `octal`");
  }
  if (job.games && job.octal)
    throw Refusal("`octal` chooses the games itself", "give it or a family");
  if (job.games) return written_family(*job.games, job.parameters);
  if (job.parameters)
    throw Refusal("`for` needs a game with parameters", "write one such as \"a,b,a+b\"");
  if (job.octal) return all_octal_games(parse_number(*job.octal, "`octal`", {1, kMostOctalDigits}));
  if (!job.largest)
    throw Refusal("a census needs games",
                  "give `largest`, `octal`, a game with `for`, or games:FILE");
  const AllSets sets{
      .largest = parse_exact_range(*job.largest, "`largest`", {1, kLargestCensusMove}),
      .moves = job.moves ? parse_number(*job.moves, "`moves`", {1, kMostCensusMoves}) : 0,
      .heaps = parse_number(job.heaps.value_or("1"), "`heaps`", {1, kMaxDimensions}),
      .symmetric = job.symmetric};
  std::unique_ptr<GameFamily> family = all_sets(sets);
  family->description = fmt::format("{}..{}", sets.largest.first, sets.largest.last);
  return family;
}

CensusQuestion question_of(const Census& job, Call& call) {
  if (job.question.count_at)
    throw Refusal("a census has no numbers to count up to", "use `histogram` or `summary`");
  if (job.statistics && job.statistics->empty())
    throw Refusal("`stat` is empty", "name a statistic");
  const std::shared_ptr<const GameFamily> family = family_of(job);
  for (const std::string& note : family->notes) call.tell(note);
  const bool shows_one = job.question.histogram || job.question.offset;
  const char* usual = shows_one ? "period" : "period,preperiod";
  if (job.grundy && family->has_saltus && !shows_one) usual = "period,preperiod,saltus";
  if (!family->has_periods) usual = "p_positions";
  const Grouping grouping(job.question, job.statistics.value_or(job.question.by ? "count" : usual));
  CensusQuestion question(family,
                          {.play = {.grundy = job.grundy, .misere = job.misere}, .size = job.size},
                          grouping.statistics, job.question.where);
  const FactJob& facts = question.facts;
  const bool needs_size = facts.wants_table() || facts.wants(Fact::kStarMoves, Fact::kBlocks);
  if (needs_size && !job.size)
    throw Refusal("the statistics of a table or of star need its size", "add `size`");
  if (facts.wants_star() && facts.wants(Fact::kStarSteps)) {
    call.tell("star_steps holds for this box only: a larger one may take more steps");
  } else if (!needs_size && job.size && !(family->has_heap_games && facts.wants_cycle())) {
    throw Refusal("none of these statistics depends on `size`",
                  "name one such as p_positions with `stat`");
  }
  if (job.grundy && !facts.wants_cycle() && !facts.wants(Fact::kSectors, Fact::kBlocks) &&
      !facts.wants_values())
    throw Refusal("none of these statistics depends on `grundy`",
                  "name one such as grundy_sum with `stat`");
  return question;
}

RowJob rows_of(const Census& job, CensusQuestion question, bool summary) {
  auto source = std::make_unique<CensusSource>(std::move(question));
  source->tallying.tallies = job.question.histogram || job.question.by;
  source->aggregates = Grouping(job.question, job.statistics.value_or("")).aggregates;
  return RowJob(std::move(source), job.question, {.records = job.records, .first = job.first},
                summary);
}

// Stored files know a census of all sets that has only these options by a shorter text.
std::map<std::string, Option> readings_of(const Census& job, const GameFamily& family,
                                          Format format) {
  if (job.octal) return {};
  const bool is_short =
      (format == Format::kRows || format == Format::kCsv || format == Format::kJson) &&
      std::ranges::all_of(options::words_of(job).options, [](const auto& option) {
        return is_among(option.first, "largest moves grundy misere records summary");
      });
  if (is_short) {
    const CensusJob& ranked = family.ranked.value();
    const MoveSets sets(ranked.moves, ranked.ranks.last());
    const u32 least = sets.largest_move(ranked.ranks.first);
    return {{"largest", fmt::format("{}..{}", least, family.largest_entry)}, {"stat", {}}};
  }
  return {{job.games ? "" : "largest", family.description},
          {"for", {}},
          {"heaps", job.heaps && family.heaps > 1 ? family.heaps : Option()}};
}

std::string title_of(const Census& job) {
  const auto words = [](const char* before, const Option& value, const char* after = "") {
    return value ? before + *value + after : "";
  };
  const std::string games =
      job.octal ? words("Octal games of ", job.octal, " digits")
      : job.games
          ? "Games " + *job.games + words(" for ", job.parameters)
          : (job.symmetric ? "Symmetric sets" : "Sets") + words(" of ", job.moves, " moves") +
                words(" for ", job.heaps, " heaps") + words(", largest ", job.largest);
  return games + words(", size ", job.size) + (job.grundy ? ", Grundy values" : "") +
         (job.misere ? ", mis\u00E8re" : "");
}

}  // namespace

Report stream(const Census& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, "games", [&](Call& call) {
    return rows_of(job, question_of(job, call), false).stream(take, call);
  });
}

Totals summarise(const Census& job, const Settings& settings) {
  return make_call(settings, "games", [&](Call& call) {
    return rows_of(job, question_of(job, call), true).summarise(call);
  });
}

Report write(const Census& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "games", [&](Call& call) {
    const CensusQuestion question = question_of(job, call);
    const Format format = destination.channel().format().value_or(Format::kRows);
    const LongJob stored{.words = options::words_of(job),
                         .readings = readings_of(job, *question.family, format)};
    return rows_of(job, question, job.summary).write(stored, title_of(job), destination, call);
  });
}

}  // namespace nimbit
