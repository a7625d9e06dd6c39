// An open file whose every call is checked, and the steps that give a whole file its name.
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

  // A path that opens this file anew.
  [[nodiscard]] std::string own_path() const;

  // Fewer than `count` bytes only where the file ends.
  [[nodiscard]] std::string read(u64 first, u64 count) const;
  void read_pieces(u64 first, u64 end, const std::function<void(std::string_view)>& take) const;

  // A Refusal if the disk lacks room for this many more bytes.
  void require_space(double bytes) const;

  void write(std::string_view data);

  // Replaces the file's first bytes, and leaves the place of the next write alone.
  void write_start(std::string_view data);

  // Gives this file the permissions and, where that is allowed, the owner of the one at `path`, if
  // there is one. The permissions in `more` are added.
  void take_permissions_of(const std::string& path, unsigned more = 0) const;

  // Drops what follows the first `size` bytes; writing goes on from there.
  void cut(u64 size);

  // Sets the disk to work now and then, so that a sync has little left to wait for.
  void write_back();
  void sync() const;
  void close();

 private:
  [[noreturn]] void fail_to_read() const;
  [[noreturn]] void fail_to_write() const;

  int descriptor_ = -1;
  std::string name_;
  u64 written_ = 0;
  u64 flushed_ = 0;
};

// A link is kept, and the file that it names is written, whether or not that exists yet.
std::string follow_links(const std::string& path);

// The path with `suffix` added. A name too long for that is shortened, and stays distinct.
std::string beside(const std::string& path, std::string_view suffix);

// Throws for the open() that has just failed.
[[noreturn]] void cannot_create(const std::string& name);

[[noreturn]] void refuse_existing(const std::string& path);

// Renames a whole file. If that fails, the MachineFailure says where the data is.
void publish(const std::string& whole, const std::string& target, bool may_replace);

// Makes a rename to `path` outlast a power cut.
void sync_folder_of(const std::string& path);

}  // namespace nimbit
