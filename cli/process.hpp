// What belongs to the whole process: its standard streams, its signals, and its ways to end at
// once.
#pragma once

#include "host/include/nimbit/destination.hpp"

namespace nimbit::cli {

// Has to be called before any file is opened, and before any thread starts.
void set_up_process();

// A line on standard error.
void say(const std::string& line);

// Where the job is, as in Progress. The message after a signal repeats it.
void remember_place(const std::string& place);

// Ends the process without waiting for its threads. An output file is removed unless it is whole or
// has a checkpoint.
[[noreturn]] void exit_at_once(int code);

// For a job that a signal has made save its state.
[[noreturn]] void exit_after_saving();

// While it exists, a signal saves or removes the file of this destination.
class SignalWatch {
 public:
  explicit SignalWatch(Destination& destination);
  SignalWatch(const SignalWatch&) = delete;
  SignalWatch& operator=(const SignalWatch&) = delete;
  ~SignalWatch();

 private:
  Destination* before_;
};

}  // namespace nimbit::cli
