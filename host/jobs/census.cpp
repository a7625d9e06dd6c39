#include "host/include/nimbit/census.hpp"

#include "host/games/census/census_writer.hpp"
#include "host/jobs/survey.hpp"
#include "kernels/census/move_sets.hpp"

namespace nimbit {
namespace {

CensusJob plan(const Census& job, bool summary) {
  if (summary && job.records)
    throw Refusal("`records` keeps rows, and `summary` has none", "give one");
  const Range largest =
      parse_exact_range(job.largest.value_or(""), "`largest`", {1, kLargestCensusMove});
  const u64 moves = job.moves ? parse_number(*job.moves, "`moves`", {1, kMostCensusMoves}) : 0;
  return plan_census(largest, moves, job.grundy, job.misere);
}

Totals totals_of(const CensusJob& job, const CensusOptions& options) {
  const auto [found, report] = run_census(job, options);
  const MoveSets sets(job.moves, job.ranks.last());
  Totals totals{{{"count", std::to_string(found.count)}}, report};
  const auto add = [&](const std::string& name, const CensusTotal& total) {
    totals.fields.push_back({name + ".sum", to_string(total.sum)});
    totals.fields.push_back({name + ".max", std::to_string(total.max)});
    totals.fields.push_back({name + ".argmax", sets.name(total.argmax)});
  };
  add("period", found.period);
  add("preperiod", found.preperiod);
  return totals;
}

LongJob long_job_of(const CensusJob& job, const Census& census, Format format) {
  const MoveSets sets(job.moves, job.ranks.last());
  const Recipe rows{
      Recipe::Kind::kRows, {format, kCensusCsvHeader, {}, true}, kind_of({census.records})};
  return {.words = options::words_of(census),
          .readings = {{"largest", fmt::format("{}..{}", sets.largest_move(job.ranks.first),
                                               sets.largest_move(job.ranks.last()))}},
          .recipe = census.summary ? Recipe{Recipe::Kind::kSummary, {format}} : rows};
}

// A row is the rank of its set, its period and its preperiod.
void pack_cycles(u64 rank, std::span<const Cycle> rows, Text& text) {
  char* out = text.room(3 * sizeof(u64) * rows.size());
  for (const Cycle& row : rows)
    out = put_words(out, std::array<u64, 3>{rank++, row.period, row.preperiod});
  text.commit(out);
}

// A row has a column for each move, so a batch has far fewer rows than a chunk.
Batch unpack_cycles(std::string_view& bytes, const MoveSets& sets) {
  constexpr std::size_t kMostRows = 1 << 14;
  Batch batch{{{"period"}, {"preperiod"}}};
  for (u32 i = 1; i <= sets.ranking().most_moves(); ++i)
    batch.columns.push_back({fmt::format("move{}", i)});
  while (!bytes.empty() && batch.rows() < kMostRows) {
    std::vector<u64> row = take_words(bytes, 3);
    std::ranges::copy(sets.set(row[0]), std::back_inserter(row));
    row.resize(batch.columns.size() + 1);
    for (std::size_t i = 1; i < row.size(); ++i) batch.columns[i - 1].low.push_back(row[i]);
  }
  return batch;
}

}  // namespace

Report stream(const Census& job, const TakeBatch& take, const Settings& settings) {
  if (is_survey(job)) return stream_survey(job, take, settings);
  return make_call(settings, "move sets", [&](Call& call) {
    const CensusJob whole = plan(job, false);
    const MoveSets sets(whole.moves, whole.ranks.last());
    Consumer unpacker([&](std::string_view bytes) {
      while (!bytes.empty()) hand_over(take, unpack_cycles(bytes, sets));
    });
    const CensusSink sink{pack_cycles, unpacker, job.records};
    return call.complete(run_census(whole, {call.options()}, &sink).report);
  });
}

Totals summarise(const Census& job, const Settings& settings) {
  if (is_survey(job)) return summarise_survey(job, settings);
  return make_call(settings, "move sets", [&](Call& call) {
    return call.complete(totals_of(plan(job, true), {call.options()}));
  });
}

Report write(const Census& job, Destination& destination, const Settings& settings) {
  const std::optional<Format> asked = destination.channel().format();
  if (is_survey(job) || asked == Format::kGp || asked == Format::kNpy || asked == Format::kData ||
      is_picture(asked.value_or(Format::kRows)))
    return write_survey(job, destination, settings);
  return make_call(settings, "move sets", [&](Call& call) {
    const Destination::Channel& channel = destination.channel();
    CensusJob part = plan(job, job.summary);
    const Format format =
        job.summary ? summary_format(destination) : channel.format().value_or(Format::kRows);
    if (!job.summary) check_census_format(format);
    Output& output = call.open(destination, long_job_of(part, job, format));
    part.ranks = channel.part.of(part.ranks);
    if (part.ranks.count == 0) return call.finish({});
    const CensusOptions options{.run = call.options(), .journal = call.journal()};
    if (job.summary) return call.finish(destination, totals_of(part, options), format);
    return call.finish(
        write_census(part, options, channel.written_as(format), job.records, output));
  });
}

}  // namespace nimbit
