#include "host/check/check.hpp"

#include <fmt/format.h>

#include <thread>

#include <algorithm>

#include "host/base/machine.hpp"
#include "host/base/numbers.hpp"
#include "host/check/certificate.hpp"
#include "host/check/forms.hpp"
#include "host/io/fields.hpp"
#include "host/io/npy_reader.hpp"
#include "host/io/row_reader.hpp"
#include "host/oeis/catalogue.hpp"

namespace nimbit {
namespace {

enum class Form : u8 { kJson, kEntryLines, kRows };

Form form_of(const File& file, const Claim& claim) {
  constexpr u64 kMostLinesBeforeEntry = 20;
  std::string start;
  TextReader(file.own_path(), file.name()).append_to(start);
  const std::size_t open = start.find_first_not_of(" \t\r\n");
  const std::size_t inside = start.find_first_not_of(" \t\r\n[{");
  // A list of terms may stand in brackets too.
  if (open < inside && (inside == std::string::npos || start[inside] == '"')) return Form::kJson;
  LineReader lines(file.own_path(), claim.path);
  for (auto line = lines.next(); line && lines.number() <= kMostLinesBeforeEntry;
       line = lines.next()) {
    if (is_entry_line(*line)) return Form::kEntryLines;
    if (has_digit(line->substr(0, 1))) break;
  }
  return Form::kRows;
}

// JSON is read whole.
std::string read_json(const File& file) {
  constexpr double kBytesForAByte = 40;
  require_memory(kBytesForAByte * static_cast<double>(file.size()), "this JSON file",
                 "check it on a larger machine");
  std::string text;
  for (TextReader reader(file.own_path(), file.name()); reader.append_to(text);) {
  }
  while (trim(text).ends_with(kEndOfFileMark)) text.resize(text.rfind(kEndOfFileMark));
  return text;
}

Verdict check_certificate(const File& file, const std::string& json, const Claim& claim,
                          const Deadline& deadline) {
  using enum Verdict::Kind;
  if (claim.game || !claim.a_number.empty() || claim.form_only || claim.packed || claim.partial)
    throw Refusal(file.name() + " is a certificate, which names its own game", "give it alone");
  try {
    const auto [scope, cases, remark] = prove_again(json, deadline);
    Verdict verdict{kRight, fmt::format("{} holds for {}", file.name(), scope), cases};
    verdict.report.remark = remark;
    return verdict;
  } catch (const Mismatch& error) {
    return {kWrong, fmt::format("{}: {}", file.name(), error.what())};
  } catch (const Undecided& error) {
    return {kUndecided, fmt::format("{} cannot be proved again: {}", file.name(), error.what())};
  }
}

// The first rows tell a b-file from a list of terms, and both from anything else.
Verdict check_rows(const File& file, const Claim& claim, const RunOptions& options) {
  RowReader rows(file.own_path(), claim.path);
  const bool any = rows.next();
  const auto starts_as_number = [](std::string_view field) {
    return field.find_first_not_of("[{( +-") == field.find_first_of("0123456789") &&
           has_digit(field);
  };
  if (any ? std::ranges::none_of(rows.fields(), starts_as_number) : rows.headings().size() > 1) {
    throw Refusal(fmt::format(
        "{} is not in a form that check reads: it has text such as {} where numbers should be",
        file.name(), in_quotes(any ? rows.content() : rows.headings()[0].text)));
  }
  const std::size_t columns = rows.fields().size();
  const bool opens = rows.content().find_first_of("[{") == 0 && !rows.bracketed();
  const bool goes_on = rows.content().ends_with(',') && !rows.bracketed();
  const bool headed = !rows.headings().empty() && rows.headings().back().names.size() == columns;
  const bool is_list = opens || (columns > 2 && !headed && (goes_on || !rows.next()));
  if (claim.game) return check_table_text(file, claim, options, is_list);
  if (is_list || columns == 1) return check_list(file, claim, options);
  if (columns <= 2 || claim.form_only) return check_bfile(file, claim, options);
  throw Refusal(
      fmt::format("{} has rows of {} columns, and a b-file has two; if it is a table, say whose "
                  "with `game` GAME",
                  file.name(), columns));
}

Verdict check_any_form(const File& file, const Claim& claim, const RunOptions& options) {
  const std::string start = file.read(0, 64);
  if (start.starts_with("nimbit shard "))
    throw Refusal(file.name() + " is a shard; merge the shards, and check the result");
  if (start.starts_with("nimbit checkpoint "))
    throw Refusal(file.name() + " is a checkpoint", "finish its job, and check the result");
  if (start.starts_with(kNpyMagic) || claim.path.ends_with(".npy")) return check_npy(file, claim);
  const Form form = form_of(file, claim);
  if (claim.packed) throw Refusal(file.name() + " is not an npy file, which `packed` is for");
  if (form == Form::kRows) return check_rows(file, claim, options);
  if (!claim.sizes.empty()) throw Refusal(file.name() + " is not a table, which `size` is for");
  const std::string wanted = claim.a_number.empty() ? a_number_in_name(claim.path) : claim.a_number;
  if (form == Form::kEntryLines) {
    LineReader lines(file.own_path(), claim.path);
    return check_entry(file, read_entry_lines(lines, wanted), claim, options);
  }
  const std::string json = read_json(file);
  // Either mark is enough, so that a damaged certificate is still known as one.
  if (json.find("\"nimbit certificate\"") < json.size() || json.find("\"game\":") < json.size())
    return check_certificate(file, json, claim, options.deadline());
  return check_entry(file, read_entry_json(json, file.name(), wanted), claim, options);
}

}  // namespace

Verdict check_file(const Claim& claim, const RunOptions& options) {
  // A table of another kind differs early. A file that agrees for longer has a plain error.
  constexpr u64 kEarlyCells = 1000;
  const File file = File::to_reread(claim.path == "-" ? "/dev/stdin" : claim.path);
  const auto check = [&](const Claim& how) { return check_any_form(file, how, options); };
  Verdict verdict = check(claim);
  if (claim.grundy_values && verdict.kind == Verdict::Kind::kWrong &&
      (claim.all || verdict.checked < kEarlyCells))
    refuse_if_marks(claim, check);
  return verdict;
}

void warn_if_misnamed(const std::string& path, const Warn& warn) {
  constexpr u64 kTermsCompared = 48;
  constexpr double kMostSeconds = 1;
  const Sequence* sequence = look_up(a_number_in_name(path));
  if (sequence == nullptr) return;
  std::string problem;
  // The first terms of some sequences take years, so a timer stops the comparison.
  std::stop_source stop;
  const std::jthread timer([&](const std::stop_token& done) {
    if (sleep_unless_stopped(kMostSeconds, done)) stop.request_stop();
  });
  try {
    const Verdict verdict =
        check_file({.path = path, .most_terms = kTermsCompared},
                   {.backend = Backend::kCpu, .verify = Verify::kOff, .stop = stop.get_token()});
    if (verdict.kind != Verdict::Kind::kWrong) return;
    problem = verdict.text;
  } catch (const Refusal&) {
    problem = "it is no list of terms";
  } catch (const Stopped&) {
    return;
  }
  warn(
      fmt::format("the name {} claims {}, but the data is not that sequence: {}; nimbit bfile {} "
                  "writes it",
                  in_quotes(path), sequence->name, problem, sequence->name));
}

}  // namespace nimbit
