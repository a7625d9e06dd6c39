// The baselines for games with many moves: each by its usual simple method, on one thread.
// Usage: plain_games JOB N, or plain_games star N X Y for the moves (X,0) and (0,Y)
#include <algorithm>
#include <bit>
#include <cstdint>
#include <iostream>
#include <string>
#include <vector>

namespace {

using Number = std::uint64_t;

struct Move {
  Number x;
  Number y;

  bool operator==(const Move&) const = default;
};

// Each P-position marks those a square above it.
Number count_of_square_positions(Number size) {
  std::vector<bool> marked(size);
  Number count = 0;
  for (Number heap = 0; heap < size; ++heap) {
    if (marked[heap]) continue;
    for (Number above = heap + 1, odd = 3; above < size; above += odd, odd += 2)
      marked[above] = true;
    ++count;
  }
  return count;
}

Number total_of_square_values(Number size) {
  std::vector<std::uint16_t> values(size);
  std::vector<Number> offered_to(1 << 16, size);
  Number total = 0;
  for (Number heap = 0; heap < size; ++heap) {
    for (Number root = 1; root * root <= heap; ++root)
      offered_to[values[heap - root * root]] = heap;
    const auto mex = std::ranges::find_if(offered_to, [&](Number last) { return last != heap; });
    values[heap] = static_cast<std::uint16_t>(mex - offered_to.begin());
    total += values[heap];
  }
  return total;
}

// The values on each line are bits, and the mex is looked for a word at a time.
Number total_of_wythoff_values(Number side) {
  const Number pitch = 3 * side / 64 + 1;
  std::vector<Number> lines(4 * side * pitch);
  Number total = 0;
  for (Number x = 0; x < side; ++x) {
    for (Number y = 0; y < side; ++y) {
      Number* across = &lines[x * pitch];
      Number* down = &lines[(side + y) * pitch];
      Number* slant = &lines[(3 * side + x - y) * pitch];
      Number word = 0;
      while (~(across[word] | down[word] | slant[word]) == 0) ++word;
      const Number taken = across[word] | down[word] | slant[word];
      const Number mex = ~taken & (taken + 1);
      across[word] |= mex;
      down[word] |= mex;
      slant[word] |= mex;
      total += 64 * word + static_cast<Number>(std::countr_zero(mex));
    }
  }
  return total;
}

// i-MARK({1},{2,3}): a move takes one bean, or divides the heap by 2 or 3 without a remainder.
Number total_of_imark_values(Number size) {
  std::vector<std::uint8_t> values(size);
  Number total = 0;
  for (Number heap = 1; heap < size; ++heap) {
    unsigned taken = 1U << values[heap - 1];
    if (heap % 2 == 0) taken |= 1U << values[heap / 2];
    if (heap % 3 == 0) taken |= 1U << values[heap / 3];
    values[heap] = static_cast<std::uint8_t>(std::countr_one(taken));
    total += values[heap];
  }
  return total;
}

// Nim with the moves (k,l) for k <= l < 2k + 2. Each P-position marks a stretch of each later row.
Number count_of_cone_positions(Number side) {
  std::vector<std::uint8_t> marked(side * side);
  Number count = 0;
  for (Number cell = 0; cell < marked.size(); ++cell) {
    if (marked[cell] != 0) continue;
    const Number room = side - cell % side;
    std::fill_n(&marked[cell], room, 1);
    for (Number k = 1, below = cell + side; below < marked.size(); ++k, below += side) {
      marked[below] = 1;
      if (k < room) std::fill_n(&marked[below + k], std::min(k + 2, room - k), 1);
    }
    ++count;
  }
  return count;
}

// Moore's Nim on three heaps, in which a move takes from one heap or from two.
Number total_of_moore_values(Number side) {
  std::vector<std::uint16_t> values(side * side * side);
  std::vector<Number> offered_to(1 << 16, values.size());
  Number total = 0;
  for (Number cell = 0; cell < values.size(); ++cell) {
    const auto take_from = [&](Number first_stride, Number second_stride) {
      const Number first_heap = cell / first_stride % side;
      const Number second_heap = cell / second_stride % side;
      for (Number k = 1; k <= first_heap; ++k) {
        for (Number l = 0; l <= second_heap; ++l)
          offered_to[values[cell - k * first_stride - l * second_stride]] = cell;
      }
    };
    take_from(side * side, side);
    take_from(side, 1);
    take_from(1, side * side);
    while (offered_to[values[cell]] == cell) ++values[cell];
    total += values[cell];
  }
  return total;
}

std::vector<Move> misere_positions(Number side, const std::vector<Move>& moves) {
  std::vector<std::uint8_t> lost(side * side);
  std::vector<Move> positions;
  for (Number x = 0; x < side; ++x) {
    for (Number y = 0; y < side; ++y) {
      bool loses = false;
      for (const Move move : moves) {
        if (move.x > x || move.y > y) continue;
        loses = lost[(x - move.x) * side + y - move.y] == 0;
        if (!loses) break;
      }
      lost[x * side + y] = loses ? 1 : 0;
      if (loses) positions.push_back({x, y});
    }
  }
  return positions;
}

void settle_star(Number side, std::vector<Move> moves) {
  Number steps = 0;
  for (std::vector<Move> next; (next = misere_positions(side, moves)) != moves; ++steps)
    moves = next;
  std::cout << steps << ' ' << moves.size() << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  const std::string& job = words.at(0);
  const Number n = std::stoull(words.at(1));
  if (job == "squares") {
    std::cout << count_of_square_positions(n) << '\n';
  } else if (job == "squares-grundy") {
    std::cout << total_of_square_values(n) << '\n';
  } else if (job == "wythoff") {
    std::cout << total_of_wythoff_values(n) << '\n';
  } else if (job == "imark") {
    std::cout << total_of_imark_values(n) << '\n';
  } else if (job == "cone") {
    std::cout << count_of_cone_positions(n) << '\n';
  } else if (job == "moore") {
    std::cout << total_of_moore_values(n) << '\n';
  } else if (job == "star") {
    settle_star(n, {{0, std::stoull(words.at(3))}, {std::stoull(words.at(2)), 0}});
  } else {
    std::cerr << "no such job: " << job << '\n';
    return 2;
  }
  return 0;
}
