#include "host/games/heaps/mark.hpp"

#include <array>
#include <vector>

namespace nimbit {
namespace {

// Feeds a number's digits to the automaton for t > 256, where GMP cannot convert it. It divides by
// powers of t recursively until the parts fit a word, which costs about a few multiplications.
class DigitReader {
 public:
  DigitReader(const MarkAutomaton& automaton, const mpz_class& number)
      : automaton_(automaton), pair_{automaton.start(), automaton.start()} {
    u64 word = automaton.t();
    for (; word <= kMaxU64 / automaton.t(); word *= automaton.t()) ++word_digits_;
    powers_.emplace_back(word);
    while (powers_.back() <= number) powers_.emplace_back(powers_.back() * powers_.back());
    read(number, powers_.size() - 1);
  }

  [[nodiscard]] MarkAutomaton::Neighbours result() const { return pair_; }

 private:
  // The number is below powers_[level], and is read with its leading zeros.
  void read(const mpz_class& number, std::size_t level) {
    if (number == 0 && pair_.at.size == 0) return;
    if (level == 0) return read_word(number.get_ui());
    mpz_class high;
    mpz_class low;
    mpz_tdiv_qr(high.get_mpz_t(), low.get_mpz_t(), number.get_mpz_t(),
                powers_[level - 1].get_mpz_t());
    read(high, level - 1);
    read(low, level - 1);
  }

  void read_word(u64 word) {
    std::array<u64, 64> digits{};
    for (std::size_t i = 0; word > 0; word /= automaton_.t()) digits[i++] = word % automaton_.t();
    for (std::size_t i = word_digits_; i-- > 0;) pair_ = automaton_.step(pair_, digits[i]);
  }

  const MarkAutomaton& automaton_;
  MarkAutomaton::Neighbours pair_;
  std::size_t word_digits_ = 1;
  std::vector<mpz_class> powers_;
};

}  // namespace

MarkAutomaton::State MarkAutomaton::read(u64 heap) const {
  return heap == 0 ? start() : step(read(heap / t_), heap % t_);
}

MarkAutomaton::Neighbours MarkAutomaton::read_with_neighbour(const mpz_class& heap) const {
  constexpr u64 kLargestBaseOfGmp = 256;
  if (t_ > kLargestBaseOfGmp || heap == 0) return DigitReader(*this, heap).result();
  // mpn_get_str destroys its input, so it gets a copy of the limbs.
  const mp_limb_t* first = mpz_limbs_read(heap.get_mpz_t());
  std::vector<mp_limb_t> limbs(first, first + mpz_size(heap.get_mpz_t()));
  std::vector<u8> digits(64 * limbs.size() / highest_bit(t_) + 2);
  limbs.push_back(0);
  digits.resize(mpn_get_str(digits.data(), static_cast<int>(t_), limbs.data(),
                            static_cast<mp_size_t>(limbs.size() - 1)));
  Neighbours pair{start(), start()};
  for (const u8 digit : digits) pair = step(pair, digit);
  return pair;
}

MarkHeap::MarkHeap(MarkAutomaton automaton, const mpz_class& heap)
    : automaton_(automaton),
      digit_(mpz_tdiv_q_ui(group_.get_mpz_t(), heap.get_mpz_t(), automaton.t())),
      groups_(automaton.read_with_neighbour(group_)) {}

std::optional<u64> MarkHeap::digit_with(MarkAutomaton::State group, u64 wanted) const {
  // Misere play moves the values 0 and 1 in the first two groups.
  for (const u64 digit : {wanted, group.missing, automaton_.t() - 1, u64{0}, u64{1}}) {
    if (digit < automaton_.t() && value_in(group, digit) == wanted) return digit;
  }
  return std::nullopt;
}

std::optional<mpz_class> MarkHeap::least_option(u64 wanted) const {
  if (group_ > 0) {
    if (automaton_.value(groups_.at) == wanted) return group_;
    if (const auto digit = digit_with(groups_.before, wanted); digit && *digit > digit_) {
      return (group_ - 1) * automaton_.t() + *digit;
    }
  }
  if (const auto digit = digit_with(groups_.at, wanted); digit && *digit < digit_) {
    return group_ * automaton_.t() + *digit;
  }
  return std::nullopt;
}

}  // namespace nimbit
