#include "host/oeis/catalogue.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr std::string_view kText =
#include "catalogue.inc"
    ;

std::vector<Sequence> read_catalogue() {
  std::vector<Sequence> sequences;
  for (const std::string_view line : split(kText, "\n")) {
    if (line.empty() || line.starts_with('#')) continue;
    const std::vector<std::string_view> fields = split(line, "\t");
    sequences.push_back({fields.at(0), plain_number<u64>(fields.at(1)).value(), fields.at(2),
                         fields.at(3), fields.at(4)});
  }
  return sequences;
}

}  // namespace

std::vector<std::string> Sequence::words(u64 index) const {
  const std::string text = replace_all(std::string(job), "{n}", std::to_string(index));
  const std::vector<std::string_view> all = split(text, " ");
  return {all.begin(), all.end()};
}

std::string Sequence::command() const {
  std::string text = "nimbit";
  for (const std::string_view word : split(job, " ")) {
    const char* quote = word.find_first_of("()<>&|*") < word.size() ? "'" : "";
    text += fmt::format(" {0}{1}{0}", quote, word);
  }
  return part.empty() ? text : fmt::format("{}  # {}", text, part);
}

std::span<const Sequence> catalogue() {
  static const std::vector<Sequence> sequences = read_catalogue();
  return sequences;
}

std::string a_number_of(std::string_view name) {
  const std::string_view digits = name.substr(name.find_first_of("AaBb") == 0 ? 1 : 0);
  if (digits.empty() || digits.size() > 6 || digits.find_first_not_of("0123456789") < digits.size())
    return {};
  return fmt::format("A{:0>6}", digits);
}

const Sequence* look_up(std::string_view name) {
  const auto found = std::ranges::find(catalogue(), a_number_of(name), &Sequence::name);
  return found != catalogue().end() ? &*found : nullptr;
}

const Sequence& find_sequence(std::string_view name) {
  if (const Sequence* sequence = look_up(name)) return *sequence;
  throw Refusal(fmt::format("{} is not in the catalogue; nimbit bfile `list` shows what is",
                            in_quotes(name)));
}

}  // namespace nimbit
