// What the certificates of all methods share: how numbers and lists are written as JSON, the
// version, and the checksum (docs/formats.md). The readers throw Mismatch, or an exception of the
// JSON library.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit::stored {

// Keys are sorted, so that a file has one checksum however an editor has laid it out.
using Json = nlohmann::json;

inline constexpr i64 kLargestNumber = i64{1} << 30;  // in size, that a certificate may hold

// `problem` continues the words "the certificate".
void require(bool holds, std::string_view problem);

template <class Item, class Write>
Json write_list(const std::vector<Item>& items, Write write) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(write(item));
  return list;
}

template <class Read>
auto read_list(const Json& list, Read read) {
  std::vector<decltype(read(list))> items;
  for (const Json& item : list.get_ref<const Json::array_t&>()) items.push_back(read(item));
  return items;
}

Json write_vector(const std::vector<i64>& x);

i64 read_number(const Json& value);
std::vector<i64> read_vector(const Json& list);

// The text of a certificate, with one key on each line. `contents` has all keys but the format, its
// version and the checksum.
std::string text_of(Json contents);

// Parses a certificate and calls `read`. What the JSON library throws there becomes a Mismatch. It
// is a Refusal if the format is newer than this program's.
void open(std::string_view json, const std::function<void(const Json&)>& read);

// Throws Mismatch unless the file has the `contents` that its strategy gives, and the right
// checksum. A certificate from elsewhere may omit the checksum, and then also the keys that follow
// from its strategy.
void compare(const Json& file, Json contents);

}  // namespace nimbit::stored
