// What belongs to the whole process: its standard streams, its signals, and its ways to end at
// once.
#pragma once

#include <memory>
#include <string>

#include "host/store/resumable_file.hpp"

namespace nimbit::cli {

// Has to be called before any file is opened, and before any thread starts.
void set_up_process();

// A line on standard error.
void say(const std::string& line);

// Ends the process without waiting for its threads. An output file is removed unless it is whole or
// has a checkpoint.
[[noreturn]] void exit_at_once(int code);

// For a job that a signal has made save its state.
[[noreturn]] void exit_after_saving();

// The output file that a signal has to save or remove. There is at most one.
class WatchedFile {
 public:
  explicit WatchedFile(ResumableFile::Request request);
  WatchedFile(const WatchedFile&) = delete;
  WatchedFile& operator=(const WatchedFile&) = delete;
  ~WatchedFile();

  [[nodiscard]] ResumableFile& get() const { return *file_; }

 private:
  std::unique_ptr<ResumableFile> file_;
};

}  // namespace nimbit::cli
