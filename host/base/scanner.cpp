#include "host/base/scanner.hpp"

#include <algorithm>
#include <array>

#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

// Each of the characters on the left, which are in UTF-8, stands for the text on the right.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kPlainForms{{
    {"\u00A0\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F\u3000",
     " "},
    {"\u2010\u2013\u2212\uFE63\uFF0D", "-"},
    {"\u201C\u201D", "\""},
    {"\u200B\uFEFF", ""},
    {"\u2264", "<="},
    {"\u2265", ">="},
    {"\u2260", "!="},
    {"\u2192\u21A6", "->"},
}};

}  // namespace

std::string plain_text(std::string_view text) {
  std::string plain;
  plain.reserve(text.size());
  while (!text.empty()) {
    const auto lead = static_cast<u8>(text[0]);
    const std::size_t length = lead < 0xC0 ? 1 : lead < 0xE0 ? 2 : 3;
    std::string_view symbol = text.substr(0, length);
    text.remove_prefix(symbol.size());
    for (std::size_t i = 0; symbol.size() == length && length > 1 && i < kPlainForms.size(); ++i) {
      if (kPlainForms[i].first.find(symbol) == std::string_view::npos) continue;
      symbol = kPlainForms[i].second;
      break;
    }
    // The full-width digits of East Asian keyboards.
    if (symbol.size() == 3 && symbol >= "\uFF10" && symbol <= "\uFF19")
      symbol = std::string_view("0123456789").substr(static_cast<u8>(symbol[2]) % 16 % 10, 1);
    plain += symbol;
  }
  return plain;
}

std::string_view Scanner::name() const {
  if (!is_letter(text_[next_])) return {};
  std::size_t end = next_;
  while (is_letter(text_[end]) || is_digit(text_[end]) || text_[end] == '_') ++end;
  return rest().substr(0, end - next_);
}

std::string_view Scanner::number() const {
  std::size_t end = next_;
  const auto take_digits_after = [&](std::string_view mark) {
    if (text_.compare(end, mark.size(), mark) != 0 || !is_digit(text_[end + mark.size()]))
      return false;
    end += mark.size();
    while (is_digit(text_[end]) || (text_[end] == '_' && is_digit(text_[end + 1]))) ++end;
    return true;
  };
  if (!take_digits_after("")) return {};
  take_digits_after(".");
  for (const std::string_view mark : {"e", "e+", "E", "E+"}) {
    if (!is_letter(text_[end]) || take_digits_after(mark)) break;
  }
  return rest().substr(0, end - next_);
}

bool Scanner::take(std::string_view token) {
  if (text_[next_] != token[0] || !rest().starts_with(token)) return false;
  spelling += token;
  skip(token.size());
  return true;
}

void Scanner::skip(std::size_t length) {
  next_ = end_ = next_ + length;
  while (is_space(text_[next_])) ++next_;
}

}  // namespace nimbit
