// A file whose every system call is checked, and helpers that rename a finished file into place.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "kernels/base/integers.hpp"

namespace nimbit {

// A failed read is a Refusal, and a failed write a MachineFailure.
class File {
 public:
  File() = default;

  // Takes over the descriptor. `name` is for messages.
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept { *this = std::move(other); }
  File& operator=(File&& other) noexcept;
  ~File();

  static File to_read(const std::string& path);

  // As to_read, but a pipe or a gzipped file is first unpacked into a nameless temporary file.
  static File to_reread(const std::string& path);

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_regular() const;
  [[nodiscard]] u64 size() const;

  [[nodiscard]] std::string own_path() const;  // a path that opens this file anew

  // Returns fewer than `count` bytes only if the file ends first.
  [[nodiscard]] std::string read(u64 first, u64 count) const;
  void read_pieces(u64 first, u64 end, const std::function<void(std::string_view)>& take) const;

  // A Refusal if the disk lacks room for this many more bytes.
  void require_space(double bytes) const;

  void write(std::string_view data);

  // Overwrites the file's first bytes without moving the write offset.
  void write_start(std::string_view data);

  // Gives this file the permissions and, where that is allowed, the owner of the one at `path`, if
  // there is one. The permissions in `more` are added.
  void take_permissions_of(const std::string& path, unsigned more = 0) const;

  // Drops what follows the first `size` bytes; writing goes on from there.
  void cut(u64 size);

  // Starts flushing to disk after every 32 MiB, so that sync() has little left to wait for.
  void write_back();
  void sync() const;
  void close();

  [[noreturn]] void fail_to_write() const;  // for the system call that has just failed

 private:
  [[noreturn]] void fail_to_read() const;

  int descriptor_ = -1;
  std::string name_;
  u64 written_ = 0;
  u64 flushed_ = 0;
};

// The path that a chain of symbolic links ends at, whether or not a file exists there yet.
std::string follow_links(const std::string& path);

// The path with `suffix` added. A name too long for that is shortened, and stays distinct.
std::string beside(const std::string& path, std::string_view suffix);

// Throws for the open() that has just failed.
[[noreturn]] void cannot_create(const std::string& name);

[[noreturn]] void refuse_existing(const std::string& path);

// Renames the finished file `whole`. If that fails, the MachineFailure says where the data is.
void publish(const std::string& whole, const std::string& target, bool may_replace);

// Makes a rename to `path` outlast a power cut.
void sync_folder_of(const std::string& path);

}  // namespace nimbit
