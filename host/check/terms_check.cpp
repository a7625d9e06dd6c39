#include "host/check/forms.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "host/io/bfile_reader.hpp"
#include "host/io/fields.hpp"
#include "host/io/line_splitter.hpp"
#include "host/oeis/bfile.hpp"
#include "kernels/base/window.hpp"

namespace nimbit {
namespace {

using enum Verdict::Kind;

using NextTerm = std::function<std::optional<Term>()>;

// What the first pass finds out about the file.
struct Reading {
  std::string form;  // "a b-file"
  u64 terms = 0;
  std::optional<i64> first_index{};  // none if the form has no indices
  u64 first_line = 0;
  std::vector<std::string> a_numbers{};  // that the file itself names
  u64 largest_term = 0;                  // kMaxU64 if a term does not fit

  void count(const NextTerm& next, u64 most) {
    for (std::optional<Term> term; terms < most && (term = next()); ++terms) {
      largest_term = std::max(largest_term, plain_number<u64>(term->value).value_or(kMaxU64));
      if (terms > 0) continue;
      first_index = term->index;
      first_line = term->line;
    }
  }
};

std::string shortened(std::string_view term) {
  constexpr std::size_t kLongest = 100;
  if (term.size() <= kLongest) return std::string(term);
  return fmt::format("{}... ({} characters)", term.substr(0, kLongest), term.size());
}

class TermsCheck {
 public:
  TermsCheck(const File& file, const Claim& claim, const RunOptions& options)
      : file_(file), claim_(claim), options_(options) {
    if (claim.game) return;
    verdict.sequence = claim.a_number.empty() ? a_number_in_name(claim.path) : claim.a_number;
  }

  // Runs both passes. If they find the file malformed, the verdict is that it is wrong.
  Verdict run(const std::function<void()>& passes) {
    try {
      passes();
    } catch (const BrokenBfile& broken) {
      verdict.kind = kWrong;
      verdict.text = broken.what();
      if (!verdict.sequence.empty()) verdict.text += fmt::format(" (read as {})", verdict.sequence);
    }
    return std::move(verdict);
  }

  // The second pass: compares the terms, which `next` yields from the start, with computed ones.
  void judge(const Reading& reading, const NextTerm& next) {
    if (reading.terms == 0) throw BrokenBfile(file_.name() + " has no terms");
    std::string& name = verdict.sequence;
    if (name.empty() && !claim_.game && reading.a_numbers.size() == 1) name = reading.a_numbers[0];
    const Sequence* sequence = look_up(name);
    const u64 offset = sequence != nullptr ? sequence->offset : 0;
    const u64 skipped = sequence != nullptr || claim_.game ? terms_before(reading, offset) : 0;
    if (claim_.form_only) return only_form(reading, kRight, "");
    if (sequence == nullptr && !claim_.game)
      return only_form(reading, kUndecided, ", since " + why_unknown(reading));
    verdict.text =
        fmt::format("all {} terms of {} agree with {}", reading.terms, file_.name(), subject());
    const u64 terms = skipped + reading.terms;
    // A list may have no further term, so its search ends somewhat past the file's largest.
    const u64 bound = reading.largest_term < kMostCells ? 2 * reading.largest_term + 1000 : kMaxU64;
    try {
      compare({offset + skipped, reading.terms}, bound, next, [&](Output& output) {
        if (claim_.game) return write_table_terms(*claim_.game, terms, options_.threads, output);
        return write_bfile(*sequence, {Extent::Kind::kTerms, terms, skipped, bound}, {options_},
                           output)
            .report;
      });
    } catch (const Refusal& refusal) {
      if (claim_.game || verdict.kind == kWrong) throw;
      only_form(reading, kUndecided, fmt::format(", since {}", refusal.what()));
    }
  }

  Verdict verdict;

 private:
  [[nodiscard]] std::string subject() const {
    return claim_.game ? "the game's table" : verdict.sequence;
  }

  [[nodiscard]] std::string place(u64 line) const {
    return line == 0 ? file_.name() : fmt::format("{}, line {}", file_.name(), line);
  }

  [[nodiscard]] u64 terms_before(const Reading& reading, u64 offset) const {
    if (!reading.first_index && claim_.partial) {
      throw Refusal(fmt::format("{} is {}, which has no indices to say where it starts",
                                file_.name(), reading.form),
                    "leave out `partial`");
    }
    const i64 first = reading.first_index.value_or(offset);
    const bool late = first > static_cast<i64>(offset);
    if (first == static_cast<i64>(offset) || (late && claim_.partial))
      return static_cast<u64>(first) - offset;
    throw BrokenBfile(fmt::format("{}: the first index is {}, and {} has the offset {}{}",
                                  place(reading.first_line), first, subject(), offset,
                                  late ? "; `partial` allows a late start" : ""));
  }

  [[nodiscard]] std::string why_unknown(const Reading& reading) const {
    if (!verdict.sequence.empty()) return "nimbit cannot compute " + verdict.sequence;
    if (reading.a_numbers.empty()) return "it names no sequence; give `as` ANUMBER";
    return fmt::format("it names {}; say which it holds with `as` ANUMBER",
                       fmt::join(reading.a_numbers, " and "));
  }

  void only_form(const Reading& reading, Verdict::Kind kind, std::string_view reason) {
    verdict.kind = kind;
    verdict.text =
        fmt::format("{} has the form of {}, with {} terms{}{}; nothing more was checked{}",
                    file_.name(), reading.form, reading.terms,
                    verdict.sequence.empty() ? "" : " of ", verdict.sequence, reason);
  }

  // `compute` writes the b-file as it should be, perhaps from before the file's first index. It
  // may leave out the terms past `bound`.
  void compare(Window indices, u64 bound, const NextTerm& next,
               const std::function<Report(Output&)>& compute) {
    bool reached = false;
    u64 compared = 0;
    const auto compare_line = [&](std::string_view line) {
      const std::string_view index = line.substr(0, line.find(' '));
      reached = reached || index == std::to_string(indices.first);
      if (!reached) return;
      const std::string_view expected = line.substr(index.size() + 1);
      const auto term = next();
      ++compared;
      if (!term) throw MachineFailure(file_.name() + " was cut short while being read");
      if (term->value == expected) return static_cast<void>(++verdict.checked);
      add_difference(
          verdict, claim_,
          {.at = std::string(index),
           .found = std::string(term->value),
           .expected = std::string(expected),
           .line = term->line == 0 ? std::nullopt : std::optional(term->line),
           .text = fmt::format("{}: a({}) is {}, and should be {} in {}", place(term->line), index,
                               shortened(term->value), shortened(expected), subject())});
    };
    LineSplitter lines;
    Consumer comparer([&](std::string_view piece) { lines.add(piece, compare_line); });
    run_comparison(verdict, [&] {
      Report report = compute(comparer);
      while (compared < indices.count) {
        reached = true;
        compare_line(fmt::format("{} more than {}", indices.first + compared, bound));
      }
      return report;
    });
    if (verdict.kind == kRight && verdict.checked < claim_.most_terms && next())
      throw MachineFailure(file_.name() + " grew while being read");
  }

  const File& file_;
  const Claim& claim_;
  const RunOptions& options_;
};

// `form-only` asks whether the file is a b-file, so any other form fails it.
void require_bfile(const File& file, const Claim& claim, std::string_view form) {
  if (claim.form_only) throw BrokenBfile(fmt::format("{} is {}, not a b-file", file.name(), form));
}

}  // namespace

Verdict check_bfile(const File& file, const Claim& claim, const RunOptions& options) {
  TermsCheck check(file, claim, options);
  return check.run([&] {
    BfileReader first(file.own_path(), claim.path);
    Reading reading{"a b-file"};
    reading.count([&] { return first.next(); }, claim.most_terms);
    reading.a_numbers = first.rows().a_numbers();
    if (first.saw_floats()) require_bfile(file, claim, "a table of floats");
    if (const auto liberties = first.liberties(); !liberties.empty()) {
      check.verdict.report.notes.push_back(
          fmt::format("not in the OEIS's strict form: {}", fmt::join(liberties, "; ")));
    }
    BfileReader second(file.own_path(), claim.path);
    check.judge(reading, [&] { return second.next(); });
  });
}

Verdict check_list(const File& file, const Claim& claim, const RunOptions& options) {
  TermsCheck check(file, claim, options);
  return check.run([&] {
    ListReader first(file.own_path(), claim.path);
    Reading reading{"a list of terms without indices"};
    require_bfile(file, claim, reading.form);
    reading.count([&] { return first.next(); }, claim.most_terms);
    reading.first_index.reset();
    reading.a_numbers = first.rows().a_numbers();
    check.verdict.report.notes.push_back("read as " + reading.form + ", from the first term on");
    ListReader second(file.own_path(), claim.path);
    check.judge(reading, [&] { return second.next(); });
  });
}

Verdict check_entry(const File& file, const OeisEntries& entries, const Claim& claim,
                    const RunOptions& options) {
  const OeisEntry& entry = entries.chosen.value();
  TermsCheck check(file, claim, options);
  std::string& name = check.verdict.sequence;
  if (entries.count > 1 && entry.a_number != name) {
    throw Refusal(fmt::format("{} holds {} OEIS entries{}", file.name(), entries.count,
                              name.empty() ? "" : ", but not " + name),
                  "choose one of them with `as` ANUMBER");
  }
  if (claim.a_number.empty() && !claim.game && !entry.a_number.empty()) name = entry.a_number;
  return check.run([&] {
    Reading reading{"an OEIS entry"};
    require_bfile(file, claim, reading.form);
    std::size_t count = 0;
    const auto next = [&]() -> std::optional<Term> {
      if (count == entry.terms.size()) return std::nullopt;
      const OeisEntry::Term& term = entry.terms[count++];
      return Term{0, term.value, term.line};
    };
    reading.count(next, claim.most_terms);
    reading.first_index = entry.offset;
    reading.first_line = count = 0;
    check.judge(reading, next);
  });
}

}  // namespace nimbit
