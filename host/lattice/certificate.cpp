#include "host/lattice/certificate.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include <set>

#include "host/base/errors.hpp"
#include "host/io/checksum.hpp"
#include "host/io/fields.hpp"
#include "host/lattice/proof.hpp"

namespace nimbit::lattice {
namespace {

// Keys are sorted, so that a file has one checksum however an editor has laid it out.
using Json = nlohmann::json;

constexpr const char* kFormat = "nimbit certificate";

void require(bool holds, std::string_view problem) {
  if (!holds) throw Mismatch(fmt::format("the certificate {}", problem));
}

Json write(const Vec& x) {
  Json entries = Json::array();
  for (const i64 entry : x) entries.push_back(std::to_string(entry));
  return entries;
}

Json write(const HalfSpace& half) {
  return {{"form", write(half.form)}, {"constant", half.constant.get_str()}};
}

Json write(const Node& node) {
  if (node.is_leaf()) return node.is_p ? "P" : "N";
  Json test = write(node.test);
  test["otherwise"] = std::to_string(node.otherwise);
  return test;
}

Json write(const Stratum& stratum);

template <class Item>
Json write(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(write(item));
  return list;
}

Json write(const Stratum& stratum) {
  return {{"offsets", write(stratum.offsets)}, {"generators", write(stratum.generators)}};
}

Json write_strategy(const Strategy& strategy) {
  if (const auto* nim = std::get_if<NimValues>(&strategy)) return {{"values", write(nim->values)}};
  if (const auto* pieces = std::get_if<Pieces>(&strategy)) {
    return {{"periods", write(pieces->periods)},
            {"trees", write(pieces->trees)},
            {"tree_of", write(pieces->tree_of)}};
  }
  const auto& folding = std::get<Folding>(strategy);
  std::string cells;
  for (const Outcome cell : folding.cells) cells += cell == Outcome::kP ? 'P' : 'N';
  return {{"thresholds", write(folding.thresholds)},
          {"periods", write(folding.periods)},
          {"cells", cells}};
}

Json write_findings(const Certificate& certificate) {
  const auto& strata = certificate.strata;
  const auto& quotient = certificate.quotient;
  return {{"proved", true},
          {"method", method_name(certificate.strategy)},
          {"strategy", write_strategy(certificate.strategy)},
          {"generating_function", strata ? Json(generating_function(*strata)) : Json()},
          {"stratification", strata ? write(*strata) : Json()},
          {"quotient_order", quotient ? Json(std::to_string(quotient->order)) : Json()},
          {"p_classes", quotient ? Json(std::to_string(quotient->p_classes)) : Json()}};
}

Json write_all(const Certificate& certificate) {
  const Game& game = certificate.game;
  Json all = write_findings(certificate);
  all["format"] = kFormat;
  all["version"] = Certificate::kVersion;
  all["game"] = {{"dimensions", std::to_string(game.dimensions)},
                 {"rules", write(game.rules)},
                 {"defeated", write(game.defeated)},
                 {"misere", game.misere}};
  all["checksum"] = Checksum::of(all.dump());
  return all;
}

i64 read_number(const Json& value) {
  constexpr std::size_t kMostCharacters = 11;
  const auto& text = value.get_ref<const std::string&>();
  require(is_integer(text) && text.size() <= kMostCharacters &&
              std::abs(std::stoll(text)) <= kLargestEntry,
          "has a number that is garbled or past 2^30");
  return std::stoll(text);
}

template <class Read>
auto read_list(const Json& list, Read read) {
  std::vector<decltype(read(list))> items;
  for (const Json& item : list.get_ref<const Json::array_t&>()) items.push_back(read(item));
  return items;
}

Vec read_vector(const Json& list) { return read_list(list, read_number); }

Node read_node(const Json& node) {
  if (node.is_string()) return {.test = {}, .is_p = node == "P"};
  return {.test = {read_vector(node.at("form")), read_number(node.at("constant"))},
          .otherwise = static_cast<std::size_t>(read_number(node.at("otherwise")))};
}

Strategy read_strategy(const Json& method, const Json& data) {
  if (method == "squarefree") return NimValues{read_vector(data.at("values"))};
  if (method == "polyhedral") {
    const auto read_tree = [](const Json& tree) { return read_list(tree, read_node); };
    return Pieces{read_vector(data.at("periods")), read_list(data.at("trees"), read_tree),
                  read_vector(data.at("tree_of"))};
  }
  require(method == "periodic", "names no method");
  Folding folding{read_vector(data.at("thresholds")), read_vector(data.at("periods")), {}};
  for (const char cell : data.at("cells").get_ref<const std::string&>())
    folding.cells.push_back(p_if(cell == 'P'));
  return folding;
}

Game read_game(const Json& game) {
  try {
    return make_game(static_cast<std::size_t>(read_number(game.at("dimensions"))),
                     read_list(game.at("rules"), read_vector),
                     read_list(game.at("defeated"), read_vector), game.at("misere").get<bool>());
  } catch (const Refusal& refusal) {
    throw Mismatch(fmt::format("the certificate has no proper game: {}", refusal.what()));
  }
}

Reproved check(const Json& stored, const Deadline& deadline) {
  require(stored.at("format") == kFormat, "is not one of nimbit's");
  if (const Json& version = stored.at("version");
      version.is_number_unsigned() && version > Certificate::kVersion) {
    throw Refusal(
        fmt::format("the certificate is of format {}, and this nimbit reads up to {}; upgrade it",
                    version.dump(), Certificate::kVersion));
  }
  Game game = read_game(stored.at("game"));
  Strategy strategy = read_strategy(stored.at("method"), stored.at("strategy"));
  const Proof proof = prove(game, strategy, deadline);
  if (proof.failure) {
    throw Mismatch(
        fmt::format("the certificate is false: what it says of {} does not follow from the options",
                    describe(*proof.failure)));
  }
  const Json expected = write_all(Certificate::of(game, std::move(strategy), deadline));
  // A certificate from elsewhere may omit the derived members, but those present must be right.
  for (const auto& [key, value] : stored.items()) {
    require(key == "checksum" || (expected.contains(key) && expected[key] == value),
            fmt::format("was altered: its {} is not what its strategy gives", Json(key).dump()));
  }
  require(!stored.contains("checksum") || stored == expected,
          "was altered: it does not match its checksum");
  return {std::move(game), proof.cases};
}

}  // namespace

Certificate Certificate::of(Game game, Strategy proved, const Deadline& deadline) {
  Certificate certificate{std::move(game), std::move(proved)};
  certificate.strata = stratify(certificate.strategy, deadline);
  if (certificate.strata)
    check_strata(*certificate.strata, certificate.strategy, certificate.game.dimensions);
  certificate.quotient = quotient_of(certificate.strategy, deadline);
  return certificate;
}

std::string Certificate::findings() const { return write_findings(*this).dump(); }

std::string Certificate::json() const {
  const Json all = write_all(*this);
  std::string text;
  for (const auto& [key, value] : all.items())
    text += fmt::format("{}\n  \"{}\": {}", text.empty() ? '{' : ',', key, value.dump());
  return text + "\n}\n";
}

Reproved check_certificate(std::string_view json, const Deadline& deadline) {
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
    return check(Json::parse(json, watch), deadline);
  } catch (const Json::exception& error) {
    throw Mismatch(fmt::format("the certificate is damaged: {:.200}", error.what()));
  }
}

}  // namespace nimbit::lattice
