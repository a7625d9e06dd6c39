#include "host/store/record.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"
#include "host/io/checksum.hpp"

namespace nimbit {
namespace {

std::string_view take_until(std::string_view& bytes, char end) {
  constexpr std::size_t kLongestWord = 64;
  const std::size_t length = bytes.substr(0, kLongestWord).find(end);
  if (length == std::string_view::npos) throw Damaged("is cut short or garbled");
  const std::string_view word = bytes.substr(0, length);
  bytes.remove_prefix(length + 1);
  return word;
}

u64 as_number(std::string_view digits) {
  if (const auto number = plain_number<u64>(digits)) return *number;
  throw Damaged("has a garbled number");
}

}  // namespace

Record Record::take(std::string_view& bytes, std::string_view kind) {
  const std::string_view whole = bytes;
  const std::string opening = fmt::format("nimbit {} ", kind);
  if (!bytes.starts_with(opening)) throw Damaged(fmt::format("does not begin as a {} does", kind));
  bytes.remove_prefix(opening.size());
  Record record{std::string(kind), as_number(take_until(bytes, '\n')), {}};
  while (true) {
    const std::string_view before = whole.substr(0, whole.size() - bytes.size());
    const std::string_view key = take_until(bytes, ' ');
    const std::string_view word = take_until(bytes, '\n');
    if (key == "checksum") {
      if (word != Checksum::of(before)) throw Damaged("does not match its checksum");
      return record;
    }
    const u64 length = as_number(word);
    if (length >= bytes.size()) throw Damaged("is cut short or garbled");
    record.values[std::string(key)] = bytes.substr(0, length);
    bytes.remove_prefix(length + 1);
  }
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
  PiecedValues pieced;
  for (const auto& [key, value] : values) pieced[key] = {value};
  std::string bytes;
  write_record(kind, version, pieced, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

void write_record(std::string_view kind, u64 version, const PiecedValues& values,
                  const std::function<void(std::string_view)>& write) {
  Checksum checksum;
  const auto put = [&](std::string_view piece) {
    checksum.add(piece);
    write(piece);
  };
  put(fmt::format("nimbit {} {}\n", kind, version));
  for (const auto& [key, pieces] : values) {
    std::size_t size = 0;
    for (const std::string_view piece : pieces) size += piece.size();
    put(fmt::format("{} {}\n", key, size));
    for (const std::string_view piece : pieces) put(piece);
    put("\n");
  }
  write(fmt::format("checksum {}\n", checksum.text()));
}

void require_version(const Record& record, u64 newest, std::string_view name) {
  if (record.version <= newest) return;
  throw Refusal(fmt::format("{} is a {} of format {}, and this nimbit reads up to {}; upgrade it",
                            name, record.kind, record.version, newest));
}

}  // namespace nimbit
