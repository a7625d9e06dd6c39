#include "host/base/parser.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/expression_parser.hpp"
#include "host/base/long_numbers.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

// `spelling` is that of the expression alone.
void refuse_plain_arithmetic(const Expression& expression, std::string spelling,
                             const Grammar& grammar) {
  if (grammar.source == Grammar::Source::kOption || expression.size() < 3 ||
      spelling.find_first_not_of("0123456789+-/()") < spelling.size()) {
    return;
  }
  std::ranges::replace_if(
      spelling, [](char symbol) { return !is_digit(symbol); }, ' ');
  throw BadExpression(fmt::format(
      "joins plain numbers with +, - or /; write {} for one number, or give {} one by one",
      describe_long(evaluate(expression)), in_quotes(trim(spelling))));
}

// "1<=k,l<=2" may bound each variable on one side, or both on both sides. The arguments are the
// spellings of two conditions that a comma joins.
void refuse_shared_bounds(std::string_view first, std::string_view second) {
  const std::string_view low = first.substr(0, first.size() - 1);
  const std::string_view high = second.substr(1);
  const std::string_view sign_before = low.substr(low.find_last_not_of("<>=!") + 1);
  const std::string_view sign_after = high.substr(0, high.find_first_not_of("<>=!"));
  // In "k<x,l<y" the comma stands between a heap and a variable, which nobody would list together.
  const bool are_variables =
      is_letter(first.back()) && is_letter(second[0]) &&
      is_variable(first.substr(low.size())) == is_variable(second.substr(0, 1)) &&
      first.back() != second[0] && low.empty() == sign_before.empty() &&
      high.empty() == sign_after.empty();
  if (!are_variables ||
      (!low.empty() && !high.empty() &&
       (sign_before[0] != sign_after[0] || sign_after[0] == '=' || sign_after[0] == '!')))
    return;
  throw BadExpression(
      fmt::format("does not say whether its bounds are for one variable or for both; write "
                  "'{0}{1}{2}, {0}{3}{2}' for both, "
                  "or '{0}{1} && {3}{2}'",
                  low, first.back(), high, second[0]));
}

class ListParser {
 public:
  ListParser(std::string_view text, const Grammar& grammar)
      : grammar_(grammar), parser_(text, grammar), input_(parser_.input) {}

  std::vector<Item> list() {
    const std::string_view closer = take_opening();
    if (is_at_end_of_items()) throw BadExpression("is empty");
    std::vector<Item> items;
    bool has_commas = false;
    bool has_spaces = false;
    std::string as_numbers;
    std::string as_vectors;
    while (true) {
      items.push_back(item(items.empty()));
      as_numbers += items.back().text;
      as_vectors += items.back().text;
      if (is_at_end_of_items()) break;
      as_numbers += ',';
      as_vectors += input_.sees(",") ? "," : ") (";
      if (input_.take(",")) {
        has_commas = true;
      } else if (!input_.sees("([")) {
        if (!input_.is_after_space()) parser_.unexpected();
        has_spaces = has_spaces || !items.back().is_enclosed;
      }
    }
    if (!closer.empty()) parser_.expect(closer);
    input_.take("$");
    parser_.expect_end();
    // "2,1 1,3" could be two vectors or four numbers.
    if (has_commas && has_spaces) {
      throw BadExpression(
          fmt::format("mixes commas and spaces; write {} for numbers, or {} for vectors",
                      in_quotes(as_numbers), in_quotes('(' + as_vectors + ')')));
    }
    return items;
  }

  std::vector<std::pair<std::string, Entry>> definitions() {
    std::vector<std::pair<std::string, Entry>> all;
    do {
      std::string name = take_name_and_sign();
      if (name.empty()) throw MalformedExpression("is not a list of names with their ranges");
      all.emplace_back(std::move(name), entry(false));
    } while (input_.take(","));
    parser_.expect_end();
    return all;
  }

  // Reads a rule up to its arrow.
  std::vector<std::string> position() {
    std::vector<std::string> names;
    const bool is_enclosed = input_.take("(");
    do {
      names.push_back(parser_.next_name());
      input_.skip(names.back().size());
    } while (!names.back().empty() && input_.take(","));
    if (names.back().empty() || (is_enclosed && !input_.take(")")) || !input_.take("->"))
      throw BadExpression("does not begin with the names of a position, as in \"(x,y) -> ...\"");
    if (is_at_end_of_items()) throw BadExpression("has no option after its arrow");
    return names;
  }

 private:
  // Takes "NAME =", and returns the name. It is empty if the text goes on in another way.
  std::string take_name_and_sign() {
    const std::string_view name = input_.name();
    const std::string_view after = trim(input_.rest().substr(name.size()));
    if (name.empty() || !after.starts_with('=') || after.starts_with("==")) return "";
    input_.skip(name.size());
    input_.take("=");
    return std::string(name);
  }

  // Takes what stands before the items of a list from Python or TeX, and returns its closing token.
  std::string_view take_opening() {
    input_.take("$");
    const bool is_named = !take_name_and_sign().empty();
    input_.take("$");
    if (input_.take("{")) return "}";
    if (input_.take("\\{")) return "\\}";
    // The first bracket of "[2,1],[1,3]" belongs to a vector.
    const std::size_t end = input_.sees("[") ? parser_.next_group().end : 0;
    if (end != 0 && input_.text().find_first_not_of("$ \t\r\n", end) == std::string::npos) {
      input_.take("[");
      return "]";
    }
    if (is_named) throw MalformedExpression("has a single =, and no set in braces after it");
    return "";
  }

  [[nodiscard]] bool is_at_end_of_items() const {
    return input_.rest().empty() || input_.sees("}]\\$");
  }

  Item item(bool is_first) {
    Item item;
    input_.spelling.clear();
    const ExpressionParser::Group group = parser_.next_group();
    if (grammar_.has_options) {
      option(item, group, is_first);
    } else if (parser_.sees_word()) {
      item.word = parser_.next_name();
      input_.take(input_.name());
      if (input_.take(":")) item.entries.push_back({parser_.expression(true)});
    } else if (group.is_vector) {
      const std::string_view closer = take_bracket();
      do {
        item.entries.push_back(entry(false));
      } while (input_.take(","));
      item.condition = conditions(false);
      parser_.expect(closer);
    } else {
      item.entries.push_back(entry(true));
      item.condition = conditions(true);
      if (!item.condition.empty() && !is_first) {
        throw BadExpression(
            "does not say which entries its condition is for; write a family of vectors as "
            "\"(k,l : k<l)\", and a number beside a family as \"1,(k : k>5)\"");
      }
    }
    item.is_enclosed = group.end == input_.end();
    item.text = input_.spelling;
    if (item.is_enclosed) item.text = item.text.substr(1, item.text.size() - 2);
    return item;
  }

  // Takes an opening bracket, and returns the one that closes it.
  std::string_view take_bracket() {
    const std::string_view closer = input_.sees("(") ? ")" : "]";
    input_.take(input_.rest().substr(0, 1));
    return closer;
  }

  void option(Item& item, ExpressionParser::Group group, bool is_first) {
    // The first brackets of "(x,1)|(x,y-1)" belong to a part.
    const bool is_enclosed =
        group.is_vector &&
        !trim(std::string_view(input_.text()).substr(group.end)).starts_with('|');
    const std::string_view closer = is_enclosed ? take_bracket() : "";
    do {
      item.parts.push_back(part(is_enclosed));
    } while (input_.take("|"));
    item.condition = conditions(!is_enclosed);
    if (is_enclosed) return parser_.expect(closer);
    if (!item.condition.empty() && !(is_first && is_at_end_of_items())) {
      throw BadExpression(
          "does not say which options its condition is for; put each option in parentheses with "
          "its condition, as in \"n-1, (n-k : 2k<n)\"");
    }
  }

  OptionPart part(bool is_enclosed) {
    OptionPart part{.is_nim_heap = input_.take("*")};
    const std::string_view closer = parser_.next_group().is_vector ? take_bracket() : "";
    is_enclosed = is_enclosed || !closer.empty();
    do {
      part.entries.push_back(parser_.expression(!is_enclosed));
    } while (is_enclosed && input_.take(","));
    if (input_.sees(".")) throw BadExpression("has a range; write a family, as in (n-k : k<=3)");
    if (!closer.empty()) parser_.expect(closer);
    return part;
  }

  Entry entry(bool in_list) {
    if (input_.sees(",)") || is_at_end_of_items())
      throw BadExpression("has an empty entry; remove the spare comma");
    Entry entry{value(in_list)};
    if (input_.take("..")) entry.last = value(in_list);
    return entry;
  }

  Expression value(bool in_list) {
    const std::size_t start = input_.spelling.size();
    Expression expression = parser_.expression(in_list);
    refuse_plain_arithmetic(expression, input_.spelling.substr(start), grammar_);
    return expression;
  }

  // Joins the conditions after a colon with &&. The result is empty if there is no colon.
  Expression conditions(bool in_list) {
    const std::size_t colon = input_.place();
    if (!input_.take(":")) return {};
    Fraction all;
    std::string previous;
    do {
      const std::size_t start = input_.spelling.size();
      Fraction one{input_.sees(")") ? Expression() : parser_.expression(in_list)};
      if (!has_names(one.numerator)) {
        const bool is_range = in_list && previous.empty() && !input_.sees(":");
        throw BadExpression("has a condition that names no variable; for a range, write " +
                            (is_range ? parser_.respelled(colon, colon + 1, "..") : "FIRST..LAST"));
      }
      const std::string spelling = input_.spelling.substr(start);
      if (!previous.empty()) refuse_shared_bounds(previous, spelling);
      previous = spelling;
      if (!all.numerator.empty()) one = combine(Operation::kAnd, std::move(all), std::move(one));
      all = std::move(one);
    } while (!(in_list && grammar_.has_options) && input_.take(","));
    return std::move(all.numerator);
  }

  const Grammar& grammar_;
  ExpressionParser parser_;
  Scanner& input_;
};

}  // namespace

Expression parse_expression(std::string_view text, const Grammar& grammar, std::string* spelling) {
  ExpressionParser parser(text, grammar);
  Expression expression = parser.expression();
  parser.expect_end();
  if (spelling != nullptr) *spelling = parser.input.spelling;
  refuse_plain_arithmetic(expression, std::move(parser.input.spelling), grammar);
  return expression;
}

mpq_class parse_fraction(std::string_view text) {
  const Grammar grammar;
  ExpressionParser parser(text, grammar);
  const Fraction fraction = parser.fraction();
  parser.expect_end();
  const mpz_class denominator = fraction.denominator.empty() ? 1 : evaluate(fraction.denominator);
  if (denominator == 0) throw BadExpression("divides by zero");
  return mpq_class(evaluate(fraction.numerator)) / denominator;
}

std::vector<Item> parse_list(std::string_view text, const Grammar& grammar) {
  return ListParser(text, grammar).list();
}

bool is_rule(std::string_view text) { return plain_text(text).find("->") != std::string::npos; }

std::vector<Item> parse_rule(std::string_view text, Grammar grammar,
                             std::vector<std::string>& names) {
  grammar.has_options = true;
  ListParser parser(text, grammar);
  names = parser.position();
  return parser.list();
}

std::vector<std::pair<std::string, Entry>> parse_definitions(std::string_view text) {
  return ListParser(text, {.has_names = true}).definitions();
}

}  // namespace nimbit
