// A sequence is checked in two passes that each stream: the form of its terms, then every term. A
// long b-file needs neither for as long as its bytes are those that nimbit would write.
#include <fmt/ranges.h>

#include <ranges>

#include "host/cells/writers.hpp"
#include "host/check/claim.hpp"
#include "host/check/plain_bfile.hpp"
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

// A list may have no further term, so its search ends somewhat past the file's largest.
u64 bound_past(u64 largest_term) {
  return largest_term < kMostCells ? 2 * largest_term + 1000 : kMaxU64;
}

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
        given.to.shard || given.to.checkpoint_every || given.to.dry_run)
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
    reading.terms = 0;
    for (std::optional<Term> term; reading.terms < claim_.most_terms && (term = next());) {
      check_not_stopped(claim_.call.options().stop);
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
    values = reading.terms;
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
    const Extent extent{.count = skipped + reading.terms,
                        .unwanted = skipped,
                        .bound = bound_past(reading.largest_term)};
    try {
      if (const auto source = takes_stretches() && sequence != nullptr
                                  ? std::optional(source_of(*sequence))
                                  : std::nullopt;
          source && source->has_parts)
        return compare_stretches(*source, *sequence);
      return compare(sequence, offset, extent, next);
    } catch (const Refusal& refusal) {
      if (claim_.game || verdict.kind == Verdict::Kind::kWrong) throw;
      return only_form(refusal.what());
    }
  }

  Reading reading;
  std::optional<PlainBfile> plain;

  // It is set while the first pass is put off, and `reading` rests on the first and last rows.
  std::function<void()> first_pass;

 private:
  // The terms that are compared with one run of a job.
  struct Run {
    i128 first;  // index
    u64 terms;
    std::string missing;  // stands for the terms that the job's b-file lacks
    const NextTerm& next;
  };

  [[nodiscard]] bool takes_stretches() const { return plain && claim_.budget; }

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
    if (first_pass) std::exchange(first_pass, {})();
    if (!reason.empty()) verdict.kind = Verdict::Kind::kUndecided;
    verdict.text = fmt::format(
        "{} has the form of {}, with {} terms{}{}; nothing more was checked{}", claim_.name(),
        reading.form, reading.terms, verdict.sequence.empty() ? "" : " of ", verdict.sequence,
        reason.empty() ? "" : ", since " + reason);
    return {};
  }

  Report compare(const Sequence* sequence, u64 offset, const Extent& extent, const NextTerm& next) {
    return compare_lines(
        {.first = offset + extent.unwanted,
         .terms = reading.terms,
         .missing = fmt::format("more than {}", extent.bound),
         .next = next},
        [&](Output& comparer) {
          TermLines lines(comparer, offset, extent);
          if (claim_.game) return write_table_terms(claim_, *extent.count, lines);
          return source_of(*sequence).write({*sequence, extent, {}, claim_.call, lines});
        });
  }

  Report compare_with_job(const options::AnyJob& job, const NextTerm& next) {
    subject = "the job in its header";
    verdict.sequence.clear();
    if (const auto stretches = takes_stretches() ? stretches_of(job) : std::nullopt)
      return compare_stretches(
          stretches->first,
          {.name = {}, .offset = stretches->second, .job = {}, .part = {}, .description = {}});
    const Run run{.first = reading.first_index.value(),
                  .terms = reading.terms,
                  .missing = "absent",
                  .next = next};
    return compare_lines(run, [&](Output& comparer) {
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

  // Stretches grow until each takes a small share of the budget.
  Report compare_stretches(const TermSource& source, const Sequence& sequence) {
    constexpr double kStretches = 64;
    constexpr u64 kMostBytes = 1 << 22;
    static_cast<void>(terms_before(static_cast<i64>(sequence.offset)));
    const double seconds = parse_seconds(claim_.budget.value(), "`budget`") / kStretches;
    std::mt19937_64 random(claim_.call.options().seed);
    first_pass = nullptr;
    places = "in stretches at random places";
    Report report;
    for (u64 bytes = 1;;) {
      const Stopwatch stopwatch;
      const PlainBfile::Stretch stretch = plain.value().draw(bytes, random);
      const std::vector<Term>& terms = stretch.terms;
      if (terms.empty()) return report;
      const auto number = [](const Term& term) {
        return plain_number<u64>(term.value).value_or(0);
      };
      const u64 skipped = static_cast<u64>(terms[0].index) - sequence.offset;
      const Extent extent{
          .count = skipped + terms.size(),
          .unwanted = skipped,
          .bound = bound_past(std::ranges::max(terms | std::views::transform(number))),
          .least = skipped > 0 ? std::max<u64>(number(terms[0]), 1) : 0};
      const NextTerm next = [&, term = terms.begin()]() mutable {
        return term == terms.end() ? std::nullopt : std::optional(*term++);
      };
      uncounted_ = stretch.overlaps ? 1 : 0;
      const Run run{
          .first = terms[0].index, .terms = terms.size(), .missing = "absent", .next = next};
      report = followed_by(report, compare_lines(run, [&](Output& comparer) {
                             TermLines lines(comparer, sequence.offset, extent);
                             return source.write({.sequence = sequence,
                                                  .extent = extent,
                                                  .part = {},
                                                  .call = claim_.call,
                                                  .output = lines,
                                                  .is_piece = true});
                           }));
      if (stopwatch.seconds() < seconds) bytes = std::min(2 * bytes, kMostBytes);
    }
  }

  // The b-file that `compute` writes may begin before the run does.
  Report compare_lines(const Run& run, const std::function<Report(Output&)>& compute) {
    verdict.text =
        fmt::format("all {} terms of {} agree with {}", reading.terms, claim_.name(), subject);
    u64 compared = 0;
    const auto compare_line = [&, start = fmt::format("{} ", run.first)](std::string_view line) {
      if (compared == 0 && !line.starts_with(start)) return;
      if (compared == run.terms) {
        verdict.text += ", which has more terms";
        end_early();
      }
      if (first_pass) {
        std::exchange(first_pass, {})();
        for (u64 passed = 0; passed < compared; ++passed) run.next();
      }
      const std::string_view index = line.substr(0, line.find(' '));
      const std::string_view expected = line.substr(index.size() + 1);
      const auto term = run.next();
      if (!term) throw MachineFailure(claim_.name() + " was cut short while being read");
      const bool is_counted = ++compared > uncounted_;
      if (term->value != expected) return add_term(index, term->value, expected, term->line);
      if (is_counted) ++verdict.checked;
    };
    LineSplitter splitter;
    Consumer comparer([&](std::string_view piece) {
      if (first_pass) {
        piece = plain.value().pass(piece);
        verdict.checked = compared = plain->passed();
      }
      splitter.add(piece, compare_line);
    });
    Report report = compute(comparer);
    while (compared < run.terms)
      compare_line(fmt::format("{} {}", run.first + compared, run.missing));
    if (!first_pass && compared < claim_.most_terms && run.next())
      throw MachineFailure(claim_.name() + " grew while being read");
    return report;
  }

  u64 uncounted_ = 0;  // terms at the start of a run that belong to another
};

}  // namespace

Verdict check_bfile(const Claim& claim) {
  constexpr u64 kLongFileTerms = 1 << 14;
  TermsCheck check(claim, "a b-file");
  return check.run([&] {
    const auto note_form = [&](const BfileReader& reader) {
      check.reading.a_numbers = reader.rows().a_numbers();
      if (reader.saw_floats()) check.require_bfile("a table of floats");
      if (const auto liberties = reader.liberties(); !liberties.empty()) {
        check.verdict.report.notes = {
            fmt::format("not in the OEIS's strict form: {}", fmt::join(liberties, "; "))};
      }
    };
    check.first_pass = [&] {
      BfileReader first(claim.opened.own_path(), claim.file);
      check.read([&] { return first.next(); });
      note_form(first);
    };
    BfileReader top(claim.opened.own_path(), claim.file);
    const Term first = top.next().value();
    if (claim.most_terms == kMaxU64) check.plain = PlainBfile::open(claim.opened, first);
    if (check.plain && check.plain->terms() >= kLongFileTerms) {
      check.reading.terms = check.plain->terms();
      check.reading.first_index = first.index;
      check.reading.first_line = first.line;
      check.reading.largest_term = kMaxU64;
      note_form(top);
    } else {
      std::exchange(check.first_pass, {})();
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
