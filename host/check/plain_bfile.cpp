#include "host/check/plain_bfile.hpp"

#include <fmt/format.h>

#include "host/io/line_splitter.hpp"

namespace nimbit {

std::optional<PlainBfile> PlainBfile::open(const File& file, const Term& first) {
  constexpr u64 kLongestStart = 1 << 18;
  constexpr u64 kShortestRow = 4;
  PlainBfile plain(file, first);
  const std::string start = file.read(0, kLongestStart);
  std::size_t place = 0;
  for (u64 line = 1; line < first.line && place < start.size(); ++line)
    place = std::min(start.find('\n', place), start.size() - 1) + 1;
  const u64 size = file.size();
  if (!start.substr(place).starts_with(fmt::format("{} {}\n", first.index, first.value)) ||
      file.read(size - 1, 1) != "\n")
    return std::nullopt;
  plain.rows_ = plain.unpassed_ = {.first = place, .end = size};
  plain.undrawn_ = {plain.rows_};
  const u64 last_row = plain.start_of_line(size - 1);
  const std::optional<Term> last =
      plain.parse(file.read(last_row, std::min(size - 1 - last_row, kLongestStart)));
  if (!last || last->index < first.index || last->line - first.line > size / kShortestRow)
    return std::nullopt;
  plain.terms_ = last->line - first.line + 1;
  return plain;
}

u64 PlainBfile::start_of_line(u64 byte) const {
  constexpr u64 kStep = 1 << 12;
  while (byte > rows_.first) {
    const u64 count = std::min(kStep, byte - rows_.first);
    const std::size_t feed = file_->read(byte -= count, count).rfind('\n');
    if (feed != std::string::npos) return byte + feed + 1;
  }
  return byte;
}

// The number of the line follows from the index.
std::optional<Term> PlainBfile::parse(std::string_view line) const {
  const std::size_t space = line.find(' ');
  const std::optional<i64> index = plain_number<i64>(line.substr(0, space));
  if (!index || space == std::string_view::npos || !is_strict_integer(line.substr(space + 1)))
    return std::nullopt;
  return Term{.index = *index,
              .value = line.substr(space + 1),
              .line = first_.line + static_cast<u64>(*index) - static_cast<u64>(first_.index)};
}

std::string_view PlainBfile::pass(std::string_view lines) {
  const std::string_view common = lines.substr(0, unpassed_.end - unpassed_.first);
  if (common.empty()) return lines;
  std::string_view rest = common;
  bool agrees = true;
  file_->read_pieces(unpassed_.first, unpassed_.first + common.size(), [&](std::string_view piece) {
    agrees = agrees && rest.starts_with(piece);
    rest.remove_prefix(piece.size());
  });
  const std::string_view body = common.substr(0, common.size() - 1);
  const std::optional<Term> last = parse(body.substr(body.rfind('\n') + 1));
  if (!agrees || !rest.empty() || !common.ends_with('\n') || !last) {
    unpassed_ = {};
    return lines;
  }
  unpassed_.first += common.size();
  passed_ = last->line - first_.line + 1;
  return lines.substr(common.size());
}

PlainBfile::Stretch PlainBfile::draw(u64 bytes, std::mt19937_64& random) {
  u64 left = 0;
  for (const Span& span : undrawn_) left += span.end - span.first;
  if (left == 0) return {};
  u64 place = random() % left;
  auto span = undrawn_.begin();
  for (; place >= span->end - span->first; ++span) place -= span->end - span->first;
  const u64 first = start_of_line(span->first + place);
  u64 end = first;
  for (; end == first; bytes *= 2) end = start_of_line(std::min(first + bytes, span->end));
  const Span after{.first = end, .end = std::exchange(span->end, first)};
  undrawn_.push_back(after);

  Stretch stretch{.terms = {}, .overlaps = first > rows_.first};
  const u64 start = stretch.overlaps ? start_of_line(first - 1) : first;
  drawn_ = file_->read(start, end - start);
  LineSplitter().add(drawn_, [&](std::string_view line) {
    const std::optional<Term> term = parse(line);
    if (!term) {
      throw Refusal(
          fmt::format("{} has the line {} among its rows", file_->name(), in_quotes(line)),
          "check it without `budget`");
    }
    if (term->line - first_.line >= terms_ ||
        (!stretch.terms.empty() && term->line != stretch.terms.back().line + 1)) {
      throw BrokenBfile(fmt::format("{}: the indices do not rise by 1 at the row {}", file_->name(),
                                    in_quotes(line)));
    }
    stretch.terms.push_back(*term);
  });
  if (stretch.terms.empty())
    throw MachineFailure(file_->name() + " was cut short while being read");
  return stretch;
}

}  // namespace nimbit
