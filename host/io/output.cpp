#include "host/io/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <random>
#include <utility>

#include "host/io/numbers.hpp"

namespace nimbit {
namespace {

std::atomic<const char*> unfinished_path = nullptr;

}  // namespace

bool names_a_file(const std::string& path) {
  struct stat status {};
  return !path.empty() &&
         (stat(path.c_str(), &status) == 0 ? S_ISREG(status.st_mode) : errno == ENOENT);
}

void mark_unfinished(const char* path) noexcept { unfinished_path = path; }

void discard_unfinished() noexcept {
  if (const char* path = unfinished_path) unlink(path);
}

FileOutput::FileOutput(const std::string& path, bool may_replace) : may_replace_(may_replace) {
  const std::string name = path.empty() ? "standard output" : in_quotes(path);
  int descriptor = -1;
  if (names_a_file(path)) {
    if (!may_replace && access(path.c_str(), F_OK) == 0) refuse_existing(path);
    target_ = follow_links(path);
    partial_ = beside(target_, fmt::format(".{:08x}.partial", std::random_device()()));
    mark_unfinished(partial_.c_str());
    descriptor = open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) mark_unfinished(nullptr);
  } else {
    descriptor = path.empty() ? dup(STDOUT_FILENO) : open(path.c_str(), O_WRONLY | O_CLOEXEC);
  }
  if (descriptor < 0) cannot_create(name);
  file_ = File(descriptor, name);
}

FileOutput::~FileOutput() {
  if (partial_.empty()) return;
  unlink(partial_.c_str());
  mark_unfinished(nullptr);
}

void FileOutput::before_terminal_write(std::function<void()> action) {
  if (isatty(file_.descriptor()) != 0) before_write_ = std::move(action);
}

void FileOutput::write(std::string_view data) {
  if (before_write_ && !data.empty()) before_write_();
  file_.write(data);
  if (!partial_.empty()) file_.write_back();
}

void FileOutput::finish() {
  if (!partial_.empty()) file_.sync();
  file_.close();
  if (partial_.empty()) return;
  // The data is whole now, so it is kept even if it cannot have its name.
  mark_unfinished(nullptr);
  publish(std::exchange(partial_, {}), target_, may_replace_);
}

}  // namespace nimbit
