#include "host/store/header.hpp"

#include <fmt/format.h>

#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr std::string_view kMadeComment = "# Made by nimbit ";
constexpr std::size_t kRoom = 240;  // for the rest of that line, after the version

std::string verification(std::optional<Verify> verify) {
  return fmt::format("; verification: {}", verify ? name_of(*verify) : "unknown");
}

}  // namespace

std::string header_of(std::string_view title, const std::string& command, std::string_view version,
                      std::optional<Verify> verify, bool leaves_room) {
  if ((command + ' ').find(" ... ") != std::string::npos)
    throw Refusal("this job's command is too long for a `header`", "put its list in a file");
  return fmt::format("{}{}{}\n{}{}{:{}}\n", title, kCommandComment,
                     replace_all(replace_all(command, "\n", " "), "\r", " "), kMadeComment, version,
                     verification(verify), leaves_room ? kRoom : 1);
}

void complete_header(ResumableFile& file, std::optional<Verify> verify, const Effort& effort) {
  constexpr u64 kLongestHeader = 1 << 17;
  std::string start = file.read_start(kLongestHeader);
  const std::size_t room = start.find(';', start.find('\n' + std::string(kMadeComment)));
  if (room == std::string::npos) return;
  const std::string_view rest = std::string_view(start).substr(room + kRoom + 1);
  const auto first = plain_number<i64>(rest.substr(0, rest.find(' ')));
  start.resize(room);
  const u64 rows = file.count_lines() - static_cast<u64>(std::ranges::count(start, '\n')) - 1;
  const std::string range =
      first ? fmt::format("n = {}..{}; ", *first, i128{*first} + rows - 1) : "";
  const std::string record =
      fmt::format("{}; {}{} rows; {}", verification(verify), range, rows, effort.in_words());
  file.replace_start(start + fmt::format("{:{}.{}}", record, kRoom, kRoom));
}

}  // namespace nimbit
