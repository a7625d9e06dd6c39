// Where data goes: a function, or a stream such as standard output. For a regular file, which
// appears only when it is whole, see host/store/resumable_file.hpp.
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

  // A file can have its first bytes replaced with as many others. A stream cannot.
  [[nodiscard]] virtual bool can_replace_start() const { return false; }
  virtual void replace_start(std::string_view /*bytes*/) {}
};

class Consumer final : public Output {
 public:
  explicit Consumer(std::function<void(std::string_view)> take) : take_(std::move(take)) {}

  void write(std::string_view data) override { take_(data); }

 private:
  std::function<void(std::string_view)> take_;
};

class StreamOutput final : public Output {
 public:
  // Opens a device or a pipe, or standard output if the path is empty. A failure is a Refusal.
  // If the data goes to a terminal, `before_write` is called ahead of each write.
  explicit StreamOutput(const std::string& path = "", std::function<void()> before_write = {});

  void require_space(double bytes) const override { file_.require_space(bytes); }
  void write(std::string_view data) override;
  void finish() override { file_.close(); }

 private:
  File file_;
  std::function<void()> before_write_;
};

// Whether the path is a regular file or a new one, and so not a device or a pipe.
bool names_a_file(const std::string& path);

}  // namespace nimbit
