#include "host/oeis/terms.hpp"

#include "host/base/overloaded.hpp"
#include "host/run/pipeline.hpp"

namespace nimbit {
namespace {

// a(n) is the last word of the line that begins with the entry's key, or else of the first line.
ComputedTerm run_for_index(const TermRequest& request, u64 index, Loan loan) {
  const Sequence& sequence = request.sequence;
  std::string text;
  Consumer gathered([&](std::string_view piece) { text += piece; });
  loan.output = &gathered;
  const Report report =
      request.call.run_inside(options::read_job(sequence.words(index)).job, Format::kRows, loan);
  for (const std::string_view line : split(text, "\n")) {
    if (!line.empty() && line.starts_with(sequence.part) && !line.ends_with("none"))
      return {std::string(split(line, " ").back()), report};
  }
  if (loan.part.count > 1) return {"", report};
  throw Undecided(fmt::format("a({}) is past the range of the entry's job", index));
}

Report write_term_by_term(const TermRequest& request) {
  // The least sample costs more than a quick term does, so only some quick terms get one.
  constexpr double kQuickSeconds = 0.01;
  constexpr u64 kTermsForASample = 8;
  // An index past the job's limits is refused before any term is computed.
  const auto keys_of = [&](u64 index) {
    u64 keys = 0;
    request.call.run_inside(options::read_job(request.sequence.words(index)).job, Format::kRows,
                            {.keys = &keys});
    return static_cast<double>(keys);
  };
  const Window indices = request.indices();
  if (indices.count > 0) keys_of(indices.last());
  // A summary is written after its job's last checkpoint, and so that job can keep its own state.
  const bool is_total = !request.sequence.part.empty();
  // Each total is a step of the progress. The last is most of the work, so a dry run begins there.
  const RunOptions& options = request.call.options();
  const auto index_at = [&](u64 turn) {
    return is_total && options.is_dry_run() ? indices.last() - (turn - indices.first) : turn;
  };
  std::vector<double> keys_before{0};
  for (u64 turn = indices.first; is_total && indices.holds(turn); ++turn)
    keys_before.push_back(keys_before.back() + keys_of(index_at(turn)));
  const Deadline checking(request.loan().whole_check_seconds / 4);
  double last_seconds = kQuickSeconds;
  return write_each(request, is_total ? 0 : 1, [&](u64 turn) {
    const u64 index = index_at(turn);
    const double seconds_left = std::max(checking.seconds_left(), 0.0);
    const bool is_quick = !is_total && seconds_left == 0 && last_seconds < kQuickSeconds;
    if (is_total) {
      const double before = keys_before.at(turn - indices.first) / keys_before.back();
      const double after = keys_before.at(turn - indices.first + 1) / keys_before.back();
      options.progress->enter(
          {.name = fmt::format("n = {}", index), .before = before, .share = after - before});
    }
    const ComputedTerm term =
        run_for_index(request, index,
                      {.journal = is_total ? request.call.journal() : nullptr,
                       .whole_check_seconds = seconds_left,
                       .skips_samples = is_quick && index % kTermsForASample != 0,
                       .part = request.part_of_each,
                       .is_piece = request.is_piece,
                       .shows_progress = is_total});
    last_seconds = term.report.seconds;
    return term;
  });
}

// The key "period max" of a summary has the aggregate max(period).
std::string aggregate_of(std::string_view key) {
  const std::vector<std::string_view> words = split(key, " ");
  return words.size() == 2 ? fmt::format("{}({})", words[1], words[0]) : std::string(key);
}

}  // namespace

void TermLines::write(std::string_view lines) {
  if (lines.empty()) return;
  const auto last = split(lines.substr(lines.rfind('\n', lines.size() - 2) + 1), " \n");
  terms = plain_number<u64>(last[0]).value() - offset_ + 1;
  longest_term = std::max<u64>(longest_term, last[1].size());
  if (terms > most_)
    lines = lines.substr(0, lines.rfind(fmt::format("\n{} ", offset_ + most_)) + 1);
  terms = std::min(terms, most_);
  output_.write(lines);
}

RunOptions TermRequest::options() const {
  // With `upto`, the number of terms is a guess: the lists of primes hold about one number in 50.
  const u64 terms = extent.count ? *extent.count - extent.unwanted : extent.upto.value() / 50;
  return is_piece ? call.options() : call.options().for_bfile(static_cast<double>(terms));
}

Window TermRequest::indices() const {
  if (!extent.count) {
    throw Refusal("`upto` is for sequences that list numbers",
                  fmt::format("give {} `terms` N", sequence.name));
  }
  return part.of({sequence.offset + extent.unwanted, *extent.count - extent.unwanted});
}

TermSource source_of(const Sequence& sequence) {
  if (const auto formula = formula_of(sequence.name)) return *formula;
  if (sequence.job.find("{n}") != std::string_view::npos)
    return {.write = write_term_by_term, .aggregate = aggregate_of(sequence.part)};
  const options::WrittenJob written = options::read_job(sequence.words());
  const Overloaded continued{
      [&](const GameTable& job) { return source_of(job, written.given.to.format == "positions"); },
      [](const Sweep& job) { return source_of(job); },
      [](const Orders& job) { return source_of(job); },
      [](const auto&) -> TermSource { throw Refusal("this entry's job needs {n} in it"); }};
  return std::visit(continued, written.job);
}

Report write_each(const TermRequest& request, unsigned threads,
                  const std::function<ComputedTerm(u64)>& term_at) {
  const Window indices = request.indices();
  const RunOptions& options = request.call.options();
  Journal* const journal = request.call.journal();
  u64 done = 0;
  const SavedState kept(journal, "terms", [&](Archive& archive) {
    archive(done);
    Archive::require(done <= indices.count);
  });
  const auto shape = PipelineShape::independent(indices.count - done, threads);
  if (threads > 0) options.expect_work(indices.count - done);
  Pipeline<ComputedTerm> pipeline(shape, [&, before = done](const Task& task) {
    const u64 turn = before + task.index;
    return term_at(indices.first +
                   (threads > 0 ? options.place_of(turn, indices.count, turn) : turn));
  });
  Report report;
  Journal* const waiting = threads > 0 ? journal : nullptr;
  while (const auto term = wait_for(waiting, [&] { return pipeline.next(); })) {
    if (!term->digits.empty())
      request.output.write(fmt::format("{} {}\n", indices.first + done, term->digits));
    ++done;
    report = followed_by(report, term->report);
    if (waiting != nullptr) waiting->record_work(term->report.backend, term->report.verified);
    options.count_work(threads > 0 ? 1 : 0);
    save_if_due(journal);
  }
  report.threads = std::max(report.threads, shape.workers);
  return report;
}

}  // namespace nimbit
