// The form of a checkpoint, and of a shard's label: a kind, a version, named values and a checksum.
#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

#include "kernels/base/lazy.hpp"

namespace nimbit {

// Stored data is damaged. The message continues a sentence about the file, as in "is cut short".
class Damaged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Record {
  std::string kind;
  u64 version = 0;
  std::map<std::string, std::string> values;

  // The values whose keys begin with "state.", by the rest of the key. They may be huge.
  std::map<std::string, Lazy<char>> state{};

  // Parses and removes a record at the front of `bytes`. All three functions throw Damaged.
  static Record take(Lazy<char>& bytes, std::string_view kind);
  [[nodiscard]] const std::string& text(const std::string& key) const;
  [[nodiscard]] u64 number(const std::string& key, u64 most = kMaxU64) const;

  void write(const std::function<void(std::string_view)>& put) const;
  [[nodiscard]] std::string bytes() const;
};

// A Refusal if the file `name` is in a later format than this release knows.
void require_version(const Record& record, u64 newest, std::string_view name);

}  // namespace nimbit
