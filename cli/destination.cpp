#include "cli/destination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/check/check.hpp"

namespace nimbit::cli {
namespace {

std::string path_of(const CommonArguments& arguments) {
  constexpr std::string_view kMark = "{shard}";
  if (arguments.force && !arguments.output)
    throw Refusal("--force replaces the file of -o", "give one");
  if (arguments.output == "") throw Refusal("-o has an empty name", "give a file");
  std::string path = arguments.output == "-" ? "" : arguments.output.value_or("");
  for (std::size_t at = 0; arguments.shard && (at = path.find(kMark)) != std::string::npos;) {
    path.replace(at, kMark.size(), std::to_string(arguments.part().index));
  }
  return path;
}

// Other programs go by a file's extension.
void warn_if_extension_misleads(const CommonArguments& arguments, const std::string& path) {
  const std::string extension = lower_case(std::filesystem::path(path).extension().string());
  const std::optional<Format> implied = arguments.implied_format();
  if (std::ranges::count(split(".gz .bz2 .xz .zst .zip .npz .xls .xlsx", " "), extension) > 0 ||
      (implied && implied != arguments.chosen_format())) {
    warn(fmt::format("{} will not be a {} file, whatever its name says", in_quotes(path),
                     extension));
  }
}

}  // namespace

Destination::Destination(const CommonArguments& arguments, const RunOptions& options,
                         const std::optional<LongJob>& job)
    : path_(path_of(arguments)), is_shard_(arguments.shard.has_value()) {
  ResumableFile::Request request{
      .path = path_,
      .may_replace = arguments.force.has_value(),
      .job = "",
      .interval = parse_seconds(arguments.checkpoint_every.value_or("60"), "--checkpoint-every"),
      .verify = options.verify,
      .warn = warn};
  const std::optional<Format> format = arguments.chosen_format();
  holds_text_ = format != Format::kNpy && format != Format::kPng && format != Format::kJson;
  if (!names_a_file(path_)) {
    if (is_shard_ || arguments.checkpoint_every) {
      throw Refusal(fmt::format("{} needs a file, in a folder that exists",
                                is_shard_ ? "--shard" : "--checkpoint-every"),
                    "give one with -o");
    }
    stream_.emplace(path_);
    return;
  }
  ShardLabel label{"", arguments.part(), {}, options.verify};
  if (job) {
    label.job = job->description;
    label.recipe = job->recipe;
    if (job->recipe.format != Format::kRows)
      label.job += fmt::format(" --format {}", name_of(job->recipe.format));
    if (job->resumable) request.job = label.job;
  }
  if (is_shard_) {
    request.label = label.bytes();
    if (!request.job.empty())
      request.job += fmt::format(" --shard {}/{}", label.part.index, label.part.count);
  }
  try {
    file_.emplace(request);
  } catch (const Refusal&) {
    if (is_shard_ && !request.may_replace && is_finished_shard(path_, label, warn))
      throw AlreadyDone();
    throw;
  }
  if (!is_shard_) warn_if_extension_misleads(arguments, path_);
}

Output& Destination::output() {
  if (file_) return file_->get();
  return stream_.value();
}

void Destination::before_terminal_write(std::function<void()> action) {
  if (stream_) stream_->before_terminal_write(std::move(action));
}

void Destination::finish() {
  if (file_ && is_shard_) end_shard(file_->get());
  output().finish();
  if (file_ && !is_shard_ && holds_text_) warn_if_misnamed(path_, warn);
}

}  // namespace nimbit::cli
