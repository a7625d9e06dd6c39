// An output file that appears only when it is whole, and whose job survives being killed. The data
// goes to FILE.nimbit-partial, which one run at a time can lock, and which is renamed at the end.
// FILE.nimbit-checkpoint holds the job's state, with the length and checksum of the data so far. A
// later run of the same job checks that data, drops whatever follows it, and goes on from there.
#pragma once

#include <atomic>
#include <ctime>
#include <optional>

#include "host/base/stopwatch.hpp"
#include "host/io/checksum.hpp"
#include "host/io/output.hpp"
#include "host/store/checkpoint.hpp"

namespace nimbit {

// Thrown if an earlier run has finished the job, and the file is whole.
class AlreadyDone : public std::exception {};

class ResumableFile final : public Output, public Journal {
 public:
  struct Request {
    std::string path;
    bool may_replace;
    JobText job;                     // empty if the job keeps no checkpoint
    std::optional<double> interval;  // in seconds; if none, it suits the size of the state
    Verify verify;
    Warn warn;
    std::string label{};  // what the file begins with
  };

  // Throws AlreadyDone, or a Refusal if the file, another job or another run is in the way. Another
  // job's files stay until this one first writes, so that a refusal changes nothing.
  explicit ResumableFile(Request request);

  // Refuses what the constructor would, apart from a lock, and changes nothing. It returns the
  // job's checkpoint, if there is one.
  static std::optional<Checkpoint> look_ahead(const Request& request);

  ~ResumableFile() override;  // removes unfinished data that has no checkpoint

  // Null if the job keeps no checkpoint, which is always so on a file system without locks.
  [[nodiscard]] Journal* journal() {
    return locked_ && !request_.job.identity.empty() ? this : nullptr;
  }

  [[nodiscard]] bool resumed() const { return resumed_bytes_.has_value(); }

  // The weakest verification that this run or an earlier one had.
  [[nodiscard]] Verify verify() const { return request_.verify; }

  [[nodiscard]] std::string checksum();  // of all the data so far
  [[nodiscard]] u64 count_lines() const;

  // The work of this run, which has ended with the report, and of the runs before it.
  [[nodiscard]] Effort effort(const Report& report) const;
  void record_work(Backend backend, u64 verified) override;

  // The first bytes of the data, and a way to replace them with as many others.
  [[nodiscard]] std::string read_start(u64 count) {
    begin();
    return file_.read(0, count);
  }
  [[nodiscard]] bool can_replace_start() const override { return true; }
  void replace_start(std::string_view bytes) override;

  // Any thread may call these three. abandon() is for a process that is about to end without
  // unwinding: it removes unfinished data that has no checkpoint.
  [[nodiscard]] bool has_checkpoint() const { return has_checkpoint_; }
  [[nodiscard]] double unsaved_seconds() const { return clock_.seconds() - last_save_; }
  void abandon() const noexcept;

  void require_space(double bytes) const override;
  void write(std::string_view data) override;
  void finish() override;
  void reread(const std::function<void(std::string_view line)>& take) const override;
  void hide_output() { hidden_ = true; }  // reread() then has no lines

 private:
  void lock();
  void take_up();
  static std::optional<Checkpoint> read_checkpoint(const Request& request);
  bool holds_data_of(const File& file, const Checkpoint& checkpoint);
  void begin();
  void write_checkpoint(const State& state, bool finished);
  void give_name();
  [[nodiscard]] Effort with_time_and_earlier_runs(Effort own) const;

  [[nodiscard]] bool interval_has_passed() const override;
  void store(const State& state) override;

  Request request_;
  std::string target_;
  std::string partial_;
  std::string checkpoint_;
  File file_;
  Checksum checksum_;
  u64 bytes_ = 0;
  std::optional<u64> resumed_bytes_;
  bool hidden_ = false;
  bool locked_ = true;
  bool begun_ = false;  // the partial file is this job's
  std::atomic<bool> keep_partial_ = true;
  std::atomic<bool> has_checkpoint_ = false;
  Effort earlier_;
  Effort recorded_;  // by this run so far
  std::clock_t cpu_start_ = std::clock();
  Stopwatch clock_;
  std::atomic<double> last_save_ = 0;
  std::atomic<double> saving_seconds_ = 0;  // of the last save
};

}  // namespace nimbit
