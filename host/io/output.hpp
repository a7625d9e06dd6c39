// Where data goes: standard output, or a file that appears under its name only when it is whole.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "kernels/common/integers.hpp"

namespace nimbit {

class Output {
 public:
  // An empty path is standard output. A Refusal if the file exists and may not be replaced, or
  // cannot be made. A device or a pipe is written to directly.
  Output(const std::string& path, bool may_replace);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  // Removes what an unfinished file holds.
  ~Output();

  // A Refusal if the disk lacks room for this many bytes.
  void require_space(double bytes) const;

  // Has `action` called before each write, if the data goes to a terminal.
  void before_terminal_write(std::function<void()> action);

  // Both throw MachineFailure.
  void write(std::string_view data);
  void finish();

  // For signal handlers: removes the unfinished file, if there is one.
  static void discard_unfinished() noexcept;

 private:
  void open_partial(const std::string& path);
  void publish();
  [[noreturn]] void fail(std::string_view action) const;

  std::string name_;  // for messages
  std::string target_;
  std::string partial_;  // empty when writing directly
  std::function<void()> before_write_;
  bool may_replace_;
  int descriptor_ = -1;
  u64 written_ = 0;
  u64 flushed_ = 0;
};

}  // namespace nimbit
