#include "host/games/certificate/stored.hpp"

#include <fmt/format.h>

#include <set>

#include "host/base/errors.hpp"
#include "host/io/checksum.hpp"
#include "host/io/fields.hpp"

namespace nimbit::stored {
namespace {

constexpr const char* kFormat = "nimbit certificate";
constexpr u64 kVersion = 4;

// Adds the format, its version and the checksum.
Json seal(Json contents, u64 version) {
  contents["format"] = kFormat;
  contents["version"] = version;
  contents["checksum"] = Checksum::of(contents.dump());
  return contents;
}

}  // namespace

void require(bool holds, std::string_view problem) {
  if (!holds) throw Mismatch(fmt::format("the certificate {}", problem));
}

Json write_vector(const std::vector<i64>& x) {
  return write_list(x, [](i64 entry) { return std::to_string(entry); });
}

std::string text_of(Json contents) {
  const Json sealed = seal(std::move(contents), kVersion);
  std::string text;
  for (const auto& [key, value] : sealed.items())
    text += fmt::format("{}\n  \"{}\": {}", text.empty() ? '{' : ',', key, value.dump());
  return text + "\n}\n";
}

void open(std::string_view json, const std::function<void(const Json&)>& read) {
  constexpr int kDeepest = 8;
  // A parser keeps only one value of a repeated key, and a person may read the other.
  std::vector<std::set<std::string>> keys;  // the keys seen so far in each open object
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    require(depth <= kDeepest, "is nested too deeply");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second)
      throw Mismatch(
          fmt::format("the certificate was altered: it repeats the key {}", parsed.dump()));
    return true;
  };
  try {
    const Json file = Json::parse(json, watch);
    require(file.at("format") == kFormat, "is not one of nimbit's");
    const Json& version = file.at("version");
    require(version.is_number_unsigned() && version != 0, "has an impossible version");
    if (version > kVersion) {
      throw Refusal(
          fmt::format("the certificate is of format {}, and this nimbit reads up to {}; upgrade it",
                      version.dump(), kVersion));
    }
    read(file);
  } catch (const Json::exception& error) {
    throw Mismatch(fmt::format("the certificate is damaged: {:.200}", error.what()));
  }
}

i64 read_number(const Json& value) {
  constexpr std::size_t kMostCharacters = 11;
  const auto& text = value.get_ref<const std::string&>();
  require(is_integer(text) && text.size() <= kMostCharacters &&
              std::abs(std::stoll(text)) <= kLargestNumber,
          "has a number that is garbled or past 2^30");
  return std::stoll(text);
}

std::vector<i64> read_vector(const Json& list) { return read_list(list, read_number); }

void compare(const Json& file, Json contents) {
  const Json expected = seal(std::move(contents), file.at("version"));
  for (const auto& [key, value] : file.items()) {
    require(key == "checksum" || (expected.contains(key) && expected[key] == value),
            fmt::format("was altered: its {} is not what its strategy gives", Json(key).dump()));
  }
  require(!file.contains("checksum") || file == expected,
          "was altered: it does not match its checksum");
}

}  // namespace nimbit::stored
