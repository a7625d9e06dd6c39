// There are two ways to find a misere outcome where heaps split, and nothing shows beforehand which
// is quicker. The quotient serves heaps of any size but may be infinite. The search of all smaller
// sums always ends, but is slow past some tens of beans. Both keep what they have found when they
// are interrupted, so they take turns until one has the answer. The quotient gets two thirds of the
// time. The answer is the same whichever finds it.
#pragma once

#include <array>
#include <functional>
#include <string>

#include "host/run/options.hpp"

namespace nimbit::misere {

class Turns {
 public:
  // It throws Undecided at the deadline, or earlier if it has reached a limit.
  using Attempt = std::function<void(const Deadline&)>;

  // The quotient drops out once it has had this much time in all calls together.
  explicit Turns(double quotient_seconds = Deadline::kNever) {
    methods_[0].most_seconds = quotient_seconds;
  }

  // Returns whether it was the quotient that finished. If neither does within `seconds`, it throws
  // Undecided with the reasons of both.
  bool run(const Attempt& by_quotient, const Attempt& by_search, double seconds,
           const RunOptions& options);

 private:
  struct Account {
    double share;
    double most_seconds = Deadline::kNever;
    double seconds = 0;    // spent so far
    bool is_out = false;   // it has reached a limit, and gets no more turns
    std::string reason{};  // why its last turn ended
  };

  std::array<Account, 2> methods_{{{.share = 2}, {.share = 1}}};
};

}  // namespace nimbit::misere
