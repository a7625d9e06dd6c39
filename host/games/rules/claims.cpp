#include "host/games/rules/claims.hpp"

#include "host/reference/lattice.hpp"

namespace nimbit {
namespace {

void require_claim(const Vec& x, std::string_view method, u32 claimed, u32 expected) {
  if (claimed == expected) return;
  throw Mismatch(fmt::format("position {}: the value is {} by {}, and {} by the reference",
                             describe(x), claimed, method, expected));
}

}  // namespace

reference::SubtractionGame reference_game(const FiniteRules& rules, const Vec& sizes) {
  std::vector<reference::Position> moves;
  for (const Vec& move : rules.moves) {
    if (std::ranges::equal(move, sizes, std::less{})) moves.emplace_back(move.begin(), move.end());
  }
  return {{sizes.begin(), sizes.end()}, moves, rules.play.grundy, rules.play.misere};
}

u64 compare_with_table(const FiniteRules& rules, const Vec& sizes, const ValueClaim& claim,
                       std::string_view method, const Deadline& deadline) {
  const reference::SubtractionGame game = reference_game(rules, sizes);
  reference::Table table(game);
  u64 compared = 0;
  for_each_cell(sizes, [&](const Vec& x) {
    deadline.tick(rules.moves.size() + 1);
    const u32 expected = cell_to_value(table.next(), rules.play.grundy);
    const std::optional<u32> claimed = claim(x);
    require_claim(x, method, claimed.value_or(expected), expected);
    if (claimed) ++compared;
  });
  return compared;
}

u64 compare_with_options(const FiniteRules& rules, const std::function<Vec(u64)>& draw,
                         const ValueClaim& claim, std::string_view method,
                         const RunOptions& options) {
  const auto [grundy, misere] = rules.play;
  const reference::LatticeGame game(rules.moves, rules.defeated, misere, grundy);
  const auto cell = [&](const Vec& x) {
    return value_to_cell(claim(x).value(), rules.play.grundy);
  };
  const u64 samples =
      (options.verify == Verify::kSample ? 4000 : 400'000) / (rules.moves.size() + 1) + 16;
  for (u64 sample = 0; sample < samples; ++sample) {
    check_not_stopped(options.stop);
    const Vec x = draw(sample);
    if (rules.is_defeated(x)) continue;
    require_claim(x, method, claim(x).value(),
                  cell_to_value(game.from_options(x, cell).value(), grundy));
  }
  return samples;
}

}  // namespace nimbit
