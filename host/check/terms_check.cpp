// A sequence is checked in two passes that each stream: the form of its terms, then every term.
#include <fmt/ranges.h>

#include "host/cells/writers.hpp"
#include "host/check/claim.hpp"
#include "host/io/bfile_reader.hpp"
#include "host/io/line_splitter.hpp"
#include "host/oeis/terms.hpp"
#include "host/store/header.hpp"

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

// The job that the file's header names, if it has one. That of `bfile` names its sequence instead.
std::optional<options::AnyJob> job_in_header(const Claim& claim) {
  LineReader lines(claim.opened.own_path(), claim.file);
  std::optional<std::string_view> line = lines.next();
  while (line && line->starts_with('#') && !line->starts_with(kCommandComment)) line = lines.next();
  if (!line || !line->starts_with(kCommandComment)) return std::nullopt;
  const std::string command(trim(line->substr(kCommandComment.size())));
  if (command.starts_with("bfile ")) return std::nullopt;
  const std::vector<std::string> words = shell_words(command);
  const auto reads_a_file = [](const std::string& word) {
    return word.find('@') < word.size() || word.find("terms:") < word.size() ||
           word.find("games:") < word.size();
  };
  try {
    const auto [job, given] = options::read_job(words);
    if (std::ranges::any_of(words, reads_a_file) || given.to.output || given.to.force ||
        given.to.shard || given.to.checkpoint_every)
      throw Refusal("it reads or writes a file", "run it yourself if you trust it, and compare");
    return job;
  } catch (const Refusal& refusal) {
    throw Refusal(
        fmt::format("{}: check does not run this command: {}", lines.place(), refusal.what()));
  }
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
    subject = claim_.game ? "the game's table" : name;
    if (sequence == nullptr && !claim_.game && !claim_.as && !claim_.form_only &&
        reading.first_index) {
      if (const auto job = job_in_header(claim_)) return compare_with_job(*job, next);
    }
    const u64 offset = sequence != nullptr ? sequence->offset : 0;
    const u64 skipped =
        sequence != nullptr || claim_.game ? terms_before(static_cast<i64>(offset)) : 0;
    if (claim_.form_only) return only_form("");
    if (sequence == nullptr && !claim_.game) return only_form(why_unknown());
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
  [[nodiscard]] u64 terms_before(i64 offset) const {
    if (!reading.first_index && claim_.partial) {
      throw Refusal(fmt::format("{} is {}, which has no indices to say where it starts",
                                claim_.name(), reading.form),
                    "leave out `partial`");
    }
    const i64 first = reading.first_index.value_or(offset);
    const bool late = first > offset;
    if (first == offset || (late && claim_.partial))
      return static_cast<u64>(first) - static_cast<u64>(offset);
    throw BrokenBfile(fmt::format("{}: the first index is {}, and {} has the offset {}{}",
                                  place(reading.first_line), first, subject, offset,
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

  Report compare(const Sequence* sequence, u64 offset, const Extent& extent, const NextTerm& next) {
    return compare_lines(
        offset + extent.unwanted, fmt::format("more than {}", extent.bound), next,
        [&](Output& comparer) {
          TermLines lines(comparer, offset, extent);
          if (claim_.game) return write_table_terms(claim_, *extent.count, lines);
          return source_of(*sequence).write({*sequence, extent, {}, claim_.call, lines});
        });
  }

  Report compare_with_job(const options::AnyJob& job, const NextTerm& next) {
    subject = "the job in its header";
    verdict.sequence.clear();
    return compare_lines(reading.first_index.value(), "absent", next, [&](Output& comparer) {
      bool has_begun = false;
      Consumer lines([&](std::string_view piece) {
        if (!piece.empty() && !std::exchange(has_begun, true))
          static_cast<void>(
              terms_before(plain_number<i64>(piece.substr(0, piece.find(' '))).value()));
        comparer.write(piece);
      });
      return claim_.call.run_inside(job, Format::kBfile, {&lines});
    });
  }

  // The b-file that `compute` writes may begin before the index `first`, where the file begins. If
  // it ends before the file does, `missing` stands for the terms that it lacks.
  Report compare_lines(i128 first, const std::string& missing, const NextTerm& next,
                       const std::function<Report(Output&)>& compute) {
    verdict.text =
        fmt::format("all {} terms of {} agree with {}", reading.terms, claim_.name(), subject);
    u64 compared = 0;
    const auto compare_line = [&, start = fmt::format("{} ", first)](std::string_view line) {
      if (compared == 0 && !line.starts_with(start)) return;
      if (compared++ == reading.terms) {
        verdict.text += ", which has more terms";
        end_early();
      }
      const std::string_view index = line.substr(0, line.find(' '));
      const std::string_view expected = line.substr(index.size() + 1);
      const auto term = next();
      if (!term) throw MachineFailure(claim_.name() + " was cut short while being read");
      if (term->value != expected) return add_term(index, term->value, expected, term->line);
      ++verdict.checked;
    };
    LineSplitter splitter;
    Consumer comparer([&](std::string_view piece) { splitter.add(piece, compare_line); });
    Report report = compute(comparer);
    while (compared < reading.terms) compare_line(fmt::format("{} {}", first + compared, missing));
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
