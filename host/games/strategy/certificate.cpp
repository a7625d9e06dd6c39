// The findings of `strategy` as JSON, and their proof from a certificate (docs/formats.md).
#include "host/games/certificate/stored.hpp"
#include "host/games/lattice/proof.hpp"
#include "host/games/sectors/proof.hpp"
#include "host/games/strategy/findings.hpp"

namespace nimbit::lattice {
namespace {

using namespace stored;

static_assert(kLargestEntry <= kLargestNumber);

Json write_vectors(const std::vector<Vec>& vectors) { return write_list(vectors, write_vector); }

Json write_stratum(const Stratum& stratum) {
  return {{"offsets", write_vectors(stratum.offsets)},
          {"generators", write_vectors(stratum.generators)}};
}

Json write_node(const Node& node) {
  if (node.is_leaf()) return node.is_p ? "P" : "N";
  return {{"form", write_vector(node.test.form)},
          {"constant", node.test.constant.get_str()},
          {"otherwise", std::to_string(node.otherwise)}};
}

Json write_tree(const Tree& tree) { return write_list(tree, write_node); }

Json write_strategy(const Strategy& strategy) {
  if (const auto* nim = std::get_if<NimValues>(&strategy))
    return {{"values", write_vector(nim->values)}};
  if (const auto* pieces = std::get_if<Pieces>(&strategy)) {
    return {{"periods", write_vector(pieces->periods)},
            {"trees", write_list(pieces->trees, write_tree)},
            {"tree_of", write_vector(pieces->tree_of)}};
  }
  const auto& folding = std::get<Folding>(strategy);
  std::string cells;
  for (const Outcome cell : folding.cells) cells += cell == Outcome::kP ? 'P' : 'N';
  return {{"thresholds", write_vector(folding.thresholds)},
          {"periods", write_vector(folding.periods)},
          {"cells", cells}};
}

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
  Folding folding{read_vector(data.at("thresholds")), read_vector(data.at("periods")), {}};
  for (const char cell : data.at("cells").get_ref<const std::string&>())
    folding.cells.push_back(p_if(cell == 'P'));
  return folding;
}

// A cell of sectors is stored as the character whose place in this text is its value.
std::string_view alphabet(bool grundy) {
  return grundy ? "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ" : "PN";
}

Json write_description(const sectors::Description& description, bool grundy) {
  const auto write_cells = [&](const std::vector<sectors::Value>& cells) {
    std::string text;
    for (const sectors::Value value : cells) text += alphabet(grundy).at(value);
    return text;
  };
  const auto write_strip = [&](const sectors::Strip& strip) -> Json {
    return {{"ray", write_vector({strip.wall.x, strip.wall.y})},
            {"low", std::to_string(strip.low)},
            {"high", std::to_string(strip.high)},
            {"repeat", std::to_string(strip.repeat)},
            {"cells", write_cells(strip.cells)}};
  };
  const auto write_pattern = [&](const sectors::Pattern& pattern) -> Json {
    return {{"width", std::to_string(pattern.lattice.width)},
            {"shift", std::to_string(pattern.lattice.shift)},
            {"height", std::to_string(pattern.lattice.height)},
            {"cells", write_cells(pattern.cells)}};
  };
  return {{"grundy", grundy},
          {"core", std::to_string(description.core)},
          {"strips", write_list(description.strips, write_strip)},
          {"patterns", write_list(description.patterns, write_pattern)}};
}

sectors::Description read_description(const Json& data, bool grundy) {
  const auto read_cells = [&](const Json& part) {
    std::vector<sectors::Value> cells;
    for (const char cell : part.at("cells").get_ref<const std::string&>()) {
      const std::size_t value = alphabet(grundy).find(cell);
      require(value != std::string_view::npos,
              grundy ? "has a cell that is no digit or letter" : "has a cell that is not P or N");
      cells.push_back(static_cast<sectors::Value>(value));
    }
    return cells;
  };
  const auto read_strip = [&](const Json& strip) {
    const Vec wall = read_vector(strip.at("ray"));
    require(wall.size() == 2, "has a wall that is not a pair of numbers");
    return sectors::Strip{.wall = sectors::as_point(wall),
                          .low = read_number(strip.at("low")),
                          .high = read_number(strip.at("high")),
                          .repeat = read_number(strip.at("repeat")),
                          .cells = read_cells(strip)};
  };
  const auto read_pattern = [&](const Json& pattern) {
    return sectors::Pattern{.lattice = {.width = read_number(pattern.at("width")),
                                        .shift = read_number(pattern.at("shift")),
                                        .height = read_number(pattern.at("height"))},
                            .cells = read_cells(pattern)};
  };
  return {.strips = read_list(data.at("strips"), read_strip),
          .patterns = read_list(data.at("patterns"), read_pattern),
          .core = read_number(data.at("core"))};
}

Json write_sector(const Sector& sector) {
  const auto write_pair = [](const Sector::Vector& x) { return write_vector({x[0], x[1]}); };
  return {{"from", write_pair(sector.from)},
          {"to", write_pair(sector.to)},
          {"lattice", Json::array({write_pair(sector.lattice[0]), write_pair(sector.lattice[1])})},
          {"density", sector.density}};
}

// What is unknown is null.
Json write_findings(const Findings& found, Scope scope) {
  Json object{{"proved", true}, {"method", found.method()}};
  if (!found.sectors.empty()) object["sectors"] = write_list(found.sectors, write_sector);
  if (scope != Scope::kFull && !found.sectors.empty()) return object;
  const auto& quotient = found.quotient;
  object["quotient_order"] = quotient ? Json(std::to_string(quotient->order)) : Json();
  object["p_classes"] = quotient ? Json(std::to_string(quotient->p_classes)) : Json();
  if (scope != Scope::kFull) return object;
  object["generating_function"] = found.strata ? Json(generating_function(*found.strata)) : Json();
  object["stratification"] = found.strata ? write_list(*found.strata, write_stratum) : Json();
  const auto* description = std::get_if<sectors::Description>(&found.proved);
  object["strategy"] = description != nullptr
                           ? write_description(*description, found.game.play.grundy)
                           : write_strategy(std::get<Strategy>(found.proved));
  return object;
}

// A certificate lists only the sectors that follow from its own proof.
Json write_certificate(const Findings& found) {
  Json contents = write_findings(found, Scope::kFull);
  if (std::holds_alternative<Strategy>(found.proved)) contents.erase("sectors");
  contents["game"] = {{"dimensions", std::to_string(found.game.dimensions)},
                      {"rules", write_vectors(found.game.moves)},
                      {"defeated", write_vectors(found.game.defeated)},
                      {"misere", found.game.play.misere}};
  return contents;
}

FiniteRules read_game(const Json& game) {
  try {
    return validated({.dimensions = static_cast<std::size_t>(read_number(game.at("dimensions"))),
                      .moves = read_list(game.at("rules"), read_vector),
                      .play = {.misere = game.at("misere").get<bool>()},
                      .defeated = read_list(game.at("defeated"), read_vector)});
  } catch (const Refusal& refusal) {
    throw Mismatch(fmt::format("the certificate has no proper game: {}", refusal.what()));
  }
}

}  // namespace

std::string Findings::json() const { return write_findings(*this, scope).dump(); }

std::string Findings::certificate() const { return text_of(write_certificate(*this)); }

Reproved check_strategy(const Json& file, const Deadline& deadline) {
  Findings read{.game = read_game(file.at("game")), .proved = {}};
  const Json& data = file.at("strategy");
  if (file.at("method") == "sectors") {
    read.game.play.grundy = data.at("grundy").get<bool>();
    if (const auto obstacle = sectors::obstacle(read.game))
      throw Mismatch("the certificate has sectors, which do not suit its game: " + *obstacle);
    const auto& description =
        read.proved.emplace<sectors::Description>(read_description(data, read.game.play.grundy));
    const auto [failure, cases] = prove(read.game, description, deadline);
    require(!failure, "is false: " + failure.value_or(""));
    read.cases = cases;
    const auto states = [&](const char* key) { return file.contains(key) && !file[key].is_null(); };
    if (!states("generating_function") && !states("stratification")) read.scope = Scope::kSummary;
  } else {
    read.proved = read_strategy(file.at("method"), data);
    const auto [failure, cases] = prove(read.game, std::get<Strategy>(read.proved), deadline);
    require(!failure, fmt::format("is false: what it says of {} does not follow from the options",
                                  describe(failure.value_or(LongPoint()))));
    read.cases = cases;
  }
  read.add_consequences(deadline);
  if (!read.notes.empty()) throw Undecided("its strata would have more than 2^20 offsets");
  compare(file, write_certificate(read));
  return {.scope = read.subject(),
          .cases = read.cases,
          .remark = fmt::format("proved again, in {} cases", read.cases)};
}

}  // namespace nimbit::lattice
