#include "host/games/sectors/certificate.hpp"

#include <fmt/format.h>

#include "host/games/certificate/stored.hpp"
#include "host/games/sectors/list.hpp"
#include "host/games/sectors/proof.hpp"
#include "host/games/sectors/search.hpp"
#include "host/games/sectors/strata.hpp"

namespace nimbit::lattice {
namespace {

using namespace stored;
using sectors::Value;

// A cell is stored as the character whose place in this text is its value.
std::string_view alphabet(bool grundy) {
  return grundy ? "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" : "PN";
}

std::string write_cells(const std::vector<Value>& cells, bool grundy) {
  std::string text;
  for (const Value value : cells) text += alphabet(grundy).at(value);
  return text;
}

std::vector<Value> read_cells(const Json& text, bool grundy) {
  std::vector<Value> cells;
  for (const char cell : text.get_ref<const std::string&>()) {
    const std::size_t value = alphabet(grundy).find(cell);
    require(value != std::string_view::npos,
            grundy ? "has a cell that is no digit or letter" : "has a cell that is not P or N");
    cells.push_back(static_cast<Value>(value));
  }
  return cells;
}

Json write_description(const sectors::Description& description, bool grundy) {
  const auto write_strip = [&](const sectors::Strip& strip) -> Json {
    return {{"ray", write_vector({strip.ray.x, strip.ray.y})},
            {"low", std::to_string(strip.low)},
            {"high", std::to_string(strip.high)},
            {"repeat", std::to_string(strip.repeat)},
            {"cells", write_cells(strip.cells, grundy)}};
  };
  const auto write_pattern = [&](const sectors::Pattern& pattern) -> Json {
    return {{"width", std::to_string(pattern.lattice.width)},
            {"shift", std::to_string(pattern.lattice.shift)},
            {"height", std::to_string(pattern.lattice.height)},
            {"cells", write_cells(pattern.cells, grundy)}};
  };
  return {{"grundy", grundy},
          {"core", std::to_string(description.core)},
          {"strips", write_list(description.strips, write_strip)},
          {"patterns", write_list(description.patterns, write_pattern)}};
}

sectors::Description read_description(const Json& data, bool grundy) {
  const auto read_strip = [&](const Json& strip) {
    const Vec ray = read_vector(strip.at("ray"));
    require(ray.size() == 2, "has a ray that is not a pair of numbers");
    return sectors::Strip{{ray[0], ray[1]},
                          read_number(strip.at("low")),
                          read_number(strip.at("high")),
                          read_number(strip.at("repeat")),
                          read_cells(strip.at("cells"), grundy)};
  };
  const auto read_pattern = [&](const Json& pattern) {
    return sectors::Pattern{{read_number(pattern.at("width")), read_number(pattern.at("shift")),
                             read_number(pattern.at("height"))},
                            read_cells(pattern.at("cells"), grundy)};
  };
  return {read_list(data.at("strips"), read_strip), read_list(data.at("patterns"), read_pattern),
          read_number(data.at("core"))};
}

}  // namespace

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

Json write_findings(const SectorCertificate& certificate) {
  Json findings = write_consequences(certificate.strata, std::nullopt);
  findings["proved"] = true;
  findings["method"] = SectorCertificate::kMethod;
  findings["strategy"] = write_description(certificate.description, certificate.game.play.grundy);
  findings["sectors"] = write_sectors(list_sectors(certificate.description));
  return findings;
}

std::string SectorCertificate::json() const {
  return text_of(with_game(write_findings(*this), game));
}

Reproved check_sectors(const Json& file, const Deadline& deadline) {
  FiniteRules game = read_game(file.at("game"));
  const bool grundy = game.play.grundy = file.at("strategy").at("grundy").get<bool>();
  if (const auto obstacle = sectors::obstacle(game))
    throw Mismatch("the certificate has sectors, which do not suit its game: " + *obstacle);
  SectorCertificate read{game, read_description(file.at("strategy"), grundy)};
  const sectors::Proof proof = sectors::prove(game, read.description, deadline);
  if (proof.failure) throw Mismatch("the certificate is false: " + *proof.failure);
  const auto states = [&](const char* key) { return file.contains(key) && !file[key].is_null(); };
  if (states("generating_function") || states("stratification")) {
    read.strata = sectors::stratify(game, read.description, deadline);
    if (!read.strata) throw Undecided("its strata would have more than 2^20 offsets");
  }
  compare(file, with_game(write_findings(read), game));
  return reproved_for(game, proof.cases);
}

}  // namespace nimbit::lattice
