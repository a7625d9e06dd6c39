// Cuts text that nimbit wrote, and that arrives in pieces, back into its lines.
#pragma once

#include <string>
#include <string_view>

namespace nimbit {

class LineSplitter {
 public:
  // Calls take(line) for each line that ends in this piece.
  template <class Take>
  void add(std::string_view piece, Take&& take) {
    for (std::size_t end = 0; (end = piece.find('\n')) != std::string_view::npos;) {
      const std::string_view part = piece.substr(0, end);
      take(begun_.empty() ? part : std::string_view(begun_.append(part)));
      begun_.clear();
      piece.remove_prefix(end + 1);
    }
    begun_ += piece;
  }

 private:
  std::string begun_;
};

}  // namespace nimbit
