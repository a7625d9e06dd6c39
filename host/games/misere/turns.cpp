#include "host/games/misere/turns.hpp"

namespace nimbit::misere {

bool Turns::run(const Attempt& by_quotient, const Attempt& by_search, double seconds,
                const RunOptions& options) {
  constexpr double kShortestTurn = 0.05;
  const Deadline whole = options.deadline(seconds);
  auto& [quotient, search] = methods_;
  while (!quotient.is_out || !search.is_out) {
    const bool is_quotient =
        search.is_out ||
        (!quotient.is_out && quotient.seconds / quotient.share <= search.seconds / search.share);
    Account& method = is_quotient ? quotient : search;
    // An interrupted step is begun again, so turns grow until the longest step fits into one.
    const double turn = quotient.is_out || search.is_out ? Deadline::kNever
                                                         : std::max(kShortestTurn, method.seconds);
    const Deadline deadline = options.deadline(
        std::min({turn, whole.seconds_left(), method.most_seconds - method.seconds}));
    try {
      (is_quotient ? by_quotient : by_search)(deadline);
      method.seconds += deadline.seconds_spent();
      return is_quotient;
    } catch (const Undecided& error) {
      method.seconds += deadline.seconds_spent();
      method.reason = error.what();
      method.is_out = deadline.seconds_left() >= 0 || method.seconds >= method.most_seconds;
    }
    if (whole.seconds_left() < 0) break;
  }
  throw Undecided(quotient.reason + (search.reason.empty() ? "" : "; " + search.reason));
}

}  // namespace nimbit::misere
