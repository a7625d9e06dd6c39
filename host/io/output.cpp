#include "host/io/output.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <random>
#include <system_error>
#include <utility>

#include "host/io/numbers.hpp"
#include "host/run/errors.hpp"
#include "host/run/machine.hpp"

namespace nimbit {
namespace {

namespace fs = std::filesystem;

// The disk is set to work after this much, so that the final sync has little left to wait for.
constexpr u64 kWriteBackBytes = 32 << 20;

std::atomic<const char*> unfinished_path = nullptr;

std::string last_error() { return std::generic_category().message(errno); }

// A link is kept, and the file that it names is written, whether or not that exists yet.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int i = 0; i < kMostLinks && fs::is_symlink(path, error); ++i) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

// Fails if `to` exists, even if it appeared a moment ago.
bool rename_unless_taken(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  if (errno != EINVAL && errno != ENOSYS) return false;
  // Network file systems lack that call, and a few lack links too.
  if (link(from, to) == 0) return unlink(from) == 0;
  return errno != EEXIST && std::rename(from, to) == 0;
}

}  // namespace

Output::Output(const std::string& path, bool may_replace)
    : name_(path.empty() ? "standard output" : in_quotes(path)), may_replace_(may_replace) {
  struct stat status {};
  if (path.empty()) {
    descriptor_ = dup(STDOUT_FILENO);
  } else if (stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT) open_partial(path);
  } else if (!S_ISREG(status.st_mode)) {
    descriptor_ = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (may_replace) {
    open_partial(path);
  } else {
    throw Refusal(name_ + " exists; add --force to replace it");
  }
  if (descriptor_ >= 0) return;
  if (errno == ENOSPC || errno == EDQUOT) fail("create");
  throw Refusal(fmt::format("cannot write to {}: {}", name_, last_error()));
}

void Output::open_partial(const std::string& path) {
  constexpr std::size_t kLongestStem = 200;
  const fs::path target = follow_links(path);
  target_ = target;
  partial_ = target.parent_path() / fmt::format("{}.{:08x}.partial",
                                                target.filename().string().substr(0, kLongestStem),
                                                std::random_device()());
  unfinished_path = partial_.c_str();
  descriptor_ = open(partial_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor_ < 0) unfinished_path = nullptr;
}

Output::~Output() {
  if (descriptor_ >= 0) close(descriptor_);
  if (partial_.empty()) return;
  unlink(partial_.c_str());
  unfinished_path = nullptr;
}

void Output::discard_unfinished() noexcept {
  if (const char* path = unfinished_path) unlink(path);
}

void Output::require_space(double bytes) const {
  struct stat status {};
  struct statvfs disk {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return;
  if (fstatvfs(descriptor_, &disk) != 0 || disk.f_blocks == 0) return;
  const auto blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
  const double free = static_cast<double>(blocks) * static_cast<double>(disk.f_frsize);
  if (bytes <= free) return;
  throw Refusal(
      fmt::format("{} would take at least {}, and its disk has {} free; make the job "
                  "smaller or write elsewhere",
                  name_, describe_bytes(bytes), describe_bytes(free)));
}

void Output::before_terminal_write(std::function<void()> action) {
  if (isatty(descriptor_) != 0) before_write_ = std::move(action);
}

void Output::write(std::string_view data) {
  if (before_write_ && !data.empty()) before_write_();
  while (!data.empty()) {
    const ssize_t count = ::write(descriptor_, data.data(), data.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("write to");
    data.remove_prefix(static_cast<std::size_t>(count));
    written_ += static_cast<u64>(count);
  }
  if (!partial_.empty() && written_ - flushed_ >= kWriteBackBytes) {
    // Only a hint: if the disk fails, the final sync says so.
    sync_file_range(descriptor_, static_cast<off_t>(flushed_), 0, SYNC_FILE_RANGE_WRITE);
    flushed_ = written_;
  }
}

void Output::finish() {
  if (!partial_.empty() && fsync(descriptor_) != 0) fail("write to");
  if (close(std::exchange(descriptor_, -1)) != 0) fail("write to");
  if (!partial_.empty()) publish();
}

void Output::publish() {
  // The data is whole now, so it is kept even if it cannot have its name.
  unfinished_path = nullptr;
  const std::string whole = std::exchange(partial_, {});
  const bool renamed = may_replace_ ? std::rename(whole.c_str(), target_.c_str()) == 0
                                    : rename_unless_taken(whole.c_str(), target_.c_str());
  if (!renamed) {
    const std::string reason = last_error();
    throw MachineFailure(fmt::format("cannot create {}: {}; the whole result is in {}", name_,
                                     reason, in_quotes(whole)));
  }
}

void Output::fail(std::string_view action) const {
  throw MachineFailure(fmt::format("cannot {} {}: {}", action, name_, last_error()));
}

}  // namespace nimbit
