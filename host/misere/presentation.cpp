#include "host/misere/presentation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace nimbit::misere {
namespace {

using Word = std::vector<u16>;  // an exponent for each generator

std::string name_of(std::size_t generator) {
  constexpr std::size_t kLetters = 26;
  const auto letter = static_cast<char>('a' + generator % kLetters);
  return generator < kLetters ? std::string(1, letter)
                              : fmt::format("{}{}", letter, generator / kLetters);
}

std::string text_of(const Word& word) {
  std::vector<std::string> powers;
  for (std::size_t g = 0; g < word.size(); ++g) {
    if (word[g] > 0)
      powers.push_back(word[g] == 1 ? name_of(g) : fmt::format("{}^{}", name_of(g), word[g]));
  }
  return powers.empty() ? "1" : fmt::to_string(fmt::join(powers, "*"));
}

}  // namespace

// Each generator in turn multiplies every element that has a word so far. So an element gets its
// least word, where later generators weigh more. A word that is not the least gives a relation,
// unless the left side of an earlier one divides it.
Presentation::Presentation(const Monoid& monoid) : words(monoid.order()) {
  std::vector<std::pair<Element, Word>> listed{{0, Word(monoid.times.size())}};
  words[0] = text_of({});
  std::vector<std::string> generators;
  std::vector<std::string> relations;
  std::vector<Word> left_sides;
  for (std::size_t g = 0; g < monoid.times.size(); ++g) {
    generators.push_back(name_of(g));
    for (std::size_t i = 0; i < listed.size(); ++i) {
      const Element product = monoid.times[g][listed[i].first];
      Word word = listed[i].second;
      ++word[g];
      const auto divides = [&](const Word& left) {
        return std::ranges::equal(left, word, std::less_equal{});
      };
      if (words[product].empty()) {
        words[product] = text_of(word);
        listed.emplace_back(product, word);
      } else if (std::ranges::none_of(left_sides, divides)) {
        relations.push_back(fmt::format("{}={}", text_of(word), words[product]));
        left_sides.push_back(word);
      }
    }
  }
  text = fmt::format("<{} | {}>", fmt::join(generators, ","), fmt::join(relations, ", "));
  for (const auto& [element, word] : listed) {
    if (monoid.is_p[element]) p_portion.push_back(words[element]);
  }
}

}  // namespace nimbit::misere
