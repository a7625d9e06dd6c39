#include "host/io/checksum.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <new>

namespace nimbit {

Checksum::Checksum() : state_(XXH3_createState(), [](auto* state) { XXH3_freeState(state); }) {
  if (!state_ || XXH3_64bits_reset(state_.get()) != XXH_OK) throw std::bad_alloc();
}

std::string Checksum::of(std::string_view data) {
  return fmt::format("{:016x}", XXH3_64bits(data.data(), data.size()));
}

void Checksum::add(std::string_view data) {
  if (!data.empty()) XXH3_64bits_update(state_.get(), data.data(), data.size());
}

std::string Checksum::text() const {
  return fmt::format("{:016x}", XXH3_64bits_digest(state_.get()));
}

}  // namespace nimbit
