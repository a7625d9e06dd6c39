// What a checkpoint holds, and how it is read and written.
#pragma once

#include "host/run/journal.hpp"
#include "host/run/options.hpp"

namespace nimbit {

// The Verify that a stored file names. Throws Damaged.
Verify verify_named(std::string_view name);

struct Checkpoint {
  static constexpr u64 kVersion = 1;

  std::string job;
  u64 data_bytes = 0;  // of the output so far
  std::string data_checksum;
  Verify verify = Verify::kOff;  // the weakest that any of its runs had
  bool finished = false;
  Journal::State state;

  // Throws Damaged, or a Refusal for a later format. `name` is for that.
  static Checkpoint parse(std::string_view bytes, std::string_view name);

  [[nodiscard]] std::string bytes() const;

  // Whatever happens meanwhile, the path holds either the checkpoint before or this one. `live`
  // stands in for `state`.
  void write(const std::string& path, const std::map<std::string, Archive>& live) const;

  static void remove(const std::string& path);

  bool operator==(const Checkpoint&) const = default;
};

}  // namespace nimbit
