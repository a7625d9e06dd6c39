// Checks anyone's file: finds out what form it is in, and compares every value in it with nimbit's.
#include <fmt/ranges.h>

#include "host/base/machine.hpp"
#include "host/check/certificate.hpp"
#include "host/check/claim.hpp"
#include "host/games/any/planner.hpp"
#include "host/games/rules/notation.hpp"
#include "host/io/fields.hpp"
#include "host/io/npy_reader.hpp"
#include "host/io/row_reader.hpp"
#include "host/oeis/catalogue.hpp"

namespace nimbit {
namespace {

enum class Form : u8 { kJson, kEntryLines, kRows };

Form form_of(const Claim& claim) {
  constexpr u64 kMostLinesBeforeEntry = 20;
  std::string start;
  TextReader(claim.opened.own_path(), claim.name()).append_to(start);
  const std::size_t open = start.find_first_not_of(" \t\r\n");
  const std::size_t inside = start.find_first_not_of(" \t\r\n[{");
  // A list of terms may stand in brackets too.
  if (open < inside && (inside == std::string::npos || start[inside] == '"')) return Form::kJson;
  LineReader lines(claim.opened.own_path(), claim.file);
  for (auto line = lines.next(); line && lines.number() <= kMostLinesBeforeEntry;
       line = lines.next()) {
    if (is_entry_line(*line)) return Form::kEntryLines;
    if (has_digit(line->substr(0, 1))) break;
  }
  return Form::kRows;
}

// JSON is read whole.
std::string read_json(const Claim& claim) {
  constexpr double kMemoryPerFileByte = 40;
  require_memory(kMemoryPerFileByte * static_cast<double>(claim.opened.size()), "this JSON file",
                 "check it on a larger machine");
  std::string text;
  for (TextReader reader(claim.opened.own_path(), claim.name()); reader.append_to(text);) {
  }
  while (trim(text).ends_with(kEndOfFileMark)) text.resize(text.rfind(kEndOfFileMark));
  return text;
}

Verdict check_certificate(const Claim& claim, const std::string& json) {
  using enum Verdict::Kind;
  if (claim.game || claim.as || claim.form_only || claim.packed || claim.partial || claim.budget)
    throw Refusal(claim.name() + " is a certificate, which names its own game", "give it alone");
  try {
    const auto [scope, cases, remark] = prove_again(json, claim.call.options().deadline());
    Verdict verdict{kRight, fmt::format("{} holds for {}", claim.name(), scope), cases};
    verdict.report.remark = remark;
    return verdict;
  } catch (const Mismatch& error) {
    return {kWrong, fmt::format("{}: {}", claim.name(), error.what())};
  } catch (const Undecided& error) {
    return {kUndecided, fmt::format("{} cannot be proved again: {}", claim.name(), error.what())};
  }
}

// The first rows tell a b-file from a list of terms, and both from anything else.
Verdict check_rows(const Claim& claim) {
  RowReader rows(claim.opened.own_path(), claim.file);
  const bool any = rows.next();
  const auto starts_as_number = [](std::string_view field) {
    return field.find_first_not_of("[{( +-") == field.find_first_of("0123456789") &&
           has_digit(field);
  };
  if (any ? std::ranges::none_of(rows.fields(), starts_as_number) : rows.headings().size() > 1) {
    throw Refusal(fmt::format(
        "{} is not in a form that check reads: it has text such as {} where numbers should be",
        claim.name(), in_quotes(any ? rows.content() : rows.headings()[0].text)));
  }
  const std::size_t columns = rows.fields().size();
  const bool opens = rows.content().find_first_of("[{") == 0 && !rows.bracketed();
  const bool goes_on = rows.content().ends_with(',') && !rows.bracketed();
  const bool headed = !rows.headings().empty() && rows.headings().back().names.size() == columns;
  const bool is_list = opens || (columns > 2 && !headed && (goes_on || !rows.next()));
  if (claim.game) return check_table_text(claim, is_list);
  if (is_list || columns == 1) return check_list(claim);
  if (columns <= 2 || claim.form_only) return check_bfile(claim);
  throw Refusal(
      fmt::format("{} has rows of {} columns, and a b-file has two; if it is a table, say whose "
                  "with `game` GAME",
                  claim.name(), columns));
}

// Makes the tables that a file of the claim may hold, by the method that `table` would take. The
// reference shares no code with what may have written the file, so it judges a small table.
decltype(Claim::table) table_of(const Claim& claim, const AnyGame& game, bool grundy,
                                std::optional<u64> value) {
  constexpr double kMostOptionsByReference = 2e6;
  constexpr double kMostSecondsForBlocks = 30;
  return [=, &claim, &game](const std::vector<u64>& sizes) {
    LongPoint sides(sizes.begin(), sizes.end());
    std::vector<std::string> ranges;
    for (std::size_t axis = 0; axis < claim.origin.size(); ++axis) {
      sides[axis] += claim.origin[axis];
      ranges.push_back(join_digits({claim.origin[axis], sides[axis] - 1}, ".."));
    }
    TableRequest request{.game = game,
                         .grundy = grundy,
                         .view = TableView(sides),
                         .value = value,
                         .options = {claim.call.options()},
                         .deadline = claim.call.deadline(kMostSecondsForBlocks)};
    if (!ranges.empty()) request.view.window(fmt::to_string(fmt::join(ranges, ",")));
    const double cells = Selection::whole(sides).cells().get_d();
    if (request.options.run.backend == Backend::kAuto && cells <= kMostOptionsByReference &&
        game.reference_effort(short_sides(sides)) * cells <= kMostOptionsByReference)
      request.options.run.backend = Backend::kReference;
    const auto plan = std::make_shared<const TablePlan>(plan_table(request));
    CellStream stream = cells_of(request, *plan);
    stream.run = [plan, run = stream.run](const BlockSink& sink) { return run(sink); };
    return stream;
  };
}

void refuse_contradictions(const Check& job) {
  if (job.game && (job.as || job.form_only))
    throw Refusal("`game` checks a table's values", "leave out `as` and `form-only`");
  if (!job.game && (job.size || job.grundy || job.window || job.value)) {
    throw Refusal("`size`, `grundy`, `window` and `value` describe a game's table",
                  "give the game with `game`");
  }
  if (job.form_only && (job.all || job.budget))
    throw Refusal("`form-only` compares no values, which `all` and `budget` are about",
                  "drop one of the two");
  if (job.all && job.budget)
    throw Refusal("`all` lists every difference, and `budget` may miss some",
                  "drop one of the two");
  if (job.as && a_number_of(*job.as).empty())
    throw Refusal(fmt::format("`as` {} is not an A-number such as A137605", in_quotes(*job.as)));
}

Verdict check_file(const Check& job, Call& call, u64 most_terms) {
  refuse_contradictions(job);
  const std::optional<AnyGame> game =
      job.game ? std::optional(call.parse(*job.game)) : std::nullopt;
  const File file = File::to_reread(job.file == "-" ? "/dev/stdin" : job.file);
  Claim claim{job, file, call};
  claim.a_number = job.as ? a_number_of(*job.as) : a_number_in_name(job.file);
  claim.most_terms = most_terms;
  if (job.budget) call.keep_budget(parse_seconds(*job.budget, "`budget`"));
  if (!game) return check_any_form(claim);
  claim.heaps = game->dimensions();
  const auto value = job.value ? std::optional(parse_number(*job.value, "`value`")) : std::nullopt;
  claim.grundy = job.grundy && !value;
  claim.table = table_of(claim, *game, job.grundy || value, value);
  if (job.window) {
    TableView view(job.size ? parse_long_box(*job.size, claim.heaps, longest_side())
                            : LongPoint(claim.heaps, longest_side()));
    view.window(*job.window);
    const Selection cells = view.selection();
    claim.sizes = short_sides(cells.counts());
    if (cells.origin != LongPoint(claim.heaps)) claim.origin = cells.origin;
  } else if (job.size) {
    claim.sizes = parse_box(*job.size, claim.heaps);
  }
  Verdict verdict = check_any_form(claim);
  if (verdict.kind == Verdict::Kind::kWrong && !job.window && !value &&
      (job.all || verdict.checked < kEarlyCells))
    refuse_if_marks(claim, table_of(claim, *game, true, {}));
  return verdict;
}

}  // namespace

Verdict check_any_form(const Claim& claim) {
  const std::string start = claim.opened.read(0, 64);
  if (start.starts_with("nimbit shard "))
    throw Refusal(claim.name() + " is a shard; merge the shards, and check the result");
  if (start.starts_with("nimbit checkpoint "))
    throw Refusal(claim.name() + " is a checkpoint", "finish its job, and check the result");
  if (start.starts_with(kNpyMagic) || claim.file.ends_with(".npy")) return check_npy(claim);
  const Form form = form_of(claim);
  if (claim.packed) throw Refusal(claim.name() + " is not an npy file, which `packed` is for");
  if (form == Form::kRows) return check_rows(claim);
  if (!claim.sizes.empty())
    throw Refusal(claim.name() + " is not a table, which `size` and `window` are for");
  if (form == Form::kEntryLines) {
    LineReader lines(claim.opened.own_path(), claim.file);
    return check_entry(claim, read_entry_lines(lines, claim.a_number));
  }
  const std::string json = read_json(claim);
  // Either string is enough, so that a damaged certificate is still known as one.
  if (json.find("\"nimbit certificate\"") < json.size() || json.find("\"game\":") < json.size())
    return check_certificate(claim, json);
  return check_entry(claim, read_entry_json(json, claim.name(), claim.a_number));
}

Verdict check(const Check& job, const Settings& settings) {
  return make_call(settings, "values", [&](Call& call) {
    Verdict verdict = check_file(job, call, kMaxU64);
    verdict.lists_all = job.all;
    verdict.report.judged_a_file = true;
    verdict.report.rows.reset();
    if (const std::size_t count = verdict.differences.size(); job.all && count > 0) {
      verdict.report.notes.push_back(
          fmt::format("{} of {} values differ", count, count + verdict.checked));
    }
    return call.complete(std::move(verdict));
  });
}

void warn_if_misnamed(const std::string& path, const Warn& warn) {
  constexpr u64 kTermsCompared = 48;
  constexpr double kMostSeconds = 1;
  const Sequence* sequence = look_up(a_number_in_name(path));
  if (sequence == nullptr) return;
  std::string problem;
  try {
    Call call({.backend = Backend::kCpu, .verify = Verify::kOff, .threads = 1}, "");
    call.keep_budget(kMostSeconds);  // the first terms of some sequences take years
    const Verdict verdict = check_file({.file = path}, call, kTermsCompared);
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
