#include "host/io/output.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "host/base/numbers.hpp"

namespace nimbit {

bool names_a_file(const std::string& path) {
  struct stat status {};
  return !path.empty() &&
         (stat(path.c_str(), &status) == 0 ? S_ISREG(status.st_mode) : errno == ENOENT);
}

StreamOutput::StreamOutput(const std::string& path, std::function<void()> before_write) {
  const std::string name = path.empty() ? "standard output" : in_quotes(path);
  const int descriptor =
      path.empty() ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) cannot_create(name);
  file_ = File(descriptor, name);
  if (isatty(descriptor) != 0) before_write_ = std::move(before_write);
}

void StreamOutput::write(std::string_view data) {
  if (before_write_ && !data.empty()) before_write_();
  file_.write(data);
}

}  // namespace nimbit
