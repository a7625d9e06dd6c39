#include "host/lattice/stored.hpp"

#include <fmt/format.h>

#include <set>

#include "host/base/errors.hpp"
#include "host/io/checksum.hpp"
#include "host/io/fields.hpp"

namespace nimbit::lattice::stored {
namespace {

Json write_vectors(const std::vector<Vec>& vectors) { return write_list(vectors, write_vector); }

Json write_stratum(const Stratum& stratum) {
  Json object;
  object["offsets"] = write_vectors(stratum.offsets);
  object["generators"] = write_vectors(stratum.generators);
  return object;
}

}  // namespace

void require(bool holds, std::string_view problem) {
  if (!holds) throw Mismatch(fmt::format("the certificate {}", problem));
}

Json write_vector(const Vec& x) {
  return write_list(x, [](i64 entry) { return std::to_string(entry); });
}

Json write_consequences(const std::optional<std::vector<Stratum>>& strata,
                        const std::optional<Quotient>& quotient) {
  return {{"generating_function", strata ? Json(generating_function(*strata)) : Json()},
          {"stratification", strata ? write_list(*strata, write_stratum) : Json()},
          {"quotient_order", quotient ? Json(std::to_string(quotient->order)) : Json()},
          {"p_classes", quotient ? Json(std::to_string(quotient->p_classes)) : Json()}};
}

Json write_sectors(const std::vector<Sector>& sectors) {
  const auto write_pair = [](const Sector::Vector& x) { return write_vector({x[0], x[1]}); };
  return write_list(sectors, [&](const Sector& sector) -> Json {
    return {
        {"from", write_pair(sector.from)},
        {"to", write_pair(sector.to)},
        {"lattice", Json::array({write_pair(sector.lattice[0]), write_pair(sector.lattice[1])})},
        {"density", sector.density}};
  });
}

Json seal(Json findings, const Game& game, u64 version) {
  findings["game"] = {{"dimensions", std::to_string(game.dimensions)},
                      {"rules", write_vectors(game.rules)},
                      {"defeated", write_vectors(game.defeated)},
                      {"misere", game.misere}};
  return seal(std::move(findings), version);
}

Json seal(Json findings, u64 version) {
  findings["format"] = kFormat;
  findings["version"] = version;
  findings["checksum"] = Checksum::of(findings.dump());
  return findings;
}

std::string lay_out(const Json& sealed) {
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
    if (const Json& version = file.at("version");
        version.is_number_unsigned() && version > kNewestVersion) {
      throw Refusal(
          fmt::format("the certificate is of format {}, and this nimbit reads up to {}; upgrade it",
                      version.dump(), kNewestVersion));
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
              std::abs(std::stoll(text)) <= kLargestEntry,
          "has a number that is garbled or past 2^30");
  return std::stoll(text);
}

Vec read_vector(const Json& list) { return read_list(list, read_number); }

Game read_game(const Json& game) {
  try {
    return make_game(static_cast<std::size_t>(read_number(game.at("dimensions"))),
                     read_list(game.at("rules"), read_vector),
                     read_list(game.at("defeated"), read_vector), game.at("misere").get<bool>());
  } catch (const Refusal& refusal) {
    throw Mismatch(fmt::format("the certificate has no proper game: {}", refusal.what()));
  }
}

void compare(const Json& file, const Json& expected) {
  for (const auto& [key, value] : file.items()) {
    require(key == "checksum" || (expected.contains(key) && expected[key] == value),
            fmt::format("was altered: its {} is not what its strategy gives", Json(key).dump()));
  }
  require(!file.contains("checksum") || file == expected,
          "was altered: it does not match its checksum");
}

}  // namespace nimbit::lattice::stored
