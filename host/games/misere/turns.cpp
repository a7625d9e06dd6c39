#include "host/games/misere/turns.hpp"

namespace nimbit::misere {

// An interrupted step is begun again, so turns grow until the longest step fits into one.
bool Turns::reach(const LongPoint& heaps, const Deadline& deadline) {
  const mpz_class largest = std::ranges::max(heaps);
  if (quotient.period() || largest <= quotient.last_heap()) return true;
  std::vector<u64> sum;
  for (const mpz_class& heap : heaps) sum.push_back(heap < kMaxU32 ? heap.get_ui() : kMaxU32);
  std::array<std::string, 2> reasons = limits_;
  for (; limits_[0].empty() || limits_[1].empty(); turn_seconds_ *= 2) {
    for (const std::size_t method : {0U, 1U}) {
      if (!limits_[method].empty()) continue;
      const double share = limits_[1 - method].empty() ? turn_seconds_ : Deadline::kNever;
      const bool is_last = method == 0 && 2 * share >= quotient_seconds;
      const Deadline turn =
          deadline.with_work(method == 0 ? std::min(2 * share, quotient_seconds) : share);
      try {
        if (method == 0) quotient.require(largest, turn);
        if (method == 1) search.of(sum, turn);
        return method == 0;
      } catch (const Undecided& error) {
        reasons[method] = error.what();
      }
      if (!turn.is_out_of_work() || is_last) limits_[method] = reasons[method];
    }
  }
  throw Undecided(fmt::to_string(fmt::join(reasons, "; ")));
}

}  // namespace nimbit::misere
