// The output file of a long job. Its data gathers in FILE.nimbit-partial, which one run at a time
// can lock, and FILE.nimbit-checkpoint says how much of that is good and how to go on.
#pragma once

#include <atomic>
#include <optional>

#include "host/io/checksum.hpp"
#include "host/io/output.hpp"
#include "host/run/stopwatch.hpp"
#include "host/store/checkpoint.hpp"

namespace nimbit {

// An earlier run has done all of the job, and the file is whole.
class AlreadyDone : public std::exception {};

class ResumableFile final : public Output, public Journal {
 public:
  struct Request {
    std::string path;
    bool may_replace;
    std::string job;  // all that decides the data
    double interval;  // seconds
    Verify verify;
    std::function<void(const std::string&)> warn;
  };

  // Throws AlreadyDone, or a Refusal if the file, another job or another run is in the way.
  explicit ResumableFile(Request request);

  // An unfinished file is kept only if a checkpoint speaks of it.
  ~ResumableFile() override;

  // Null where the file system has no locks.
  [[nodiscard]] Journal* journal() { return locked_ ? this : nullptr; }

  [[nodiscard]] bool resumed() const { return resumed_bytes_.has_value(); }
  [[nodiscard]] std::string checksum() const { return checksum_.text(); }

  void require_space(double bytes) const override;
  void write(std::string_view data) override;
  void finish() override;
  void reread(const std::function<void(std::string_view line)>& take) const override;

 private:
  void lock();
  void take_up();
  [[nodiscard]] std::optional<Checkpoint> read_checkpoint() const;
  bool holds_data_of(const File& file, const Checkpoint& checkpoint);
  void write_checkpoint(State state, bool finished);
  void give_name();
  void drop_partial() noexcept;

  [[nodiscard]] bool interval_has_passed() const override;
  void store(State state) override;

  Request request_;
  std::string target_;
  std::string partial_;
  std::string checkpoint_;
  File file_;
  Checksum checksum_;
  u64 bytes_ = 0;
  std::optional<u64> resumed_bytes_;
  bool locked_ = true;
  bool keep_partial_ = true;
  bool has_checkpoint_ = false;
  Stopwatch clock_;
  std::atomic<double> next_save_;
};

}  // namespace nimbit
