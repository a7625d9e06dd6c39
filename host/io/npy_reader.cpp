#include "host/io/npy_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "host/base/errors.hpp"
#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr u64 kLongestHeader = 1 << 16;

u64 little_endian(std::string_view bytes) {
  u64 word = 0;
  for (std::size_t i = bytes.size(); i-- > 0;) word = word << 8 | static_cast<u8>(bytes[i]);
  return word;
}

// Parses the header, which is a Python dictionary with three keys.
class Dictionary {
 public:
  Dictionary(std::string_view text, std::string_view name) : text_(text), name_(name) {}

  [[nodiscard]] NpyType type() const {
    const std::string_view value = after("descr");
    const std::string_view code = value.substr(1, value.find_first_of("'\"", 1) - 1);
    // Writers other than NumPy often leave out the byte order.
    std::string_view kind = code.substr(is_among(code.substr(0, 1), "< > | =") ? 1 : 0);
    if (kind == "?") kind = "b1";
    if (!is_among(kind, "b1 u1 u2 u4 u8 i1 i2 i4 i8 f4 f8")) {
      throw Refusal(fmt::format("{} holds items of type {}", name_, in_quotes(code)),
                    "save it with an integer type or bool");
    }
    return {kind[0], static_cast<std::size_t>(kind[1] - '0'), code[0] == '>'};
  }

  [[nodiscard]] bool fortran_order() const {
    const std::string_view value = after("fortran_order");
    if (!value.starts_with("True") && !value.starts_with("False")) refuse();
    return value.starts_with('T');
  }

  [[nodiscard]] std::vector<u64> shape() const {
    const std::string_view value = after("shape");
    const std::size_t end = value.find(')');
    if (!value.starts_with('(') || end == std::string_view::npos) refuse();
    std::vector<std::string_view> sides = split(value.substr(1, end - 1), ",");
    if (!sides.empty() && sides.back().empty()) sides.pop_back();
    std::vector<u64> shape;
    for (const std::string_view side : sides) {
      const auto length = plain_number<u64>(side);
      if (!length) refuse();
      shape.push_back(*length);
    }
    return shape;
  }

 private:
  [[noreturn]] void refuse() const {
    throw Refusal(fmt::format("{} has a garbled npy header", name_), "save it again");
  }

  // The text after the key's colon. It is never empty.
  [[nodiscard]] std::string_view after(std::string_view key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    if (colon == std::string_view::npos || trim(text_.substr(colon + 1)).empty()) refuse();
    return trim(text_.substr(colon + 1));
  }

  std::string_view text_;
  std::string_view name_;
};

}  // namespace

long double NpyType::value(const char* item) const {
  u64 word = little_endian({item, bytes});
  const std::size_t spare = 64 - 8 * bytes;
  if (big_endian) word = __builtin_bswap64(word) >> spare;
  if (kind == 'b') return word != 0 ? 1 : 0;
  if (kind == 'u') return static_cast<long double>(word);
  if (kind == 'i') return static_cast<long double>(static_cast<i64>(word << spare) >> spare);
  return bytes == 4 ? std::bit_cast<float>(static_cast<u32>(word)) : std::bit_cast<double>(word);
}

std::string NpyType::text(const char* item) const {
  return kind == 'f' ? fmt::to_string(static_cast<double>(value(item)))
                     : fmt::format("{:.0f}", value(item));
}

NpyHeader NpyHeader::parse(std::string_view start, u64 file_size, std::string_view name) {
  constexpr std::size_t kVersionEnd = kNpyMagic.size() + 2;
  const auto refuse = [&](std::string_view problem) {
    throw Refusal(fmt::format("{} {}", name, problem));
  };
  if (!start.starts_with(kNpyMagic) || start.size() < kVersionEnd + 4)
    refuse("is not an npy file, or is cut short");
  const char version = start[kNpyMagic.size()];
  if (version < 1 || version > 3) refuse("is in an npy format later than 3; save it again");
  const std::size_t length_bytes = version == 1 ? 2 : 4;
  const u64 length = little_endian(start.substr(kVersionEnd, length_bytes));
  const u64 offset = kVersionEnd + length_bytes + length;
  if (offset > start.size()) refuse("has an npy header that is cut short or longer than 64 KiB");
  const Dictionary dictionary(start.substr(offset - length, length), name);
  NpyHeader header{dictionary.type(), dictionary.fortran_order(), dictionary.shape(), offset, 1};
  if (header.shape.empty() || std::ranges::count(header.shape, 0) > 0) refuse("holds no table");
  const u64 room = minus_or_zero(file_size, offset) / header.type.bytes;
  for (const u64 side : header.shape) {
    if (side > room / header.items) {
      refuse(
          fmt::format("is cut short: its header claims more items than the {} that follow", room));
    }
    header.items *= side;
  }
  return header;
}

NpyReader::NpyReader(const File& file)
    : file_(file),
      header_(NpyHeader::parse(file.read(0, kLongestHeader), file.size(), file.name())),
      index_(header_.shape.size()) {
  if (!header_.fortran_order) return;
  require_memory(static_cast<double>(header_.items * header_.type.bytes),
                 "an array in Fortran order", "save it in C order, which streams");
}

std::string NpyReader::read(u64 count) {
  const std::size_t bytes = header_.type.bytes;
  const auto read_items = [&](u64 first, u64 items) {
    std::string data = file_.read(header_.data_offset + first * bytes, items * bytes);
    if (data.size() < items * bytes)
      throw Refusal(file_.name() + " was cut short while being read");
    return data;
  };
  next_ += count;
  if (!header_.fortran_order) return read_items(next_ - count, count);
  if (whole_.empty()) whole_ = read_items(0, header_.items);
  const std::vector<u64>& shape = header_.shape;
  std::string items;
  for (; count > 0; --count) {
    u64 item = 0;
    for (std::size_t axis = shape.size(); axis-- > 0;) item = item * shape[axis] + index_[axis];
    items.append(whole_, item * bytes, bytes);
    for (std::size_t axis = shape.size(); axis-- > 0 && ++index_[axis] == shape[axis];)
      index_[axis] = 0;
  }
  return items;
}

}  // namespace nimbit
