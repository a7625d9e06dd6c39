// Where data goes: standard output, a file that appears under its name only when it is whole, or a
// function.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "host/io/file.hpp"

namespace nimbit {

class Output {
 public:
  Output() = default;
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  virtual ~Output() = default;

  // A Refusal if the disk lacks room for a whole result of this many bytes.
  virtual void require_space(double /*bytes*/) const {}

  // Both throw MachineFailure.
  virtual void write(std::string_view data) = 0;
  virtual void finish() {}
};

class Consumer final : public Output {
 public:
  explicit Consumer(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

  void write(std::string_view data) override { take_(data); }

 private:
  std::function<void(std::string_view)> take_;
};

class FileOutput final : public Output {
 public:
  // An empty path is standard output. A Refusal if the file exists and may not be replaced, or
  // cannot be made. A device or a pipe is written to directly.
  FileOutput(const std::string& path, bool may_replace);

  // Removes what an unfinished file holds.
  ~FileOutput() override;

  // Has `action` called before each write, if the data goes to a terminal.
  void before_terminal_write(std::function<void()> action);

  void require_space(double bytes) const override { file_.require_space(bytes); }
  void write(std::string_view data) override;
  void finish() override;

 private:
  File file_;
  std::string target_;
  std::string partial_;  // empty when writing directly
  std::function<void()> before_write_;
  bool may_replace_;
};

// Whether writing to the path makes a file, as it does not for a device or a pipe.
bool names_a_file(const std::string& path);

// Names the file that discard_unfinished() removes, or with null, none. The text has to last.
void mark_unfinished(const char* path) noexcept;

// For signal handlers.
void discard_unfinished() noexcept;

}  // namespace nimbit
