// An output file. Its data gathers in FILE.nimbit-partial, which one run at a time
// can lock, and FILE.nimbit-checkpoint says how much of that is good and how to go on.
#pragma once

#include <atomic>
#include <optional>

#include "host/base/stopwatch.hpp"
#include "host/io/checksum.hpp"
#include "host/io/output.hpp"
#include "host/store/checkpoint.hpp"

namespace nimbit {

// An earlier run has done all of the job, and the file is whole.
class AlreadyDone : public std::exception {};

class ResumableFile final : public Output, public Journal {
 public:
  struct Request {
    std::string path;
    bool may_replace;
    std::string job;  // all that decides the data; empty if the job keeps no checkpoint
    double interval;  // seconds
    Verify verify;
    Warn warn;
    std::string label{};  // what the file begins with
  };

  // Throws AlreadyDone, or a Refusal if the file, another job or another run is in the way. What
  // another job has left stays until this one first writes, so that a refusal changes nothing.
  explicit ResumableFile(Request request);

  // An unfinished file is kept only if a checkpoint speaks of it.
  ~ResumableFile() override;

  // Null if the job keeps no checkpoint, as it cannot where the file system has no locks.
  [[nodiscard]] Journal* journal() { return locked_ && !request_.job.empty() ? this : nullptr; }

  [[nodiscard]] bool resumed() const { return resumed_bytes_.has_value(); }

  // The weakest that this run or an earlier one had.
  [[nodiscard]] Verify verify() const { return request_.verify; }

  // Of all the data so far.
  [[nodiscard]] std::string checksum();

  // The first bytes of the data, and a way to replace them with as many others.
  [[nodiscard]] std::string read_start(u64 count) const { return file_.read(0, count); }
  void replace_start(std::string_view bytes);

  // These three are for any thread. The last is for a process that is about to end without
  // unwinding: it removes the data, unless a checkpoint speaks of it.
  [[nodiscard]] bool has_checkpoint() const { return has_checkpoint_; }
  [[nodiscard]] double unsaved_seconds() const { return clock_.seconds() - last_save_; }
  void abandon() const noexcept;

  void require_space(double bytes) const override;
  void write(std::string_view data) override;
  void finish() override;
  void reread(const std::function<void(std::string_view line)>& take) const override;

 private:
  void lock();
  void take_up();
  [[nodiscard]] std::optional<Checkpoint> read_checkpoint() const;
  bool holds_data_of(const File& file, const Checkpoint& checkpoint);
  void begin();
  void write_checkpoint(const std::map<std::string, Archive>& state, bool finished);
  void give_name();

  [[nodiscard]] bool interval_has_passed() const override;
  void store(const std::map<std::string, Archive>& state) override;

  Request request_;
  std::string target_;
  std::string partial_;
  std::string checkpoint_;
  File file_;
  Checksum checksum_;
  u64 bytes_ = 0;
  std::optional<u64> resumed_bytes_;
  bool locked_ = true;
  bool begun_ = false;  // the partial file is this job's
  std::atomic<bool> keep_partial_ = true;
  std::atomic<bool> has_checkpoint_ = false;
  Stopwatch clock_;
  std::atomic<double> last_save_ = 0;
};

// Whether some job has left a checkpoint for this output file.
bool has_checkpoint_beside(const std::string& path);

}  // namespace nimbit
