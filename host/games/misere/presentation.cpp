// Names the elements of a commutative monoid as words in its generators, and lists its relations.
#include "host/games/misere/quotient.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>

namespace nimbit::misere {
namespace {

// One generator's power in a word. `divided` is the place, in the list of least words, of the word
// that has one factor of this generator fewer.
struct Power {
  std::size_t generator;
  u64 exponent;
  std::size_t divided;
};

using Word = std::vector<Power>;  // by rising generator

std::string name_of(std::size_t generator) {
  constexpr std::size_t kLetters = 26;
  const auto letter = static_cast<char>('a' + generator % kLetters);
  return generator < kLetters ? std::string(1, letter)
                              : fmt::format("{}{}", letter, generator / kLetters);
}

std::string text_of(const Word& word) {
  std::vector<std::string> powers;
  for (const Power& power : word) {
    powers.push_back(name_of(power.generator));
    if (power.exponent > 1) powers.back() += fmt::format("^{}", power.exponent);
  }
  return powers.empty() ? "1" : fmt::to_string(fmt::join(powers, "*"));
}

}  // namespace

// Each generator in turn multiplies every element that has a word so far. So an element gets its
// least word, where later generators weigh more. A word that is not the least gives a relation,
// if every word that divides it is least. Otherwise an earlier relation already reduces it.
Presentation::Presentation(const Monoid& monoid) : words(monoid.order()) {
  std::vector<std::pair<Element, Word>> listed{{0, Word()}};
  words[0] = text_of({});
  std::vector<std::string> generators;
  std::vector<std::string> relations;
  for (std::size_t g = 0; g < monoid.times.size(); ++g) {
    generators.push_back(name_of(g));
    // For each listed word, the place of its product with g, if that product is a least word too.
    std::vector<std::optional<std::size_t>> multiplied(monoid.order());
    for (std::size_t i = 0; i < listed.size(); ++i) {
      const auto is_reduced = [&](const Power& power) { return !multiplied[power.divided]; };
      if (std::ranges::any_of(listed[i].second, is_reduced)) continue;
      Word word = listed[i].second;
      for (Power& power : word) power.divided = *multiplied[power.divided];
      if (word.empty() || word.back().generator != g) word.push_back({g, 0, i});
      ++word.back().exponent;
      const Element product = monoid.times[g][listed[i].first];
      if (words[product].empty()) {
        words[product] = text_of(word);
        multiplied[i] = listed.size();
        listed.emplace_back(product, std::move(word));
      } else {
        relations.push_back(fmt::format("{}={}", text_of(word), words[product]));
      }
    }
  }
  text = fmt::format("<{} | {}>", fmt::join(generators, ","), fmt::join(relations, ", "));
  for (const auto& [element, word] : listed) {
    if (monoid.is_p[element]) p_portion.push_back(words[element]);
  }
}

}  // namespace nimbit::misere
