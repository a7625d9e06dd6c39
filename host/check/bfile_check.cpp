#include "host/check/bfile_check.hpp"

#include <fmt/ranges.h>

#include "host/io/bfile_reader.hpp"
#include "host/io/line_splitter.hpp"
#include "host/io/numbers.hpp"
#include "host/oeis/bfile.hpp"

namespace nimbit {
namespace {

using enum Verdict::Kind;

// Ends the computation at the first wrong term.
class Differs : public std::exception {};

struct Form {
  u64 terms = 0;
  i64 first_index = 0;
  u64 first_line = 0;
  std::string a_number;
};

Form read_form(const File& file, const std::string& path, Verdict& verdict) {
  BfileReader reader(file.own_path(), path);
  Form form;
  while (const auto term = reader.next()) {
    if (form.terms++ > 0) continue;
    form.first_index = term->index;
    form.first_line = reader.line();
  }
  form.a_number = reader.a_number();
  if (const auto liberties = reader.liberties(); !liberties.empty()) {
    verdict.notes.push_back(
        fmt::format("not in the OEIS's strict form: {}", fmt::join(liberties, "; ")));
  }
  return form;
}

std::string shortened(std::string_view term) {
  constexpr std::size_t kLongest = 100;
  if (term.size() <= kLongest) return std::string(term);
  return fmt::format("{}... ({} characters)", term.substr(0, kLongest), term.size());
}

// `compute` writes the b-file as it should be.
void compare_terms(const File& file, const std::string& path, Verdict& verdict,
                   const std::function<RunReport(Output&)>& compute) {
  BfileReader reader(file.own_path(), path);
  const auto compare = [&](std::string_view line) {
    const std::string_view expected = line.substr(line.find(' ') + 1);
    const auto term = reader.next();
    if (!term) throw MachineFailure(file.name() + " was cut short while being read");
    if (term->value == expected) return static_cast<void>(++verdict.checked);
    verdict.kind = kWrong;
    verdict.first_difference = {std::to_string(term->index), std::string(term->value),
                                std::string(expected), reader.line()};
    verdict.text = fmt::format("{}: a({}) is {}, and should be {}", reader.place(), term->index,
                               shortened(term->value), shortened(expected));
    throw Differs();
  };
  LineSplitter lines;
  Consumer comparer([&](std::string_view piece) { lines.add(piece, compare); });
  try {
    verdict.report = compute(comparer);
  } catch (const Differs&) {
    return;
  }
  if (reader.next()) throw MachineFailure(file.name() + " grew while being read");
}

void judge(const File& file, const BfileClaim& claim, const RunOptions& options, Verdict& verdict) {
  const Form form = read_form(file, claim.path, verdict);
  const std::string name = claim.a_number.empty() ? form.a_number : claim.a_number;
  const Sequence* sequence = claim.game ? nullptr : look_up(name);
  const std::string subject = claim.game ? "the game's table" : name;
  const auto offset = static_cast<i64>(sequence != nullptr ? sequence->offset : 0);
  if ((sequence != nullptr || claim.game) && form.first_index != offset) {
    throw BrokenBfile(fmt::format("{}, line {}: the first index is {}, and {} has the offset {}",
                                  file.name(), form.first_line, form.first_index, subject, offset));
  }
  const auto only_form = [&](Verdict::Kind kind, std::string_view reason) {
    verdict.kind = kind;
    verdict.text = fmt::format(
        "{} has the form of a b-file, with {} terms; nothing more was "
        "checked{}",
        file.name(), form.terms, reason);
  };
  if (claim.form_only) return only_form(kRight, "");
  if (sequence == nullptr && !claim.game) {
    return only_form(kUndecided, name.empty()
                                     ? ", since it names no sequence; give --as ANUMBER"
                                     : fmt::format(", since nimbit cannot compute {}", name));
  }
  verdict.text = fmt::format("all {} terms of {} agree with {}", form.terms, file.name(), subject);
  try {
    compare_terms(file, claim.path, verdict, [&](Output& output) {
      if (claim.game) return write_table_terms(*claim.game, form.terms, options.threads, output);
      return write_bfile(*sequence, {Extent::Kind::kTerms, form.terms}, {options}, output).report;
    });
  } catch (const Refusal& refusal) {
    if (claim.game) throw;
    only_form(kUndecided, fmt::format(", since {}", refusal.what()));
  }
}

}  // namespace

Verdict check_bfile(const File& file, const BfileClaim& claim, const RunOptions& options) {
  Verdict verdict;
  try {
    judge(file, claim, options, verdict);
  } catch (const BrokenBfile& broken) {
    verdict.kind = kWrong;
    verdict.text = broken.what();
  }
  return verdict;
}

}  // namespace nimbit
