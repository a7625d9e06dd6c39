// Tells the output of `value` from a wrong table. The file's first 1 shows which value it would be.
#include "host/cells/cut.hpp"
#include "host/check/claim.hpp"
#include "kernels/numbers/small_primes.hpp"

namespace nimbit {
namespace {

CellStream table_of_zeros(const std::vector<u64>& sizes) {
  const TableShape shape{sizes, axis_names(sizes.size())};
  return {shape, [shape](const BlockSink& sink) {
            BlockBuilder(shape, sink).append_ones({}, shape.cells());
            return Report();
          }};
}

// The box whose last cell is at `place`, which is a position or an index by antidiagonals.
std::vector<u64> box_up_to(const std::string& place, std::size_t dimensions) {
  std::vector<u64> sizes;
  for (const std::string_view entry : split(place, ","))
    sizes.push_back(plain_number<u64>(entry).value() + 1);
  if (sizes.size() == dimensions) return sizes;
  const u64 index = sizes[0] - 1;
  const u64 antidiagonal = (integer_sqrt(8 * index + 1) - 1) / 2;
  const u64 y = index - antidiagonal * (antidiagonal + 1) / 2;
  return {antidiagonal - y + 1, y + 1};
}

std::optional<u64> marked_value(Claim claim, const decltype(Claim::table)& grundy_values) {
  claim.grundy = claim.all = false;
  claim.table = table_of_zeros;
  const Verdict against_zeros = check_any_form(claim);
  if (against_zeros.differences.empty() || against_zeros.differences[0].found != "1")
    return std::nullopt;
  u64 value = 0;
  grundy_values(box_up_to(against_zeros.differences[0].at, claim.heaps))
      .run([&](const CellBlock& block) { value = block.value(block.end() - 1); });
  claim.table = [&](const std::vector<u64>& sizes) {
    return select_value(grundy_values(sizes), value);
  };
  return check_any_form(claim).kind == Verdict::Kind::kRight ? std::optional(value) : std::nullopt;
}

}  // namespace

void refuse_marks(const std::string& evidence, std::string_view value) {
  throw Refusal(evidence, fmt::format("check it with `value` {}", value));
}

void refuse_if_marks(const Claim& claim, const decltype(Claim::table)& grundy_values) {
  std::optional<u64> value;
  try {
    value = marked_value(claim, grundy_values);
  } catch (const Refusal&) {
    return;  // the file has no form of such a table, or the game has no Grundy values
  }
  // The cells of the value 0 are the P-positions.
  if (value == 0) throw Refusal("the file holds outcomes", "leave out `grundy`");
  // In many games the cells of the value 1 are the P-positions of the other play, normal or misere.
  // A file that is claimed to hold outcomes is far more likely to hold the other play.
  if (value > (claim.grundy ? 0 : 1))
    refuse_marks(fmt::format("the file marks the cells of the Grundy value {}", *value),
                 std::to_string(*value));
}

}  // namespace nimbit
