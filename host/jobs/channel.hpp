// The library's side of a Destination. It opens what that names: a stream, a file that a checkpoint
// may let a later run finish, or a shard.
#pragma once

#include <mutex>

#include "host/figure/figure.hpp"
#include "host/include/nimbit/destination.hpp"
#include "host/store/shard.hpp"

namespace nimbit {

struct LongJob {
  // All that decides the data, in the words of the command line. Checkpoints and shards store it
  // and are recognised by it, so the text of a job must never change.
  std::string description;
  Recipe recipe{};
  bool resumable = true;
  bool has_shards = true;
};

// The words of an option in that text, after a space. They are empty if it is not given.
std::string job_words(std::string_view name, const Option& value);
std::string job_flag(std::string_view name, bool given);

class Destination::Channel {
 public:
  explicit Channel(Options given);

  const Options options;
  const Part part;         // without `shard`, the one part of one
  const std::string path;  // empty for standard output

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
  [[nodiscard]] Journal* journal() const { return file_ ? file_->journal() : nullptr; }
  [[nodiscard]] bool resumed() const { return file_ && file_->resumed(); }
  void finish();

  // An unfinished file is kept only if a checkpoint speaks of it.
  void close();

 private:
  friend class Destination;

  [[nodiscard]] std::optional<Format> implied_format() const;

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
