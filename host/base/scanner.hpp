// Cuts the text that a user wrote into tokens, for the parser: numbers, names and symbols.
#pragma once

#include <string>
#include <string_view>

namespace nimbit {

// The text with ASCII in the place of typographic spaces, digits, quotes, minus signs, arrows
// and signs of comparison.
std::string plain_text(std::string_view text);

// A *place* is an index into text().
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(plain_text(text)) { skip(0); }

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t place() const { return next_; }  // where the next token begins
  [[nodiscard]] std::size_t end() const { return end_; }     // where the last token ended
  [[nodiscard]] bool is_after_space() const { return next_ != end_; }
  [[nodiscard]] std::string_view rest() const { return std::string_view(text_).substr(next_); }

  // Whether the next token begins with one of these characters.
  [[nodiscard]] bool sees(std::string_view symbols) const {
    return next_ < text_.size() && symbols.find(text_[next_]) != std::string_view::npos;
  }

  // The next token if it is of that kind, and otherwise an empty text.
  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::string_view number() const;

  // Goes past the token if it is the next one, and adds it to `spelling`.
  bool take(std::string_view token);

  // Goes past `length` characters, and the spaces after them.
  void skip(std::size_t length);

  std::string spelling;  // the tokens that were taken, without spaces

 private:
  std::string text_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
};

}  // namespace nimbit
