// The baseline for a census: one game after another, one position at a time, on one thread.
// Usage: plain_census LARGEST_MOVE
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <iostream>

namespace {

using Number = std::uint64_t;

// A window holds the last outcomes, the newest lowest, with 1 for a P-position.
struct Game {
  Number moves;
  Number width;  // a 1 for each place in a window

  [[nodiscard]] Number after(Number window) const {
    return (2 * window + ((window & moves) == 0 ? 1 : 0)) & width;
  }

  // By Brent's method.
  [[nodiscard]] Number period() const {
    Number window = 0;
    for (Number patience = 1;; patience *= 2) {
      const Number saved = window;
      for (Number steps = 1; steps <= patience; ++steps) {
        window = after(window);
        if (window == saved) return steps;
      }
    }
  }

  // The steps until a window equals the one a period later.
  [[nodiscard]] Number steps_to_cycle(Number period) const {
    Number late = 0;
    for (Number i = 0; i < period; ++i) late = after(late);
    Number steps = 0;
    for (Number early = 0; early != late; early = after(early), late = after(late)) ++steps;
    return steps;
  }
};

}  // namespace

int main(int argc, char** argv) {
  const Number largest = argc == 2 ? std::strtoull(argv[1], nullptr, 10) : 0;
  if (largest < 1 || largest > 40) {
    std::cerr << "usage: plain_census LARGEST_MOVE, from 1 to 40\n";
    return 2;
  }
  const Number width = (Number{1} << largest) - 1;
  Number longest = 0;
  Number periods = 0;
  Number preperiods = 0;
  for (Number moves = width / 2 + 1; moves <= width; ++moves) {
    const Game game{moves, width};
    const Number period = game.period();
    longest = std::max(longest, period);
    periods += period;
    // The last exception takes `largest` more steps to leave the window.
    preperiods += std::max(game.steps_to_cycle(period), largest) - largest;
  }
  std::cout << periods << ' ' << longest << ' ' << preperiods << '\n';
}
