#include "tests/support/program.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <cstdlib>

namespace nimbit::test {

Exit Shell::run(const std::string& command) const {
  const ScratchFolder streams;
  const std::string programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  write_file(streams.path("script"), "PATH='" + programs + "':$PATH\ncd '" + path() +
                                         "'\nset -o pipefail\n" + command + "\n");
  const std::string line = "bash '" + streams.path("script") + "' </dev/null >'" +
                           streams.path("out") + "' 2>'" + streams.path("err") + "'";
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read_file(streams.path("out")), read_file(streams.path("err"))};
}

std::string Shell::out(const std::string& command) const {
  const Exit outcome = run(command);
  EXPECT_EQ(outcome.code, 0) << command << "\n" << outcome.err;
  return outcome.out;
}

void Shell::expect_failure(const std::string& command, int code, const std::string& reason) const {
  SCOPED_TRACE(command);
  const Exit outcome = run(command);
  EXPECT_EQ(outcome.code, code);
  EXPECT_EQ(outcome.out, "");
  EXPECT_THAT(outcome.err, testing::HasSubstr(reason));
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
}

void Shell::expect_verdict(const std::string& command, int code, const std::string& text) const {
  const Exit outcome = run(command);
  EXPECT_EQ(outcome.code, code) << command << '\n' << outcome.err;
  EXPECT_THAT(outcome.out, testing::HasSubstr(text)) << command;
}

std::string Shell::warned(const std::string& command, const std::string& reason) const {
  const Exit outcome = run(command + " --quiet");
  EXPECT_EQ(outcome.code, 0) << command << '\n' << outcome.err;
  EXPECT_THAT(outcome.err,
              testing::AllOf(testing::HasSubstr("warning: "), testing::HasSubstr(reason)))
      << command;
  return outcome.out;
}

std::string until(const std::string& command, const std::string& file) {
  return "set -m; " + command + " & until test -e " + file +
         "; do kill -0 $! || exit 9; sleep 0.005; done; ";
}

std::string oeis_folder() {
  const char* folder = std::getenv("NIMBIT_OEIS_DIR");
  return folder != nullptr && std::filesystem::is_directory(folder) ? folder : "";
}

}  // namespace nimbit::test
