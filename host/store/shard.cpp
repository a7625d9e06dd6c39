#include "host/store/shard.hpp"

#include <fmt/format.h>

#include <utility>

#include "host/base/numbers.hpp"
#include "host/store/job_spelling.hpp"
#include "host/store/record.hpp"

namespace nimbit {
namespace {

constexpr std::array<std::string_view, 5> kKindNames{"rows", "bfile", "list", "summary", "counts"};
constexpr std::array<std::string_view, 3> kFilterNames{"records", "first", "none"};

template <class Choice>
Choice choice_of(const Record& record, const std::string& key,
                 std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, record.text(key));
  if (found == names.end()) throw Damaged(fmt::format("has an impossible {}", key));
  return static_cast<Choice>(found - names.begin());
}

// All names get one length, so that end_shard() can overwrite one with another.
std::string padded_name(Verify verify) { return fmt::format("{:6}", name_of(verify)); }

std::optional<Verify> verify_of(const Record& record) {
  if (!record.values.contains("verify")) return std::nullopt;
  return verify_named(trim(record.text("verify")));
}

// A shard's last line. `checksum` covers everything before it.
std::string shard_ending(std::string_view checksum) { return fmt::format("end {}\n", checksum); }

[[noreturn]] void refuse_damaged(const File& file, std::string_view how) {
  throw Refusal(fmt::format("the shard {} is damaged: it {}", file.name(), how),
                "run its part again, with `force`");
}

std::pair<ShardLabel, u64> label_and_length(const File& file) {
  const std::string start = file.read(0, ShardLabel::kLongest);
  if (!start.starts_with("nimbit shard ")) {
    throw Refusal(file.name() + " is not a shard, or is damaged; merge reads what `shard` writes");
  }
  try {
    std::string_view rest = start;
    ShardLabel label = ShardLabel::take(rest, file.name());
    return {std::move(label), start.size() - rest.size()};
  } catch (const Damaged& damage) {
    refuse_damaged(file, damage.what());
  }
}

}  // namespace

ShardLabel ShardLabel::take(std::string_view& bytes, std::string_view name) {
  auto rest = Lazy<char>::view(bytes);
  const Record record = Record::take(rest, "shard");
  bytes.remove_prefix(bytes.size() - rest.size());
  require_version(record, kVersion, name);
  const u64 parts = record.number("parts", kMostParts);
  const bool is_old = record.version < 3;
  const std::string& csv_header = record.text("csv-header");
  ShardLabel label{JobText::of(record, is_old),
                   {record.number("part", parts), parts},
                   {choice_of<Recipe::Kind>(record, "kind", kKindNames),
                    {choice_of<Format>(record, "format", kFormatNames),
                     is_old ? typed_spelling(csv_header) : csv_header,
                     {},
                     record.number("quotes-first", 1) == 1}}};
  if (label.part.index == 0) throw Damaged("has an impossible part");
  if (record.text("filter") != kFilterNames.back())
    label.recipe.filter = choice_of<RowFilter::Kind>(record, "filter", kFilterNames);
  label.verify = verify_of(record);
  label.has_effort = record.values.contains("has-effort");
  if (record.version == 1) return label;
  label.recipe.limit = record.number("limit");
  label.recipe.comment = record.text("comment");
  label.recipe.rows.offset = plain_number<i64>(record.text("offset"));
  if (!label.recipe.rows.offset && record.text("offset") != "none")
    throw Damaged("has an impossible offset");
  return label;
}

std::string ShardLabel::bytes() const {
  const std::string_view filter =
      recipe.filter ? kFilterNames.at(static_cast<u8>(*recipe.filter)) : kFilterNames.back();
  Record record{"shard",
                kVersion,
                {{"job", job.identity},
                 {"command", job.command},
                 {"part", std::to_string(part.index)},
                 {"parts", std::to_string(part.count)},
                 {"kind", std::string(kKindNames.at(static_cast<u8>(recipe.kind)))},
                 {"format", std::string(name_of(recipe.rows.format))},
                 {"csv-header", recipe.rows.csv_header},
                 {"quotes-first", recipe.rows.has_labels ? "1" : "0"},
                 {"filter", std::string(filter)},
                 {"limit", std::to_string(recipe.limit)},
                 {"offset", recipe.rows.offset ? std::to_string(*recipe.rows.offset) : "none"},
                 {"comment", recipe.comment}}};
  if (has_effort) record.values["has-effort"] = "1";
  if (verify) record.values["verify"] = padded_name(*verify);
  return record.bytes();
}

void end_shard(ResumableFile& file, const Effort& effort) {
  bool has_effort = true;
  if (file.resumed()) {
    const std::string start = file.read_start(ShardLabel::kLongest);
    // Only one value is changed, so the label keeps its version and its length.
    auto rest = Lazy<char>::view(std::string_view(start));
    Record label = Record::take(rest, "shard");
    has_effort = label.values.contains("has-effort");
    if (verify_of(label) > file.verify()) {
      label.values["verify"] = padded_name(file.verify());
      file.replace_start(label.bytes());
    }
  }
  if (has_effort) file.write(effort.text() + '\n');
  file.write(shard_ending(file.checksum()));
}

ShardLabel read_label(const std::string& path) {
  return label_and_length(File::to_read(path)).first;
}

Effort read_shard(const std::string& path,
                  const std::function<void(std::string_view piece)>& take) {
  const File file = File::to_read(path);
  const auto [label, first] = label_and_length(file);
  Checksum checksum;
  checksum.add(file.read(0, first));
  const u64 effort_bytes = label.has_effort ? Effort::kTextLength + 1 : 0;
  const u64 end =
      std::max(first, file.size() - effort_bytes - shard_ending(checksum.text()).size());
  file.read_pieces(first, end, [&](std::string_view piece) {
    checksum.add(piece);
    take(piece);
  });
  const std::string effort = file.read(end, effort_bytes);
  checksum.add(effort);
  if (file.read(end + effort_bytes, ShardLabel::kLongest) != shard_ending(checksum.text()))
    refuse_damaged(file, "is cut short, or does not match its checksum");
  return label.has_effort ? Effort::parse(trim(effort)) : Effort{.is_complete = false};
}

bool is_finished_shard(const std::string& path, const ShardLabel& wanted, const Warn& warn) {
  try {
    const ShardLabel label = read_label(path);
    const std::optional<Verify> verify = label.verify;
    if (!label.belongs_with(wanted) || label.part != wanted.part) return false;
    read_shard(path, [](std::string_view) {});
    if (verify.value_or(Verify::kSample) < wanted.verify) {
      warn(fmt::format("the finished shard {} {}; add `force` to make it again", in_quotes(path),
                       verify ? fmt::format("had only `verify` {}", name_of(*verify))
                              : "does not say how it was verified"));
    }
    return true;
  } catch (const Refusal&) {
    return false;
  }
}

}  // namespace nimbit
