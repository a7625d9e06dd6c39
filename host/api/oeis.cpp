#include "host/include/nimbit/oeis.hpp"

#include "host/api/call.hpp"
#include "host/base/numbers.hpp"
#include "host/oeis/bfile.hpp"

namespace nimbit {
namespace {

Extent extent_of(const Bfile& job) {
  if (job.terms && !job.upto)
    return {Extent::Kind::kTerms, parse_number(*job.terms, "`terms`", {1, kLargestM})};
  if (job.upto && !job.terms)
    return {Extent::Kind::kUpTo, parse_number(*job.upto, "`upto`", {1, kMaxU64})};
  throw Refusal("give either `terms` N or `upto` M");
}

std::vector<std::string> notes_on(const BfileResult& result, Part part) {
  constexpr u64 kUsualMostTerms = 100'000;
  constexpr u64 kUsualMostDigits = 1000;
  if (result.terms > kUsualMostTerms && part.count == 1) {
    return {fmt::format("this b-file has {} terms; the OEIS usually takes up to {}", result.terms,
                        kUsualMostTerms)};
  }
  if (result.longest_term <= kUsualMostDigits) return {};
  return {fmt::format("a term has {} digits; the OEIS usually takes up to about {}",
                      result.longest_term, kUsualMostDigits)};
}

}  // namespace

std::vector<CatalogueEntry> list_sequences() {
  std::vector<CatalogueEntry> entries;
  for (const Sequence& known : catalogue())
    entries.push_back({std::string(known.name), known.offset, std::string(known.description)});
  return entries;
}

Report write(const Bfile& job, Destination& destination, const Settings& settings) {
  const Sequence& sequence = find_sequence(job.sequence);
  return make_call(settings, unit_of(sequence), [&](Call& call) {
    const Destination::Channel& channel = destination.channel();
    const Extent extent = extent_of(job);
    if (const auto format = channel.format(); format && format != Format::kBfile) {
      throw Refusal(fmt::format("bfile writes b-files, not {}", name_of(*format)),
                    "sweep has other formats");
    }
    const bool lists = std::holds_alternative<FullOrbits>(sequence.source);
    LongJob long_job{fmt::format("bfile {}{}", sequence.name,
                                 job_words(job.terms ? "terms" : "upto", extent.limit))};
    long_job.recipe.kind = lists ? Recipe::Kind::kList : Recipe::Kind::kBfile;
    long_job.resumable = is_resumable(sequence);
    Output& output = call.open(destination, long_job);
    const std::string whole = fmt::format("{} is computed in one piece, ", sequence.name);
    if (channel.options.checkpoint_every && !long_job.resumable)
      call.options().warn(whole + "and keeps no checkpoint");
    if (channel.part.count > 1 && !has_parts(sequence))
      call.options().warn(whole + "all by the first shard");
    const BfileResult result = write_bfile(
        sequence, extent, {.run = call.options(), .journal = call.journal()}, output, channel.part);
    return call.finish(result.report, notes_on(result, channel.part));
  });
}

}  // namespace nimbit
