#include "cli/destination.hpp"

#include <fmt/format.h>

#include "host/io/numbers.hpp"
#include "host/run/errors.hpp"

namespace nimbit::cli {
namespace {

std::string path_of(const CommonArguments& arguments) {
  constexpr std::string_view kMark = "{shard}";
  if (arguments.force && !arguments.output)
    throw Refusal("--force replaces the file of -o; give one");
  if (arguments.output == "") throw Refusal("-o has an empty name; give a file");
  std::string path = arguments.output.value_or("");
  for (std::size_t at = 0; arguments.shard && (at = path.find(kMark)) != std::string::npos;) {
    path.replace(at, kMark.size(), std::to_string(arguments.part().index));
  }
  return path;
}

}  // namespace

Destination::Destination(const CommonArguments& arguments, const RunOptions& options,
                         const std::optional<LongJob>& job)
    : is_shard_(arguments.shard.has_value()) {
  const std::string path = path_of(arguments);
  const bool may_replace = arguments.force.has_value();
  const double interval =
      parse_seconds(arguments.checkpoint_every.value_or("60"), "--checkpoint-every");
  if ((is_shard_ || arguments.checkpoint_every) && !names_a_file(path)) {
    throw Refusal(fmt::format("{} needs a file, in a folder that exists; give one with -o",
                              is_shard_ ? "--shard" : "--checkpoint-every"));
  }
  if (!job || !names_a_file(path) || !(job->resumable || is_shard_)) {
    plain_.emplace(path, may_replace);
    return;
  }
  std::string description = job->description;
  if (job->recipe.format != Format::kRows)
    description += fmt::format(" --format {}", name_of(job->recipe.format));
  const ShardLabel label{description, arguments.part(), job->recipe};
  if (is_shard_) description += fmt::format(" --shard {}/{}", label.part.index, label.part.count);
  try {
    resumable_.emplace(ResumableFile::Request{path, may_replace, description, interval,
                                              options.verify, options.warn});
  } catch (const Refusal&) {
    if (is_shard_ && !may_replace && is_finished_shard(path, label)) throw AlreadyDone();
    throw;
  }
  if (job->resumable) journal_ = resumable_->journal();
  if (is_shard_ && !resumed()) resumable_->write(label.bytes());
}

void Destination::before_terminal_write(std::function<void()> action) {
  if (plain_) plain_->before_terminal_write(std::move(action));
}

void Destination::finish() {
  if (is_shard_) resumable_->write(shard_ending(resumable_->checksum()));
  output().finish();
}

}  // namespace nimbit::cli
