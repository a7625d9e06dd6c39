// nimbit bfile
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"

namespace nimbit::cli {
namespace {

struct BfileArguments : JobArguments<Bfile> {
  bool list = false;
};

ExitCode run_bfile(const BfileArguments& arguments) {
  const Bfile& job = arguments.job;
  const CommonArguments& common = arguments.common;
  if (!arguments.list && job.sequence.empty())
    throw Refusal("name a sequence; nimbit bfile --list shows them");
  if (!arguments.list) return write_job(job, common);
  if (!job.sequence.empty() || job.terms || job.upto || job.header || common.to.format ||
      common.backend || common.threads || common.verify || common.devices || common.to.shard ||
      common.to.checkpoint_every) {
    throw Refusal("--list computes nothing", "give it alone");
  }
  Invocation invocation(common);
  Destination& destination = invocation.destination();
  destination.open(invocation.settings());
  for (const CatalogueEntry& entry : list_sequences())
    destination.write(entry.a_number + "  " + entry.description + "  offset " +
                      std::to_string(entry.offset) + "  " + entry.command + '\n');
  destination.finish();
  return kDone;
}

}  // namespace

Command bfile_command() {
  const auto arguments = std::make_shared<BfileArguments>();
  return {
      "bfile",
      "Write an OEIS sequence as a b-file",
      arguments->common.after(
          {{"ANUMBER", "", "The sequence, such as A137605", &arguments->job.sequence},
           {"--terms", "N", "Write the first N terms", &arguments->job.terms},
           {"--upto", "M", "For a sequence that lists numbers: all up to M", &arguments->job.upto},
           {"--header", "", "Begin with a comment on the sequence, the range and the verification",
            &arguments->job.header},
           {"--list", "", "List the sequences that nimbit can write, each with a command",
            &arguments->list},
           arguments->common.checkpoint_argument(),
           arguments->common.shard_argument()},
          "bfile (default), data or gp"),
      {"bfile A137605 --terms 10000 -o b137605.txt", "bfile A001122 --upto 1e6", "bfile --list"},
      [arguments] { return run_bfile(*arguments); }};
}

}  // namespace nimbit::cli
