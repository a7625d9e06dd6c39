// Reads the terms out of an OEIS entry, in any of the three forms in which the OEIS gives one out:
// internal ("%S A000045 0,1,1,"), stripped ("A000045 ,0,1,1,") and JSON.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/line_reader.hpp"

namespace nimbit {

struct OeisEntry {
  struct Term {
    std::string value;
    u64 line;
  };

  std::string a_number;         // empty if the entry does not say
  std::optional<i64> offset{};  // the first index, which the stripped form lacks
  std::vector<Term> terms{};
};

// A file may hold many entries.
struct OeisEntries {
  std::optional<OeisEntry> chosen{};  // the one that was asked for, else the first
  u64 count = 0;
};

// Whether the line belongs to the internal or the stripped form.
bool is_entry_line(std::string_view line);

// Both choose the entry `a_number` if there is one. Text that is not in their form is a Refusal.
OeisEntries read_entry_lines(LineReader& lines, const std::string& a_number);
OeisEntries read_entry_json(std::string_view json, const std::string& name,
                            const std::string& a_number);

}  // namespace nimbit
