// How stored files spell the text of a job. In checkpoints and shards, / stands for a division that
// rounds down, which users write as //. The exact division, which users write as /, is stored as
// U+00F7. So a stored job keeps its meaning, whichever release wrote it and whichever reads it.
#pragma once

#include <string>
#include <string_view>

#include "host/base/numbers.hpp"

namespace nimbit {

// The length of a job's text without the number of its shard, whose slash is no division.
inline std::size_t length_before_shard(std::string_view job) {
  const std::size_t name = job.rfind("shard ");
  const bool ends_job = name != std::string_view::npos &&
                        job.find_first_not_of("0123456789/", name + 6) == std::string_view::npos;
  return ends_job ? name : job.size();
}

inline std::string stored_spelling(std::string_view typed) {
  const std::size_t length = length_before_shard(typed);
  return replace_all(replace_all(std::string(typed.substr(0, length)), "/", "\u00F7"),
                     "\u00F7\u00F7", "/")
      .append(typed.substr(length));
}

// The inverse of stored_spelling().
inline std::string typed_spelling(std::string_view stored) {
  const std::size_t length = length_before_shard(stored);
  return replace_all(replace_all(std::string(stored.substr(0, length)), "/", "//"), "\u00F7", "/")
      .append(stored.substr(length));
}

}  // namespace nimbit
