// nimbit bfile, which can also list the sequences.
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"

namespace nimbit::cli {

ExitCode run(const options::BfileArguments& given) {
  const Bfile& job = given.job;
  if (!given.list && job.sequence.empty())
    throw Refusal("name a sequence; nimbit bfile --list shows them");
  if (!given.list) return write_job(job, given);
  if (!job.sequence.empty() || job.terms || job.upto || job.header || given.to.format ||
      given.backend || given.threads || given.verify || given.devices || given.to.shard ||
      given.to.checkpoint_every || given.to.dry_run) {
    throw Refusal("--list computes nothing", "give it alone");
  }
  Invocation invocation(given);
  Destination& destination = invocation.destination();
  destination.open(invocation.settings());
  for (const CatalogueEntry& entry : list_sequences())
    destination.write(entry.a_number + "  " + entry.description + "  offset " +
                      std::to_string(entry.offset) + "  " + entry.command + '\n');
  destination.finish();
  return kDone;
}

}  // namespace nimbit::cli
