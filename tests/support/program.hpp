// Runs the built program as a user would.
#pragma once

#include <string>

#include "tests/support/files.hpp"

namespace nimbit::test {

struct Exit {
  int code;
  std::string out;
  std::string err;
};

// A folder to run commands in. In a command, `nimbit` is the program, and `nimbit_emulated` is the
// program on the emulated device.
class Shell : public ScratchFolder {
 public:
  [[nodiscard]] Exit run(const std::string& command) const;

  // Standard output of a command that has to succeed.
  [[nodiscard]] std::string out(const std::string& command) const;

  // Expects the exit code, no data, and one line on standard error that holds `reason`.
  void expect_failure(const std::string& command, int code, const std::string& reason) const;

  // Expects the exit code, and `text` on standard output.
  void expect_verdict(const std::string& command, int code, const std::string& text) const;

  // Expects success, and a warning that holds `reason` in spite of --quiet. Returns standard
  // output.
  [[nodiscard]] std::string warned(const std::string& command, const std::string& reason) const;
};

// The start of a script: it runs the command in the background, and goes on once the file exists.
std::string until(const std::string& command, const std::string& file);

// Where the OEIS's files are, from NIMBIT_OEIS_DIR. Empty if they are not at hand.
std::string oeis_folder();

}  // namespace nimbit::test
