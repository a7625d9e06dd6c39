#include "host/io/file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/io/byte_reader.hpp"
#include "host/io/checksum.hpp"

namespace nimbit {
namespace {

namespace fs = std::filesystem;

constexpr u64 kPieceBytes = 1 << 20;

std::string last_error() { return std::generic_category().message(errno); }

// Fails if `to` exists. On a file system with links, that holds even if it appeared a moment ago.
bool rename_unless_taken(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  if (errno != EINVAL && errno != ENOSYS) return false;
  // Network file systems lack that call, and a few lack links too.
  if (link(from, to) == 0) return unlink(from) == 0;
  return errno != EEXIST && std::rename(from, to) == 0;
}

}  // namespace

File& File::operator=(File&& other) noexcept {
  std::swap(descriptor_, other.descriptor_);
  std::swap(name_, other.name_);
  std::swap(written_, other.written_);
  std::swap(flushed_, other.flushed_);
  return *this;
}

File::~File() {
  if (descriptor_ >= 0) ::close(descriptor_);
}

File File::to_read(const std::string& path) {
  File file(-1, in_quotes(path));
  file.descriptor_ = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (file.descriptor_ < 0) file.fail_to_read();
  return file;
}

File File::to_reread(const std::string& path) {
  File source = to_read(path);
  if (source.is_regular() && source.read(0, 2) != "\x1F\x8B") return source;
  std::string pattern = fs::temp_directory_path() / "nimbit-XXXXXX";
  File copy(-1, "a temporary copy of " + source.name_);
  copy.descriptor_ = mkostemp(pattern.data(), O_CLOEXEC);
  if (copy.descriptor_ < 0) cannot_create(copy.name_);
  unlink(pattern.c_str());
  ByteReader bytes(source.descriptor_, source.name_);
  for (std::string piece; !(piece = bytes.next()).empty();) copy.write(piece);
  copy.name_ = source.name_;
  return copy;
}

bool File::is_regular() const {
  struct stat status {};
  return fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode);
}

u64 File::size() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0) fail_to_read();
  return static_cast<u64>(status.st_size);
}

std::string File::own_path() const { return fmt::format("/proc/self/fd/{}", descriptor_); }

std::string File::read(u64 first, u64 count) const {
  std::string bytes(std::min(count, minus_or_zero(size(), first)), '\0');
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t got =
        pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(first + done));
    if (got < 0 && errno == EINTR) continue;
    if (got < 0) fail_to_read();
    if (got == 0) bytes.resize(done);
    done += static_cast<std::size_t>(got);
  }
  return bytes;
}

void File::read_pieces(u64 first, u64 end,
                       const std::function<void(std::string_view)>& take) const {
  for (; first < end; first += kPieceBytes) take(read(first, std::min(kPieceBytes, end - first)));
}

void File::require_space(double bytes) const {
  struct statvfs disk {};
  if (!is_regular() || fstatvfs(descriptor_, &disk) != 0 || disk.f_blocks == 0) return;
  const auto blocks = geteuid() == 0 ? disk.f_bfree : disk.f_bavail;
  const double free = static_cast<double>(blocks) * static_cast<double>(disk.f_frsize);
  if (bytes <= free) return;
  throw Refusal(fmt::format("{} would take at least {}, and its disk has {} free", name_,
                            describe_bytes(bytes), describe_bytes(free)),
                "make the job smaller or write elsewhere");
}

void File::write(std::string_view data) {
  while (!data.empty()) {
    const ssize_t count = ::write(descriptor_, data.data(), data.size());
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail_to_write();
    data.remove_prefix(static_cast<std::size_t>(count));
    written_ += static_cast<u64>(count);
  }
}

void File::write_start(std::string_view data) {
  if (pwrite(descriptor_, data.data(), data.size(), 0) != std::ssize(data)) fail_to_write();
}

void File::take_permissions_of(const std::string& path, unsigned more) const {
  struct stat old {};
  if (stat(path.c_str(), &old) != 0) return;
  unsigned mode = (old.st_mode & ACCESSPERMS) | more;
  // If the old file's group cannot be kept, its permissions must not pass to another group.
  if (fchown(descriptor_, old.st_uid, old.st_gid) != 0 &&
      fchown(descriptor_, static_cast<uid_t>(-1), old.st_gid) != 0) {
    mode &= ~unsigned{S_IRWXG};
  }
  // Some file systems have no permissions.
  if (fchmod(descriptor_, mode) != 0 && errno == EIO) fail_to_write();
}

void File::cut(u64 size) {
  const auto offset = static_cast<off_t>(size);
  if (ftruncate(descriptor_, offset) != 0 || lseek(descriptor_, offset, SEEK_SET) < 0)
    fail_to_write();
  written_ = flushed_ = size;
}

void File::write_back() {
  constexpr u64 kWriteBackBytes = 32 << 20;
  if (written_ - flushed_ < kWriteBackBytes) return;
  // The result is ignored: if the disk fails, the next sync() reports it.
  sync_file_range(descriptor_, static_cast<off_t>(flushed_), 0, SYNC_FILE_RANGE_WRITE);
  flushed_ = written_;
}

void File::sync() const {
  if (fsync(descriptor_) != 0) fail_to_write();
}

void File::close() {
  if (::close(std::exchange(descriptor_, -1)) != 0) fail_to_write();
}

void File::fail_to_read() const {
  throw Refusal(fmt::format("cannot read {}: {}", name_, last_error()));
}

void File::fail_to_write() const {
  throw MachineFailure(fmt::format("cannot write to {}: {}", name_, last_error()));
}

std::string follow_links(const std::string& path) {
  constexpr int kMostLinks = 40;
  fs::path target = path;
  std::error_code error;
  for (int i = 0; i < kMostLinks && fs::is_symlink(target, error); ++i) {
    target = target.parent_path() / fs::read_symlink(target);
  }
  return target;
}

std::string beside(const std::string& path, std::string_view suffix) {
  constexpr std::size_t kLongestStem = 200;
  std::string name = fs::path(path).filename();
  if (name.size() > kLongestStem) name = name.substr(0, kLongestStem) + Checksum::of(name);
  return fs::path(path).parent_path() / name.append(suffix);
}

void cannot_create(const std::string& name) {
  const bool full = errno == ENOSPC || errno == EDQUOT;
  const std::string message = fmt::format("cannot write to {}: {}", name, last_error());
  if (full) throw MachineFailure(message);
  throw Refusal(message);
}

void refuse_existing(const std::string& path) {
  throw Refusal(in_quotes(path) + " exists", "add `force` to replace it");
}

void publish(const std::string& whole, const std::string& target, bool may_replace) {
  if (may_replace ? std::rename(whole.c_str(), target.c_str()) == 0
                  : rename_unless_taken(whole.c_str(), target.c_str())) {
    return;
  }
  const std::string reason = last_error();
  throw MachineFailure(fmt::format("cannot create {}: {}; the whole result is in {}",
                                   in_quotes(target), reason, in_quotes(whole)));
}

void sync_folder_of(const std::string& path) {
  const fs::path folder = fs::absolute(path).parent_path();
  const File file(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), in_quotes(path));
  // A folder may be unreadable, and some file systems cannot sync one.
  if (file.descriptor() >= 0 && fsync(file.descriptor()) != 0 && errno == EIO) file.fail_to_write();
}

}  // namespace nimbit
