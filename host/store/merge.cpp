#include "host/store/merge.hpp"

#include <fmt/ranges.h>
#include <gmpxx.h>

#include "host/base/expression.hpp"
#include "host/base/long_numbers.hpp"
#include "host/io/line_splitter.hpp"
#include "host/rows/groups.hpp"

namespace nimbit {
namespace {

// Lists parts in the form "2,5-9", which Slurm takes for a job array.
std::string list_parts(std::size_t count, const std::function<bool(std::size_t)>& is_listed) {
  constexpr std::size_t kMostRuns = 40;
  std::vector<std::string> runs;
  for (std::size_t first = 0, end = 0; first < count; first = end + 1) {
    for (end = first; end < count && is_listed(end);) ++end;
    if (end == first) continue;
    if (runs.size() == kMostRuns) return fmt::format("{} and more", fmt::join(runs, ","));
    runs.push_back(end == first + 1 ? std::to_string(end) : fmt::format("{}-{}", first + 1, end));
  }
  return fmt::to_string(fmt::join(runs, ","));
}

template <class Take>
void for_each_line(const std::string& path, Take take) {
  LineSplitter lines;
  read_shard(path, [&](std::string_view piece) { lines.add(piece, take); });
}

std::vector<Field> read_fields(const std::string& path) {
  std::vector<Field> fields;
  for_each_line(path, [&](std::string_view line) {
    const std::size_t space = line.rfind(' ');
    Field& field = fields.emplace_back(Field{std::string(line.substr(0, space)), {}});
    std::ranges::replace(field.key, ' ', '.');
    if (line.substr(space + 1) != "none") field.number = line.substr(space + 1);
  });
  return fields;
}

// Adds a later shard's summary. Each argmax comes just after its max, and is replaced with it.
void add_fields(std::vector<Field>& totals, const std::vector<Field>& later) {
  bool new_record = false;
  for (std::size_t i = 0; i < totals.size(); ++i) {
    auto& total = totals[i].number;
    const auto& number = later.at(i).number;
    if (totals[i].key.ends_with(".max")) {
      new_record = number && (!total || mpz_class(*number) > mpz_class(*total));
    }
    if (!totals[i].key.ends_with("max")) {
      total = mpz_class(mpz_class(total.value()) + mpz_class(number.value())).get_str();
    } else if (new_record) {
      total = number;
    }
  }
}

// The identity of a job names its marks, the bounds of `count-at`, by their number and checksum.
u64 count_marks(std::string_view identity) {
  constexpr std::string_view kMarks = "count-at list:";
  const std::size_t place = identity.find(kMarks);
  if (place == std::string_view::npos) return 0;
  return parse_number(split(identity.substr(place + kMarks.size()), ":")[0], "a shard's marks");
}

// Folds the aggregates that the shards have for each group. The header names them.
void merge_groups(const std::vector<std::string>& paths, u64 marks, const RowFormat& format,
                  Output& output, Report& report) {
  const std::vector<std::string> names = names_in(format.csv_header);
  const std::vector<Aggregate> aggregates(names.begin() + 1, names.end());
  Groups groups(aggregates);
  for (const std::string& path : paths) {
    for_each_line(path, [&](std::string_view row) {
      std::vector<i128> cells;
      for (const std::string_view field : split(row, " "))
        cells.push_back(to_wide(mpz_class(std::string(field), 10)));
      if (cells.size() != names.size() || aggregates.empty())
        throw Refusal(in_quotes(path) + " has a row that does not suit its label");
      groups.add_cells(cells);
    });
  }
  write_groups(groups.columns(), marks, aggregates.at(aggregates.size() - 1), format, output,
               report);
}

}  // namespace

Merge::Merge(const std::vector<std::string>& paths, const Warn& warn)
    : label_(read_label(paths.at(0))), paths_(label_.part.count) {
  std::vector<std::optional<Verify>> verifies(paths_.size());
  for (const std::string& path : paths) {
    const ShardLabel label = read_label(path);
    if (!label.belongs_with(label_)) {
      throw Refusal(fmt::format("{} is from another job, {} in {} parts; {} is from '{}' in {}",
                                in_quotes(path), label.job.in_contrast_to(label_.job),
                                label.part.count, in_quotes(paths[0]), job(), paths_.size()));
    }
    std::string& place = paths_[label.part.index - 1];
    if (!place.empty()) {
      throw Refusal(fmt::format("shard {}/{} is repeated, in {} and {}", label.part.index,
                                paths_.size(), in_quotes(place), in_quotes(path)),
                    "give it once");
    }
    place = path;
    verifies[label.part.index - 1] = label.verify;
  }
  if (paths.size() < paths_.size()) {
    throw Refusal(
        fmt::format("missing from the {} shards of '{}': {}", paths_.size(), job(),
                    list_parts(paths_.size(), [&](std::size_t i) { return paths_[i].empty(); })),
        "run what is missing");
  }
  for (const std::string& path : paths_) {
    effort_ += read_shard(
        path, [&](std::string_view piece) { bytes_ += static_cast<double>(piece.size()); });
  }
  if (bytes_ == 0 && recipe().kind == Recipe::Kind::kList) {
    throw Refusal(fmt::format("'{}' has no term", job()), "raise `upto`");
  }
  label_.verify = std::ranges::min(verifies);
  const Verify best = std::max(std::ranges::max(verifies).value_or(Verify::kOff), Verify::kSample);
  for (const Verify weak : {Verify::kOff, Verify::kSample, Verify::kCross}) {
    const std::string parts =
        list_parts(paths_.size(), [&](std::size_t i) { return verifies[i] == weak; });
    if (weak >= best || parts.empty()) continue;
    warn(fmt::format("of the {} shards, {} had only `verify` {}", paths_.size(), parts,
                     name_of(weak)));
  }
}

std::vector<Field> Merge::summary() const {
  std::vector<Field> totals;
  for (const std::string& path : paths_) {
    std::vector<Field> fields = read_fields(path);
    if (totals.empty()) {
      totals = std::move(fields);
    } else if (!fields.empty()) {
      add_fields(totals, fields);
    }
  }
  return totals;
}

void Merge::for_each_row(const std::function<void(std::string_view, u64)>& take) const {
  u64 count = 0;
  std::optional<RowFilter> filter(recipe().filter);
  for (const std::string& path : paths_) {
    for_each_line(path, [&](std::string_view row) {
      if (count < recipe().limit && (!filter || filter->keeps_row(row))) take(row, count++);
    });
  }
}

void Merge::write(RowFormat format, Output& output, Report& report) const {
  if (recipe().kind == Recipe::Kind::kCounts)
    return merge_groups(paths_, count_marks(label_.job.identity), format, output, report);
  constexpr std::size_t kPieceBytes = 1 << 20;
  const Recipe::Kind kind = recipe().kind;
  const bool has_all = !recipe().filter && recipe().limit == kMaxU64;
  if (has_all && !format.offset && format.format != Format::kData && format.format != Format::kNpy)
    output.require_space(bytes_);
  u64 rows = 0;
  if (format.format == Format::kNpy) for_each_row([&](std::string_view, u64) { ++rows; });
  output.write(format.header(rows));
  u64& written = report.rows.emplace(0);
  if (has_all && format.is_plain() && kind != Recipe::Kind::kList) {
    for (const std::string& path : paths_)
      read_shard(path, [&](std::string_view piece) {
        output.write(piece);
        written += static_cast<u64>(std::ranges::count(piece, '\n'));
      });
    return;
  }
  Text text;
  for_each_row([&](std::string_view row, u64 before) {
    if (before == 0 && kind == Recipe::Kind::kList)
      format.offset =
          parse_number(row.substr(0, row.find(' ')), "a shard's first index", {0, kMaxU64 / 2});
    format.add(row, written++, text);
    if (text.view().size() >= kPieceBytes) output.write(std::exchange(text, {}).view());
  });
  output.write(text.view());
  output.write(format.ending());
}

}  // namespace nimbit
