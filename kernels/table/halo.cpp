#include "kernels/table/halo.hpp"

#include "kernels/table/tuning.hpp"

namespace nimbit {

LazyCells::LazyCells(u64 first, u64 end, u32 digits, const ReadDigit& read)
    : first_(first), end_(end), digits_(digits) {
  words = Lazy<u64>::rows(digits, CellBlock::plane_words(end - first),
                          [=](u64 digit, u64 word, std::span<u64> out) {
                            const u64 from = first + 64 * word;
                            std::vector<u64> bits(out.size() + 1);
                            if (from < end)
                              read(static_cast<u32>(digit), from,
                                   lesser<u64>(end, from + 64 * out.size()), bits.data());
                            std::copy_n(bits.begin(), out.size(), out.begin());
                          });
}

LazyCells::LazyCells(CellBlock block)
    : first_(block.first()), end_(block.end()), digits_(block.digits()) {
  const auto kept = std::make_shared<CellBlock>(std::move(block));
  words = {kept->words().size(), [kept](u64 first, std::span<u64> out) {
             Lazy<u64>::view(kept->words()).read(first, out);
           }};
}

CellBlock LazyCells::block(u64 first, u64 end) const {
  first = std::clamp(first, first_, end_);
  CellBlock block(first, std::clamp(end, first, end_) - first, digits_);
  const u64 skipped = first - first_;
  for (u32 digit = 0; digit < digits_; ++digit) {
    const u64 start = digit * CellBlock::plane_words(end_ - first_) + skipped / 64;
    auto stored = words.copy(start, CellBlock::plane_words(block.count()));
    stored.resize(CellBlock::plane_words(block.count()));
    for (u64 i = 0; i < block.count(); i += 64)
      block.plane(digit)[i / 64] =
          bits_at(stored.data(), skipped % 64 + i) & low_bits(block.count() - i);
  }
  return block;
}

void LazyCells::for_each_block(const std::function<void(CellBlock)>& visit) const {
  for (u64 first = first_; first < end_; first += tuning::kBlockCells)
    visit(block(first, first + tuning::kBlockCells));
}

}  // namespace nimbit
