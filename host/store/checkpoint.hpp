// What a checkpoint holds, and how it is read and written.
#pragma once

#include "host/run/journal.hpp"
#include "host/store/effort.hpp"
#include "host/store/job_text.hpp"

namespace nimbit {

// Parses the name of a kind of verification in a stored file. Throws Damaged.
Verify verify_named(std::string_view name);

struct Checkpoint {
  static constexpr u64 kVersion = 2;

  JobText job;
  u64 data_bytes = 0;  // of the output so far
  std::string data_checksum;
  Verify verify = Verify::kOff;  // the weakest that any of its runs had
  bool finished = false;
  Journal::State state;
  Effort effort{};  // of all its runs, up to this checkpoint

  // Throws Damaged, or for a newer format a Refusal that calls the file `name`.
  static Checkpoint parse(Lazy<char> bytes, std::string_view name);

  [[nodiscard]] std::string bytes() const;

  // Replaces the file atomically, so a crash leaves either the old checkpoint or the new one.
  void write(const std::string& path) const;

  static void remove(const std::string& path);
};

}  // namespace nimbit
