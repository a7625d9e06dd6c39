// nimbit bfile
#include "host/oeis/bfile.hpp"

#include "cli/invocation.hpp"
#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit::cli {
namespace {

constexpr u64 kUsualMostTerms = 100'000;
constexpr u64 kUsualMostDigits = 1000;

struct Arguments {
  Value name, terms, upto, list;
  CommonArguments common;
};

ExitCode list(const Arguments& arguments) {
  const CommonArguments& common = arguments.common;
  if (arguments.name || arguments.terms || arguments.upto || common.format || common.backend ||
      common.threads || common.verify || common.devices || common.shard ||
      common.checkpoint_every) {
    throw Refusal("--list computes nothing", "give it alone");
  }
  Invocation invocation(common, "");
  for (const Sequence& sequence : catalogue()) {
    invocation.output().write(fmt::format("{}  {}\n", sequence.name, sequence.description));
  }
  invocation.output().finish();
  return kDone;
}

ExitCode run(const Arguments& arguments) {
  if (arguments.list) return list(arguments);
  if (!arguments.name) throw Refusal("name a sequence; nimbit bfile --list shows them");
  const Sequence& sequence = find_sequence(*arguments.name);
  if (arguments.terms.has_value() == arguments.upto.has_value()) {
    throw Refusal("give either --terms N or --upto M");
  }
  const Extent extent =
      arguments.terms
          ? Extent{Extent::Kind::kTerms, parse_number(*arguments.terms, "--terms", {1, kLargestM})}
          : Extent{Extent::Kind::kUpTo, parse_number(*arguments.upto, "--upto", {1, kMaxU64})};
  if (const auto format = arguments.common.chosen_format(); format && format != Format::kBfile) {
    throw Refusal(
        fmt::format("bfile writes b-files, not {}; sweep has other formats", name_of(*format)));
  }
  const Part part = arguments.common.part();
  const bool lists = std::holds_alternative<FullOrbits>(sequence.source);
  LongJob job{fmt::format("bfile {} --{} {}", sequence.name, arguments.terms ? "terms" : "upto",
                          extent.limit)};
  job.recipe.kind = lists ? Recipe::Kind::kList : Recipe::Kind::kBfile;
  job.resumable = is_resumable(sequence);
  Invocation invocation(arguments.common, unit_of(sequence), job);
  if (arguments.common.checkpoint_every && !job.resumable)
    warn(fmt::format("{} is computed in one piece, and keeps no checkpoint", sequence.name));
  if (part.count > 1 && !has_parts(sequence))
    warn(fmt::format("{} is computed in one piece, all by the first shard", sequence.name));
  const BfileResult result =
      write_bfile(sequence, extent, {.run = invocation.options(), .journal = invocation.journal()},
                  invocation.output(), part);
  if (result.terms > kUsualMostTerms && part.count == 1) {
    invocation.note(fmt::format("note: this b-file has {} terms; the OEIS usually takes up to {}",
                                result.terms, kUsualMostTerms));
  } else if (result.longest_term > kUsualMostDigits) {
    invocation.note(fmt::format("note: a term has {} digits; the OEIS usually takes up to about {}",
                                result.longest_term, kUsualMostDigits));
  }
  return invocation.finish(result.report);
}

}  // namespace

Command bfile_command() {
  const auto arguments = std::make_shared<Arguments>();
  return {
      "bfile",
      "Write an OEIS sequence as a b-file",
      arguments->common.after(
          {{"ANUMBER", "", "The sequence, such as A137605", &arguments->name},
           {"--terms", "N", "Write the first N terms", &arguments->terms},
           {"--upto", "M", "For a sequence that lists numbers: all up to M", &arguments->upto},
           {"--list", "", "List the sequences that nimbit can write", &arguments->list},
           arguments->common.checkpoint_argument(),
           arguments->common.shard_argument()},
          "bfile"),
      {"bfile A137605 --terms 10000 -o b137605.txt", "bfile A001122 --upto 1e6", "bfile --list"},
      [arguments] { return run(*arguments); }};
}

}  // namespace nimbit::cli
