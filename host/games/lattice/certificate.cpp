#include "host/games/lattice/certificate.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/games/certificate/stored.hpp"
#include "host/games/lattice/proof.hpp"

namespace nimbit::lattice {
namespace {

using namespace stored;

static_assert(kLargestEntry <= kLargestNumber);

Json write_vectors(const std::vector<Vec>& vectors) { return write_list(vectors, write_vector); }

Json write_stratum(const Stratum& stratum) {
  Json object;
  object["offsets"] = write_vectors(stratum.offsets);
  object["generators"] = write_vectors(stratum.generators);
  return object;
}

Json write_test(const HalfSpace& half) {
  return {{"form", write_vector(half.form)}, {"constant", half.constant.get_str()}};
}

Json write_node(const Node& node) {
  if (node.is_leaf()) return node.is_p ? "P" : "N";
  Json test = write_test(node.test);
  test["otherwise"] = std::to_string(node.otherwise);
  return test;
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

}  // namespace

Certificate Certificate::of(FiniteRules game, Strategy proved, const Deadline& deadline) {
  Certificate certificate{std::move(game), std::move(proved)};
  certificate.strata = stratify(certificate.strategy, deadline);
  if (certificate.strata)
    check_strata(*certificate.strata, certificate.strategy, certificate.game.dimensions);
  certificate.quotient = quotient_of(certificate.strategy, deadline);
  return certificate;
}

Json write_findings(const Certificate& certificate) {
  Json findings = write_consequences(certificate.strata, certificate.quotient);
  findings["proved"] = true;
  findings["method"] = method_name(certificate.strategy);
  findings["strategy"] = write_strategy(certificate.strategy);
  return findings;
}

std::string Certificate::json() const { return text_of(with_game(write_findings(*this), game)); }

Json write_consequences(const std::optional<std::vector<Stratum>>& strata,
                        const std::optional<Quotient>& quotient) {
  return {{"generating_function", strata ? Json(generating_function(*strata)) : Json()},
          {"stratification", strata ? write_list(*strata, write_stratum) : Json()},
          {"quotient_order", quotient ? Json(std::to_string(quotient->order)) : Json()},
          {"p_classes", quotient ? Json(std::to_string(quotient->p_classes)) : Json()}};
}

Json with_game(Json findings, const FiniteRules& game) {
  findings["game"] = {{"dimensions", std::to_string(game.dimensions)},
                      {"rules", write_vectors(game.moves)},
                      {"defeated", write_vectors(game.defeated)},
                      {"misere", game.play.misere}};
  return findings;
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

Reproved reproved_for(const FiniteRules& game, u64 cases) {
  return {.scope = fmt::format("{}all positions of {}",
                               game.play.grundy ? "the Grundy values of " : "", describe(game)),
          .cases = cases,
          .remark = fmt::format("proved again, in {} cases", cases)};
}

Reproved check_strategy(const Json& file, const Deadline& deadline) {
  const FiniteRules game = read_game(file.at("game"));
  Strategy strategy = read_strategy(file.at("method"), file.at("strategy"));
  const Proof proof = prove(game, strategy, deadline);
  if (proof.failure) {
    throw Mismatch(
        fmt::format("the certificate is false: what it says of {} does not follow from the options",
                    describe(*proof.failure)));
  }
  const Certificate proved = Certificate::of(game, std::move(strategy), deadline);
  compare(file, with_game(write_findings(proved), game));
  return reproved_for(game, proof.cases);
}

}  // namespace nimbit::lattice
