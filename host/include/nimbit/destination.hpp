// Where a result is written: a file, a stream, or a function of the caller's.
//
// A file gets its name only when it is whole. A long job keeps a checkpoint beside it, and the same
// job resumes from there. A shard is a file with one part of a job, for merge() to join.
//
//   nimbit::Destination file({.output = "b137605.txt"});
//   nimbit::write(nimbit::Bfile{.sequence = "A137605", .terms = 10000}, file);
#pragma once

#include <memory>

#include "settings.hpp"

namespace nimbit {

class NIMBIT_API Destination {
 public:
  struct Options {
    Option output{};            // a path; without one, or for "-", standard output
    bool force = false;         // an existing file may be replaced
    Option format{};            // "csv", say; else the path's extension or the job decides
    Option checkpoint_every{};  // seconds; unless given, 60, or more for a huge state
    Option shard{};             // "I/N" or "slurm/N"; I replaces {shard} in the path

    // Takes the bytes in order, instead of standard output. If it throws, the write has failed.
    std::function<void(std::string_view bytes)> take{};

    // Called before bytes go to a terminal, where they would tear a progress bar.
    std::function<void()> before_terminal_write{};

    // The formats pdf and svg are figures, with axes, a title and a colour bar. Either of these
    // makes a png one too.
    bool axes = false;
    bool log = false;  // the vertical axis of a plot is logarithmic

    bool header = false;  // a b-file begins with comments that say how it was made

    // The job is checked, and timed for about two seconds. Nothing is written, and the report has
    // an estimate.
    bool dry_run = false;

    // The texts of a figure, in the place of nimbit's own. An empty one is left out. Each makes a
    // png a figure too.
    Option title{};
    Option xlabel{};
    Option ylabel{};

    [[nodiscard]] bool asks_for_figure() const { return axes || log || title || xlabel || ylabel; }
  };

  explicit Destination(Options options);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  // Each write() of the other headers opens and finishes its destination. A result that the caller
  // prints takes these steps. The first refuses any format but text and JSON, and names `what`. The
  // second comes before the work, so that a file in the way is refused at once.
  [[nodiscard]] bool wants_json(std::string_view what) const;
  void open(const Settings& settings = {});
  void write(std::string_view text);
  void finish();

  // Writes what a to_json() returned, as a line. On standard output, which nobody keeps, the object
  // gains the key `run`, with the figures of the report.
  void write_json(std::string_view object, const Report& report);

  // The rest is for any thread of a process that has to end soon, and cannot wait for the job.
  struct Stopping {
    enum class Stage : std::uint8_t { kNoFile, kKeepsNoCheckpoint, kComputing, kSaving, kSaved };

    Stage stage = Stage::kNoFile;
    bool has_checkpoint = false;
    double unsaved_seconds = 0;
  };

  // Asks the job to save its state and to throw Stopped. With `save_now`, this thread saves the
  // state itself if it can, and gives up the piece of work that is under way.
  Stopping stop(bool save_now);

  // Removes an unfinished file, unless a checkpoint speaks of it.
  void abandon() noexcept;

  // The library's own side of this class.
  class Channel;
  [[nodiscard]] Channel& channel() const { return *channel_; }

 private:
  std::unique_ptr<Channel> channel_;
};

// Joins every shard of a job, given in any order, into what one run would have written.
NIMBIT_API Report merge(const std::vector<std::string>& shards, Destination& destination,
                        const Settings& settings = {});

}  // namespace nimbit
