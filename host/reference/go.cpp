#include "host/reference/go.hpp"

#include <map>
#include <string>

namespace nimbit::reference {
namespace {

constexpr char kEmpty = '.';
constexpr char kEdge = '|';

char opponent(char colour) { return colour == 'X' ? 'O' : 'X'; }

bool remove_if_dead(std::string& board, std::size_t point) {
  const std::size_t left = board.find_last_not_of(board[point], point);
  const std::size_t right = board.find_first_not_of(board[point], point);
  if (board[left] == kEmpty || board[right] == kEmpty) return false;
  board.replace(left + 1, right - left - 1, right - left - 1, kEmpty);
  return true;
}

bool play_if_legal(std::string& board, std::size_t point, char colour) {
  if (board[point] != kEmpty) return false;
  std::string after = board;
  after[point] = colour;
  for (const std::size_t neighbour : {point - 1, point + 1}) {
    if (after[neighbour] == opponent(colour)) remove_if_dead(after, neighbour);
  }
  if (remove_if_dead(after, point)) return false;
  board = after;
  return true;
}

}  // namespace

Play play_go(std::uint64_t n) {
  std::vector<std::string> boards;
  std::string board = kEdge + std::string(n, kEmpty) + kEdge;
  std::map<std::string, std::uint64_t> first_seen;
  char colour = 'X';
  for (std::uint64_t move = 0;; ++move, colour = opponent(colour)) {
    const auto [entry, fresh] = first_seen.try_emplace(board + colour, move);
    boards.push_back(board.substr(1, n));
    if (!fresh) return {boards, move - entry->second};
    // A player with no legal point passes.
    for (std::size_t i = 0; i < n; ++i) {
      if (play_if_legal(board, colour == 'X' ? 1 + i : n - i, colour)) break;
    }
  }
}

}  // namespace nimbit::reference
