#include "host/games/misere/verify.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/games/heaps/verify.hpp"
#include "kernels/table/tuning.hpp"

namespace nimbit::misere {
namespace {

// The reference looks at this many positions in a few milliseconds.
constexpr u64 kSampleWork = 20'000;

// The moves of the reference, without the empty heaps that they leave, which change no value, and
// would multiply the sums that it has to tell apart.
reference::Moves without_empty_heaps(reference::Moves moves) {
  return [moves = std::move(moves)](const std::vector<u64>& position) {
    std::vector<reference::Sum> options = moves(position);
    for (reference::Sum& option : options)
      std::erase_if(option, [](const std::vector<u64>& heap) { return heap[0] == 0; });
    return options;
  };
}

}  // namespace

reference::Moves reference_moves(const HeapRules& rules) {
  return [game = reference_game(rules, true)](const std::vector<u64>& position) {
    std::vector<reference::Sum> options;
    for (u64 smaller = 0; position.size() > 1 && smaller < position[0]; ++smaller)
      options.push_back({{smaller, 0}});
    if (position.size() > 1) return options;
    game.for_each_option(position[0], [&](u64 a, u64 b) {
      options.push_back(a == 0 ? reference::Sum{{b}} : reference::Sum{{a}, {b}});
    });
    return options;
  };
}

u64 verify_quotient(const QuotientSearch& search, const RunOptions& options) {
  constexpr u64 kThoroughFactor = 50;
  constexpr u64 kMostBeans = 40;
  if (options.verify == Verify::kOff || search.last_heap() == 0) return 0;
  const bool thorough = options.verify == Verify::kCross || options.checks_all();
  reference::SumSearch by_play(reference_moves(search.quotient().rules()), true,
                               kSampleWork * (thorough ? kThoroughFactor : 1));
  u64 compared = 0;
  std::vector<mpz_class> heaps;
  // Visits the partitions of `beans` whose parts are at most `largest`, until the work runs out.
  const std::function<bool(u64, u64)> compare = [&](u64 beans, u64 largest) {
    for (u64 heap = std::min(beans, largest); heap > 0; --heap) {
      heaps.emplace_back(heap);
      const bool goes_on = compare(beans - heap, heap);
      heaps.pop_back();
      if (!goes_on) return false;
    }
    if (beans > 0) return true;
    reference::Sum sum;
    for (const mpz_class& heap : heaps) sum.push_back({heap.get_ui()});
    const auto value = by_play.value(sum);
    if (value && (*value == 0) != search.quotient().monoid().is_p[search.image(heaps)])
      throw Mismatch(fmt::format("the quotient and the reference differ on the heaps {}", sum));
    compared += value ? 1U : 0U;
    return value.has_value();
  };
  for (u64 beans = 1; beans <= kMostBeans && compare(beans, search.last_heap());) ++beans;
  return compared;
}

GenusCheck::GenusCheck(const HeapRules& rules, const RunOptions& options)
    : search_(without_empty_heaps(reference_moves(rules)), true,
              options.checks_all()
                  ? kMaxU64
                  : 5 * kSampleWork +
                        static_cast<u64>(options.whole_check_seconds * tuning::kSumsInASecond),
              [stop = options.stop] { check_not_stopped(stop); }),
      is_over_(options.verify == Verify::kOff) {}

std::optional<u64> GenusCheck::value_of(const reference::Sum& sum) {
  const auto value = is_over_ ? std::nullopt : search_.value(sum);
  is_over_ = !value;
  return value;
}

void GenusCheck::check(u64 heap, const Genus& genus, bool with_twos) {
  reference::Sum sum{{heap}};
  // One value more than the genus shows has to alternate too.
  for (u64 twos = 0; twos <= (with_twos ? genus.misere.size() : 0); ++twos, sum.push_back({2, 0})) {
    const auto expected = value_of(sum);
    if (!expected) return;
    if (*expected != genus.with_twos(twos))
      throw Mismatch(fmt::format("heap {} has the genus {}, and the reference has {} in place {}",
                                 heap, genus.text(), *expected, twos));
  }
  ++verified_;
}

void GenusCheck::check_outcome(u64 heap, bool is_p) {
  const auto expected = value_of({{heap}});
  if (expected && (*expected == 0) != is_p)
    throw Mismatch(fmt::format("the reference has another outcome for heap {}", heap));
  verified_ += expected ? 1U : 0U;
}

}  // namespace nimbit::misere
