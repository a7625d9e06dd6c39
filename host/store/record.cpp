#include "host/store/record.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/io/checksum.hpp"

namespace nimbit {
namespace {

constexpr std::string_view kStatePrefix = "state.";

// Returns the text from `place` up to `end`, and moves `place` past both.
std::string take_until(const Lazy<char>& bytes, u64& place, char end) {
  constexpr std::size_t kLongestWord = 64;
  const auto text = bytes.copy<std::string>(place, kLongestWord);
  const std::size_t length = text.find(end);
  if (length == std::string::npos) throw Damaged("is cut short or garbled");
  place += length + 1;
  return text.substr(0, length);
}

template <class Put>
void put_pieces(const Lazy<char>& bytes, const Put& put) {
  bytes.for_each_piece(
      [&](const auto& piece) { put(std::string_view(piece.data(), piece.size())); });
}

u64 as_number(std::string_view digits) {
  if (const auto number = plain_number<u64>(digits)) return *number;
  throw Damaged("has a garbled number");
}

}  // namespace

Record Record::take(Lazy<char>& bytes, std::string_view kind) {
  const std::string opening = fmt::format("nimbit {} ", kind);
  u64 place = opening.size();
  if (bytes.copy<std::string>(0, place) != opening)
    throw Damaged(fmt::format("does not begin as a {} does", kind));
  Record record{std::string(kind), as_number(take_until(bytes, place, '\n')), {}};
  std::map<std::string, Lazy<char>> found;
  while (true) {
    const u64 start = place;
    const std::string key = take_until(bytes, place, ' ');
    const std::string word = take_until(bytes, place, '\n');
    if (key == "checksum") {
      Checksum checksum;
      put_pieces(bytes.part(0, start), [&](std::string_view piece) { checksum.add(piece); });
      if (word != checksum.text()) throw Damaged("does not match its checksum");
      break;
    }
    const u64 length = as_number(word);
    if (length >= bytes.size() - place) throw Damaged("is cut short or garbled");
    found[key] = bytes.part(place, length);
    place += length + 1;
  }
  for (const auto& [key, value] : found) {
    if (key.starts_with(kStatePrefix)) {
      record.state[key.substr(kStatePrefix.size())] = value;
    } else {
      record.values[key] = value.copy<std::string>();
    }
  }
  bytes = bytes.part(place);
  return record;
}

const std::string& Record::text(const std::string& key) const {
  const auto found = values.find(key);
  if (found == values.end()) throw Damaged(fmt::format("lacks its {}", key));
  return found->second;
}

u64 Record::number(const std::string& key, u64 most) const {
  const u64 value = as_number(text(key));
  if (value > most) throw Damaged(fmt::format("has an impossible {}", key));
  return value;
}

std::string Record::bytes() const {
  std::string bytes;
  write([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void Record::write(const std::function<void(std::string_view)>& put) const {
  std::map<std::string, Lazy<char>> all;
  for (const auto& [key, value] : values) all[key] = Lazy<char>::view(value);
  for (const auto& [key, value] : state) all[std::string(kStatePrefix) + key] = value;
  Checksum checksum;
  const auto add = [&](std::string_view piece) {
    checksum.add(piece);
    put(piece);
  };
  add(fmt::format("nimbit {} {}\n", kind, version));
  for (const auto& [key, value] : all) {
    add(fmt::format("{} {}\n", key, value.size()));
    put_pieces(value, add);
    add("\n");
  }
  put(fmt::format("checksum {}\n", checksum.text()));
}

void require_version(const Record& record, u64 newest, std::string_view name) {
  if (record.version <= newest) return;
  throw Refusal(fmt::format("{} is a {} of format {}, and this nimbit reads up to {}; upgrade it",
                            name, record.kind, record.version, newest));
}

}  // namespace nimbit
