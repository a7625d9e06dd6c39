#include "host/check/oeis_entry.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/io/fields.hpp"

namespace nimbit {
namespace {

constexpr std::size_t kANumberLength = 7;

// Takes an A-number off the front of the text, if there is one.
std::string take_a_number(std::string_view& text) {
  const auto found = find_a_numbers(text.substr(0, kANumberLength + 1));
  if (found.empty() || !text.starts_with(found[0])) return "";
  text = trim(text.substr(kANumberLength));
  return found[0];
}

bool is_internal(std::string_view line) {
  return line.size() > 2 && line[0] == '%' && line[1] >= 'A' && line[1] <= 'z' && line[2] == ' ';
}

void add_terms(OeisEntry& entry, std::string_view data, const std::string& place, u64 line) {
  for (const std::string_view term : split(data, ",")) {
    if (term.empty()) continue;
    if (!is_integer(term)) {
      throw Refusal(
          fmt::format("{}: an OEIS entry has {} among its terms", place, in_quotes(term)));
    }
    entry.terms.push_back({std::string(term), line});
  }
}

// The offset is the first of two numbers, as in "1,4".
i64 read_offset(std::string_view text, const std::string& place) {
  text = split(text, ",")[0];
  if (const auto offset = plain_number<i64>(text)) return *offset;
  throw Refusal(fmt::format("{}: an OEIS entry has the offset {}", place, in_quotes(text)));
}

// Counts an entry that begins, and says whether it is the one to keep.
bool begin_entry(OeisEntries& entries, const std::string& found, const std::string& wanted) {
  ++entries.count;
  if (entries.chosen && (found != wanted || entries.chosen->a_number == wanted)) return false;
  entries.chosen = OeisEntry{found};
  return true;
}

}  // namespace

bool is_entry_line(std::string_view line) {
  line = trim(line);
  if (is_internal(line)) return std::string_view("IS").find(line[1]) != std::string_view::npos;
  return !take_a_number(line).empty() && line.starts_with(',') && line.size() > 1 &&
         is_integer(split(line.substr(1), ",")[0]);
}

OeisEntries read_entry_lines(LineReader& lines, const std::string& a_number) {
  OeisEntries entries;
  std::string current;
  bool kept = false;
  while (const auto read = lines.next()) {
    std::string_view line = trim(*read);
    const bool internal = is_internal(line);
    if (!internal && !is_entry_line(line)) continue;
    const char field = internal ? line[1] : 'S';
    if (internal) line = trim(line.substr(2));
    // In the internal form, only an entry's first line has to name it. A later line may instead
    // begin with the A-number of another entry, as a cross-reference.
    const bool own =
        field == 'I' || field == 'S' || (!current.empty() && line.starts_with(current));
    const std::string named = own ? take_a_number(line) : "";
    if (entries.count == 0 || !internal || field == 'I' || (!named.empty() && named != current)) {
      current = named;
      kept = begin_entry(entries, named, a_number);
    }
    if (!kept) continue;
    OeisEntry& entry = entries.chosen.value();
    // Old entries give their terms twice: without signs in S, T and U, and with them in V, W and X.
    if (field == 'V') entry.terms.clear();
    if (field >= 'S' && field <= 'X') add_terms(entry, line, lines.place(), lines.number());
    if (field == 'O') entry.offset = read_offset(line, lines.place());
  }
  return entries;
}

OeisEntries read_entry_json(std::string_view json, const std::string& name,
                            const std::string& a_number) {
  using Json = nlohmann::json;
  OeisEntries entries;
  const auto take = [&](const Json& object) {
    const std::string found =
        object.contains("number") ? fmt::format("A{:06}", object.at("number").get<u64>()) : "";
    if (!begin_entry(entries, found, a_number)) return;
    OeisEntry& entry = entries.chosen.value();
    add_terms(entry, object.at("data").get_ref<const std::string&>(), name, 0);
    if (object.contains("offset"))
      entry.offset = read_offset(object.at("offset").get_ref<const std::string&>(), name);
  };
  try {
    const Json whole = Json::parse(json);
    const Json& results = whole.contains("results") ? whole.at("results") : whole;
    if (!results.is_array()) take(results);
    for (std::size_t i = 0; results.is_array() && i < results.size(); ++i) take(results[i]);
  } catch (const Json::exception&) {
    entries = {};
  }
  if (entries.count > 0) return entries;
  throw Refusal(name + " is JSON, but neither a whole OEIS entry nor a certificate");
}

}  // namespace nimbit
