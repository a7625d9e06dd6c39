// The library's side of a Destination. It opens what that names: a stream, a file that a checkpoint
// may let a later run finish, or a shard.
#pragma once

#include <mutex>

#include "host/figure/figure.hpp"
#include "host/include/nimbit/destination.hpp"
#include "host/jobs/options/words.hpp"
#include "host/store/merge.hpp"

namespace nimbit {

// A job that has a command in normal form. It may keep checkpoints and be cut into shards.
struct LongJob {
  JobWords words;

  // What the job has made of some options, by their names. In the job's identity these replace the
  // words, so that two spellings of a job agree, and so that a file counts by its contents. An
  // empty reading leaves out an option that decides no data. Stored files hold them, so none may
  // change.
  std::map<std::string, Option> readings{};

  Recipe recipe{};
  bool resumable = true;
  bool has_shards = true;
};

// What a job lends to another that runs inside it.
struct Loan {
  // If it is null, the inner job only refuses what it would refuse, and computes nothing.
  Output* output = nullptr;

  Journal* journal = nullptr;
  double whole_check_seconds = 0;  // as in RunOptions
  bool skips_samples = false;
  Part part{};            // of the inner job, which writes it as the rows of a shard
  bool is_piece = false;  // as in RunOptions

  // Whether the inner job counts its work as that of the outer one. Call::run_inside() then sets
  // `progress`.
  bool shows_progress = true;
  WorkCounter* progress = nullptr;

  u64* keys = nullptr;  // if it is given, a job of rows puts the number of its keys there
};

// Warns if the file's name says that it is a sequence of the catalogue, as b137605.txt does, and
// its first terms are not those of that sequence. It runs jobs, and so host/check defines it.
void warn_if_misnamed(const std::string& path, const Warn& warn);

class Destination::Channel {
 public:
  explicit Channel(Options given);

  const Options options;
  const Part part;         // without `shard`, the one part of one
  const std::string path;  // empty for standard output

  std::optional<Loan> loan;  // takes the place of a file or a stream

  // The format that was named, else the one that the path's extension stands for, if any.
  [[nodiscard]] std::optional<Format> format() const;

  // None unless a figure is asked for. It is a Refusal if the options do not suit one.
  [[nodiscard]] std::optional<figure::Style> figure(std::string title) const;

  // A shard holds plain rows, and merge gives them their format.
  [[nodiscard]] Format written_as(Format wanted) const {
    return options.shard ? Format::kRows : wanted;
  }

  // Throws AlreadyDone if an earlier run has left nothing to do.
  void open(Verify verify, Warn warn, const std::optional<LongJob>& job);

  // These are for the job's thread, while the channel is open.
  [[nodiscard]] Output& output() const;
  [[nodiscard]] Journal* journal() const;
  [[nodiscard]] bool resumed() const { return file_ && file_->resumed(); }
  void finish(const Report& report = {});

  // For a dry run: adds the share that is done, and warns if the disk lacks room.
  void complete(Estimate& estimate) const;

  // The recipe of the shard that is open. A resumed one keeps the recipe that it began with.
  [[nodiscard]] Recipe shard_recipe() const;

  // For a merge: begins the output with the header that the shards or the options ask for, if any.
  void write_header(const Merge& shards, Format format);

  // A job that runs inside this one must not take the lines of the file for its own rows.
  void hide_output() {
    if (file_) file_->hide_output();
  }

  // An unfinished file is kept only if a checkpoint speaks of it.
  void close();

 private:
  friend class Destination;

  [[nodiscard]] std::optional<Format> implied_format() const;
  [[nodiscard]] JobText text_of(const LongJob& job, bool with_shard) const;

  [[nodiscard]] double share_done(const ResumableFile::Request& request) const;

  // What a merge knows for its header, in the place of what the file knows.
  std::optional<std::pair<std::optional<Verify>, Effort>> merged_;

  double done_ = 0;  // the share that a dry run has found in a checkpoint
  bool has_header_ = false;
  Warn warn_;
  std::unique_ptr<Output> stream_;
  std::timed_mutex mutex_;  // guards the making and the end of the file
  std::unique_ptr<ResumableFile> file_;
};

// Writes a JSON object that begins with a list too long to keep in memory. Nothing is written
// before the first element, so a job that is refused prints nothing.
class JsonList final : public Output {
 public:
  JsonList(Destination& destination, std::string key)
      : destination_(destination), key_(std::move(key)) {}

  void require_space(double bytes) const override;
  void write(std::string_view elements) override;  // with their commas
  void add(const std::string& element) { write(begun_ ? ',' + element : element); }

  // The members of the object `rest` follow the list.
  void end(std::string_view rest, const Report& report);

 private:
  Destination& destination_;
  std::string key_;
  bool begun_ = false;
};

}  // namespace nimbit
