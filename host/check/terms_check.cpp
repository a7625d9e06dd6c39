// A sequence is checked in two passes that each stream: the form of its terms, then every term.
#include <fmt/ranges.h>

#include "host/cells/writers.hpp"
#include "host/check/claim.hpp"
#include "host/io/bfile_reader.hpp"
#include "host/io/line_splitter.hpp"
#include "host/oeis/terms.hpp"

namespace nimbit {
namespace {

using NextTerm = std::function<std::optional<Term>()>;

// What the first pass finds out about the file.
struct Reading {
  std::string form;  // "a b-file"
  u64 terms = 0;
  std::optional<i64> first_index{};  // none if the form has no indices
  u64 first_line = 0;
  std::vector<std::string> a_numbers{};  // that the file itself names
  u64 largest_term = 0;                  // kMaxU64 if a term does not fit
};

// Writes a table's first cells as a b-file from index 0, by antidiagonals for two heaps.
Report write_table_terms(const Claim& claim, u64 terms, Output& output) {
  if (claim.heaps > 2) {
    throw Refusal(fmt::format("a b-file holds one or two heaps, and the game has {}", claim.heaps),
                  "use npy");
  }
  return write_cells(claim.table(std::vector(claim.heaps, side_for_terms(terms, claim.heaps))),
                     {Format::kBfile}, claim.call.options().threads, output);
}

class TermsCheck : public Comparison {
 public:
  TermsCheck(const Claim& claim, std::string form) : Comparison(claim), reading{std::move(form)} {
    if (!claim.game) verdict.sequence = claim.a_number;
  }

  // `form-only` asks whether the file is a b-file, so any other form fails it.
  void require_bfile(std::string_view form) const {
    if (claim_.form_only)
      throw BrokenBfile(fmt::format("{} is {}, not a b-file", claim_.name(), form));
  }

  // The first pass.
  void read(const NextTerm& next) {
    for (std::optional<Term> term; reading.terms < claim_.most_terms && (term = next());) {
      reading.largest_term =
          std::max(reading.largest_term, plain_number<u64>(term->value).value_or(kMaxU64));
      if (reading.terms++ > 0) continue;
      reading.first_index = term->index;
      reading.first_line = term->line;
    }
    if (reading.terms == 0) throw BrokenBfile(claim_.name() + " has no terms");
  }

  // The second pass: compares the terms, which `next` yields from the start, with computed ones.
  Report judge(const NextTerm& next) {
    std::string& name = verdict.sequence;
    if (name.empty() && !claim_.game && reading.a_numbers.size() == 1) name = reading.a_numbers[0];
    const Sequence* sequence = look_up(name);
    const u64 offset = sequence != nullptr ? sequence->offset : 0;
    const u64 skipped = sequence != nullptr || claim_.game ? terms_before(offset) : 0;
    if (claim_.form_only) return only_form("");
    if (sequence == nullptr && !claim_.game) return only_form(why_unknown());
    verdict.text =
        fmt::format("all {} terms of {} agree with {}", reading.terms, claim_.name(), subject());
    // A list may have no further term, so its search ends somewhat past the file's largest.
    const Extent extent{
        .count = skipped + reading.terms,
        .unwanted = skipped,
        .bound = reading.largest_term < kMostCells ? 2 * reading.largest_term + 1000 : kMaxU64};
    try {
      return compare(sequence, offset, extent, next);
    } catch (const Refusal& refusal) {
      if (claim_.game || verdict.kind == Verdict::Kind::kWrong) throw;
      return only_form(refusal.what());
    }
  }

  Reading reading;

 private:
  [[nodiscard]] std::string subject() const {
    return claim_.game ? "the game's table" : verdict.sequence;
  }

  [[nodiscard]] u64 terms_before(u64 offset) const {
    if (!reading.first_index && claim_.partial) {
      throw Refusal(fmt::format("{} is {}, which has no indices to say where it starts",
                                claim_.name(), reading.form),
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

  [[nodiscard]] std::string why_unknown() const {
    if (!verdict.sequence.empty()) return "nimbit cannot compute " + verdict.sequence;
    if (reading.a_numbers.empty()) return "it names no sequence; give `as` ANUMBER";
    return fmt::format("it names {}; say which it holds with `as` ANUMBER",
                       fmt::join(reading.a_numbers, " and "));
  }

  // With a reason why no term was compared, the verdict is undecided.
  Report only_form(const std::string& reason) {
    if (!reason.empty()) verdict.kind = Verdict::Kind::kUndecided;
    verdict.text = fmt::format(
        "{} has the form of {}, with {} terms{}{}; nothing more was checked{}", claim_.name(),
        reading.form, reading.terms, verdict.sequence.empty() ? "" : " of ", verdict.sequence,
        reason.empty() ? "" : ", since " + reason);
    return {};
  }

  // The computed b-file may begin before the file's first index, and lack the terms past the bound.
  Report compare(const Sequence* sequence, u64 offset, const Extent& extent, const NextTerm& next) {
    const u64 first = offset + extent.unwanted;
    u64 compared = 0;
    const auto compare_line = [&, start = fmt::format("{} ", first)](std::string_view line) {
      if (compared == 0 && !line.starts_with(start)) return;
      const std::string_view index = line.substr(0, line.find(' '));
      const std::string_view expected = line.substr(index.size() + 1);
      const auto term = next();
      ++compared;
      if (!term) throw MachineFailure(claim_.name() + " was cut short while being read");
      if (term->value != expected) return add_term(index, term->value, expected, term->line);
      ++verdict.checked;
    };
    LineSplitter splitter;
    Consumer comparer([&](std::string_view piece) { splitter.add(piece, compare_line); });
    TermLines lines(comparer, offset, extent);
    Report report = claim_.game
                        ? write_table_terms(claim_, *extent.count, lines)
                        : source_of(*sequence).write({*sequence, extent, {}, claim_.call, lines});
    while (compared < reading.terms)
      compare_line(fmt::format("{} more than {}", first + compared, extent.bound));
    if (compared < claim_.most_terms && next())
      throw MachineFailure(claim_.name() + " grew while being read");
    return report;
  }
};

}  // namespace

Verdict check_bfile(const Claim& claim) {
  TermsCheck check(claim, "a b-file");
  return check.run([&] {
    BfileReader first(claim.opened.own_path(), claim.file);
    check.read([&] { return first.next(); });
    check.reading.a_numbers = first.rows().a_numbers();
    if (first.saw_floats()) check.require_bfile("a table of floats");
    if (const auto liberties = first.liberties(); !liberties.empty()) {
      check.verdict.report.notes.push_back(
          fmt::format("not in the OEIS's strict form: {}", fmt::join(liberties, "; ")));
    }
    BfileReader second(claim.opened.own_path(), claim.file);
    return check.judge([&] { return second.next(); });
  });
}

Verdict check_list(const Claim& claim) {
  TermsCheck check(claim, "a list of terms without indices");
  return check.run([&] {
    check.require_bfile(check.reading.form);
    ListReader first(claim.opened.own_path(), claim.file);
    check.read([&] { return first.next(); });
    check.reading.first_index.reset();
    check.reading.a_numbers = first.rows().a_numbers();
    check.verdict.report.notes.push_back("read as " + check.reading.form +
                                         ", from the first term on");
    ListReader second(claim.opened.own_path(), claim.file);
    return check.judge([&] { return second.next(); });
  });
}

Verdict check_entry(const Claim& claim, const OeisEntries& entries) {
  const OeisEntry& entry = entries.chosen.value();
  TermsCheck check(claim, "an OEIS entry");
  std::string& name = check.verdict.sequence;
  if (entries.count > 1 && entry.a_number != name) {
    throw Refusal(fmt::format("{} holds {} OEIS entries{}", claim.name(), entries.count,
                              name.empty() ? "" : ", but not " + name),
                  "choose one of them with `as` ANUMBER");
  }
  if (!claim.as && !claim.game && !entry.a_number.empty()) name = entry.a_number;
  // Each copy of this function starts at the first term.
  const auto terms = [&entry, place = std::size_t{0}]() mutable -> std::optional<Term> {
    if (place == entry.terms.size()) return std::nullopt;
    const OeisEntry::Term& term = entry.terms[place++];
    return Term{0, term.value, term.line};
  };
  return check.run([&] {
    check.require_bfile(check.reading.form);
    check.read(terms);
    check.reading.first_index = entry.offset;
    check.reading.first_line = 0;
    return check.judge(terms);
  });
}

}  // namespace nimbit
