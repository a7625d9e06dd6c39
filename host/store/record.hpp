// The form of a checkpoint, and of a shard's label: a kind, a version, named values and a checksum.
#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/integers.hpp"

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

  // Parses and removes a record at the front of `bytes`. All three functions throw Damaged.
  static Record take(std::string_view& bytes, std::string_view kind);
  [[nodiscard]] const std::string& text(const std::string& key) const;
  [[nodiscard]] u64 number(const std::string& key, u64 most = kMaxU64) const;

  [[nodiscard]] std::string bytes() const;

  bool operator==(const Record&) const = default;
};

// Named values, each given as pieces that are to be concatenated.
using PiecedValues = std::map<std::string, std::vector<std::string_view>>;

// Hands the bytes of a record to `write` without copying its values, which may be huge.
void write_record(std::string_view kind, u64 version, const PiecedValues& values,
                  const std::function<void(std::string_view)>& write);

// A Refusal if the file `name` is in a later format than this release knows.
void require_version(const Record& record, u64 newest, std::string_view name);

}  // namespace nimbit
