// The part of the parser that reads one expression. parser.hpp has the grammar.
#pragma once

#include "host/base/fraction.hpp"
#include "host/base/parser.hpp"
#include "host/base/scanner.hpp"

namespace nimbit {

// Both are for help and messages. The operators go from the loosest binding to the tightest.
std::string list_operators();
std::string list_functions();

class ExpressionParser {
 public:
  static constexpr u32 kDeepestNesting = 50;

  // The grammar has to outlive the parser.
  ExpressionParser(std::string_view text, const Grammar& grammar)
      : input(text), grammar_(grammar) {}

  // With `in_list`, a space outside parentheses may end the expression, and begin the next item.
  Expression expression(bool in_list = false);

  // Parses an expression whose value need not be whole.
  Fraction fraction() { return disjunction(); }

  // The next token in the grammar's case, if it is a name. Otherwise it is empty.
  [[nodiscard]] std::string next_name() const;
  [[nodiscard]] bool sees_word() const;

  struct Group {
    std::size_t end = 0;     // the place after the closing bracket, or 0 if there is none
    bool is_vector = false;  // it has square brackets, a comma, a range, a condition or a part
  };

  // Looks ahead at the group in brackets that begins with the next token.
  [[nodiscard]] Group next_group() const;

  void expect(std::string_view token);
  void expect_end();
  [[noreturn]] void unexpected() const;

  // The whole text, in quotes, with `middle` in the place of the characters from..to-1.
  [[nodiscard]] std::string respelled(std::size_t from, std::size_t to,
                                      std::string_view middle) const;

  Scanner input;

 private:
  Fraction disjunction();
  Fraction conjunction();
  Fraction comparison();
  Fraction sum();
  Fraction product();
  Fraction prefixed();
  Fraction operand();
  Fraction enclosed();
  Fraction number();
  Fraction named();
  Fraction call(const std::string& function, Operation operation);
  std::string index_of_term(std::size_t start);

  bool sees_unsigned_product(bool after_division);
  [[noreturn]] void refuse_unsigned_product(std::string_view problem) const;
  [[nodiscard]] std::string enclosing(std::size_t from, std::size_t to) const;
  [[nodiscard]] Fraction limited(Fraction result) const;

  const Grammar& grammar_;
  bool in_list_ = false;
  u32 depth_ = 0;
  std::size_t nodes_ = 0;  // in the expressions that are complete

  // If the last operand was a number: where it begins, and whether it ends an exponent.
  std::optional<std::size_t> number_start_;
  bool ends_exponent_ = false;
};

}  // namespace nimbit
