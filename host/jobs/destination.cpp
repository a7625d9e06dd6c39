#include <fmt/format.h>

#include <filesystem>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/figure/canvas.hpp"
#include "host/include/nimbit/machine.hpp"
#include "host/jobs/channel.hpp"
#include "host/store/header.hpp"

namespace nimbit {
namespace {

std::string path_of(const Destination::Options& options, Part part) {
  std::string path = options.output.value_or("-");
  if (options.force && !options.output)
    throw Refusal("`force` replaces the file of `output`", "give one");
  if (path.empty()) throw Refusal("`output` has an empty name", "give a file");
  if (options.output && options.take) throw Refusal("there is both a path and a function to take");
  if (options.shard) path = replace_all(path, "{shard}", std::to_string(part.index));
  return path == "-" ? "" : path;
}

std::string extension_of(const std::string& path) {
  return lower_case(std::filesystem::path(path).extension().string());
}

// The first comments of the header; empty if there is to be no header.
std::string title_of_header(const Recipe& recipe, Format format, bool is_asked_for) {
  if (!is_asked_for || !recipe.comment.empty()) return recipe.comment;
  if (format == Format::kBfile) return std::string(kPlainTitle);
  throw Refusal(fmt::format("`header` is for a b-file, and this job writes {}", name_of(format)),
                "add `format` bfile or `offset` K, or leave it out");
}

}  // namespace

Destination::Channel::Channel(Options given)
    : options(std::move(given)),
      part(options.shard ? parse_part(*options.shard, std::getenv("SLURM_ARRAY_TASK_ID")) : Part{}),
      path(path_of(options, part)) {}

std::optional<Format> Destination::Channel::implied_format() const {
  const std::string extension = extension_of(path);
  if (is_among(extension, ".eps .ps .jpg .jpeg .gif .tif .tiff .bmp .webp")) {
    throw Refusal(fmt::format("nimbit writes no {} files", extension),
                  "name the file .png, .pdf or .svg");
  }
  for (const Format implied :
       {Format::kCsv, Format::kNpy, Format::kPng, Format::kJson, Format::kPdf, Format::kSvg}) {
    if (extension == fmt::format(".{}", name_of(implied))) return implied;
  }
  return std::nullopt;
}

std::optional<Format> Destination::Channel::format() const {
  const std::optional<Format> implied = implied_format();
  if (!options.format) return implied;
  return static_cast<Format>(parse_choice(*options.format, "`format`", kFormatNames));
}

std::optional<figure::Style> Destination::Channel::figure(std::string title) const {
  const Format chosen = format().value_or(Format::kRows);
  if (!is_picture(chosen) || (chosen == Format::kPng && !options.asks_for_figure()))
    return std::nullopt;
  if (options.shard)
    throw Refusal("a figure's scale depends on all of the job", "leave out `shard`");
  constexpr std::size_t kLongestLabel = 200;
  if (std::max(options.xlabel.value_or("").size(), options.ylabel.value_or("").size()) >
      kLongestLabel)
    throw Refusal(fmt::format("`xlabel` and `ylabel` have at most {} bytes", kLongestLabel));
  figure::require_cairo();
  return figure::Style{.format = chosen,
                       .log = options.log,
                       .title = std::move(title),
                       .own_title = options.title,
                       .x_label = options.xlabel,
                       .y_label = options.ylabel};
}

JobText Destination::Channel::text_of(const LongJob& job, bool with_shard) const {
  constexpr std::size_t kLongestShownValue = 4000;
  JobWords shown = job.words;
  shown.options.merge(options::words_of(options).options);
  if (job.recipe.rows.format != Format::kRows)
    shown.options["format"] = name_of(job.recipe.rows.format);
  if (options.header) shown.options["header"].reset();
  if (with_shard) shown.options["shard"] = fmt::format("{}/{}", part.index, part.count);
  JobWords identity = shown;
  for (const auto& [name, reading] : job.readings) {
    identity.options[name] = reading;
    if (!reading) identity.options.erase(name);
  }
  for (auto& [name, value] : shown.options) {
    if (value && value->size() > kLongestShownValue) value = "...";
  }
  return {.identity = identity.text(), .command = shown.text()};
}

void Destination::Channel::open(Verify verify, Warn warn, const std::optional<LongJob>& job) {
  if (loan && loan->output == nullptr) throw AlreadyDone();
  if (loan) return;
  // The reader of a pipe would take a closing for the end, so a stream that is open stays so.
  auto stream = std::move(stream_);
  close();
  warn_ = std::move(warn);
  ResumableFile::Request request{.path = path,
                                 .may_replace = options.force,
                                 .job = {},
                                 .interval = {},
                                 .verify = verify,
                                 .warn = warn_};
  if (options.checkpoint_every)
    request.interval = parse_seconds(*options.checkpoint_every, "`checkpoint-every`");
  const std::optional<Format> chosen = format();
  if (options.asks_for_figure() && !is_picture(chosen.value_or(Format::kRows)))
    throw Refusal("`axes`, `log`, `title` and the labels are for a figure",
                  "name a file .pdf, .svg or .png with `output`");
  if (options.dry_run && !job) throw Refusal("this job cannot be timed", "drop `dry-run`");
  if (options.shard && !(job && job->has_shards))
    throw Refusal("this job is not cut into parts", "drop `shard`");
  const std::string title =
      job ? title_of_header(job->recipe, job->recipe.rows.format, options.header) : "";
  if (!title.empty())
    request.label =
        header_of(title, text_of(*job, false).command, version(), verify, names_a_file(path));
  has_header_ = !title.empty() && !options.shard;
  if (!names_a_file(path)) {
    if (options.shard || options.checkpoint_every) {
      throw Refusal(fmt::format("`{}` needs a file, in a folder that exists",
                                options.shard ? "shard" : "checkpoint-every"),
                    "give one with `output`");
    }
    if (options.dry_run && (path.empty() || std::filesystem::exists(path))) return;
    stream_ = std::move(stream);
    if (options.take) stream_ = std::make_unique<Consumer>(options.take);
    if (!stream_) stream_ = std::make_unique<StreamOutput>(path, options.before_terminal_write);
    if (has_header_) stream_->write(request.label);
    return;
  }
  ShardLabel label{.job = {}, .part = part, .recipe = {}, .verify = verify};
  if (job && job->resumable) request.job = text_of(*job, options.shard.has_value());
  if (job && options.shard) {
    label.job = text_of(*job, false);
    label.recipe = job->recipe;
    label.recipe.comment = title;
    request.label = label.bytes();
  }
  try {
    const std::lock_guard lock(mutex_);
    if (options.dry_run) done_ = share_done(request);
    if (!options.dry_run) file_ = std::make_unique<ResumableFile>(request);
  } catch (const Refusal&) {
    if (!options.shard || options.force || !is_finished_shard(path, label, warn_)) throw;
    if (!options.dry_run) throw AlreadyDone();
    done_ = 1;
  }
  // Other programs go by a file's extension.
  if (!options.shard && (is_among(extension_of(path), ".gz .bz2 .xz .zst .zip .npz .xls .xlsx") ||
                         (implied_format() && implied_format() != chosen))) {
    warn_(fmt::format("{} will not be a {} file, whatever its name says", in_quotes(path),
                      extension_of(path)));
  }
}

double Destination::Channel::share_done(const ResumableFile::Request& request) const {
  const std::optional<Checkpoint> checkpoint = ResumableFile::look_ahead(request);
  if (!checkpoint || checkpoint->finished) return checkpoint ? 1 : 0;
  const auto saved = checkpoint->state.find(WorkCounter::kState);
  if (saved == checkpoint->state.end()) {
    warn_("the checkpoint is that of an earlier release, and does not say how much is done");
    return 0;
  }
  WorkCounter work;
  Archive archive(saved->second);
  work.list(archive);
  return work.resumed_share();
}

void Destination::Channel::complete(Estimate& estimate) const {
  estimate.done = done_;
  if (!names_a_file(path)) return;
  const auto room = static_cast<double>(
      std::filesystem::space(std::filesystem::absolute(path).parent_path()).available);
  if (estimate.output_bytes * (1 - done_) > room)
    warn_(fmt::format("the disk of {} has only {} free", in_quotes(path), describe_bytes(room)));
}

Output& Destination::Channel::output() const {
  if (loan) return *loan->output;
  if (file_) return *file_;
  if (!stream_) throw Refusal("the destination is not open");
  return *stream_;
}

Journal* Destination::Channel::journal() const {
  if (loan) return loan->journal;
  return file_ ? file_->journal() : nullptr;
}

Recipe Destination::Channel::shard_recipe() const {
  const std::string start = file_->read_start(ShardLabel::kLongest);
  std::string_view label = start;
  return ShardLabel::take(label, path).recipe;
}

void Destination::Channel::write_header(const Merge& shards, Format format) {
  const std::string title = title_of_header(shards.recipe(), format, options.header);
  has_header_ = !title.empty();
  merged_.emplace(shards.verify(), shards.effort());
  if (has_header_)
    output().write(header_of(title, shards.job(), version(), shards.verify(), file_ != nullptr));
}

void Destination::Channel::finish(const Report& report) {
  if (loan) return;
  if (file_ && options.shard) end_shard(*file_, file_->effort(report));
  if (file_ && has_header_) {
    const auto [verify, effort] =
        merged_.value_or(std::pair(file_->verify(), file_->effort(report)));
    complete_header(*file_, verify, effort);
  }
  output().finish();
  const auto chosen = format();
  const bool text = chosen != Format::kNpy && chosen != Format::kJson &&
                    !is_picture(chosen.value_or(Format::kRows));
  if (file_ && !options.shard && text) warn_if_misnamed(path, warn_);
}

void Destination::Channel::close() {
  const std::lock_guard lock(mutex_);
  file_.reset();
  stream_.reset();
  if (options.dry_run) loan.reset();
}

Destination::Destination(Options options)
    : channel_(std::make_unique<Channel>(std::move(options))) {}

Destination::~Destination() = default;

bool Destination::wants_json(std::string_view what) const {
  const auto chosen = channel_->format();
  if (chosen && chosen != Format::kJson) {
    throw Refusal(fmt::format("{} is text or JSON, and cannot be {}", what, name_of(*chosen)),
                  "choose another format or name");
  }
  return chosen.has_value();
}

void Destination::open(const Settings& settings) {
  if (channel_->options.header) throw Refusal("`header` is for a b-file", "leave it out");
  channel_->open(settings.verify, settings.on_warning ? settings.on_warning : ignore_warning, {});
}

void Destination::write(std::string_view text) { channel_->output().write(text); }

void Destination::finish() {
  channel_->finish();
  channel_->close();
}

Destination::Stopping Destination::stop(bool save_now) {
  using enum Stopping::Stage;
  // A file that takes longer than this to open is waiting for a lock, or is being read again.
  const std::unique_lock lock(channel_->mutex_, std::chrono::seconds(1));
  if (!lock || !channel_->file_) return {};
  ResumableFile& file = *channel_->file_;
  if (file.journal() == nullptr) return {kKeepsNoCheckpoint};
  file.ask_to_stop();
  const auto saving = save_now ? file.save_for_stop() : Journal::Saving::kNotPossibleYet;
  return {std::array{kSaved, kSaving, kComputing}.at(static_cast<std::size_t>(saving)),
          file.has_checkpoint(), file.unsaved_seconds()};
}

void Destination::abandon() noexcept {
  const std::unique_lock lock(channel_->mutex_, std::chrono::milliseconds(100));
  if (lock && channel_->file_) channel_->file_->abandon();
}

}  // namespace nimbit
