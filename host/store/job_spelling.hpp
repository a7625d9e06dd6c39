// In checkpoints of version 1 and shards of versions 1 and 2, / stands for the division that rounds
// down, which users write as //, and U+00F7 stands for the exact division. The checksums that name
// long games are still taken of this spelling, so that they match those files.
#pragma once

#include <string>

#include "host/base/numbers.hpp"

namespace nimbit {

inline std::string stored_spelling(const std::string& typed) {
  return replace_all(replace_all(typed, "/", "\u00F7"), "\u00F7\u00F7", "/");
}

// The inverse of stored_spelling().
inline std::string typed_spelling(const std::string& stored) {
  return replace_all(replace_all(stored, "/", "//"), "\u00F7", "/");
}

}  // namespace nimbit
