#include "host/oeis/terms.hpp"

#include "host/base/overloaded.hpp"
#include "host/run/pipeline.hpp"

namespace nimbit {
namespace {

// a(n) is the last word of the line that begins with the entry's key, or else of the first line.
ComputedTerm run_for_index(const TermRequest& request, u64 index) {
  const Sequence& sequence = request.sequence;
  std::string text;
  Consumer gathered([&](std::string_view piece) { text += piece; });
  const Report report =
      request.call.run_inside(options::read_job(sequence.words(index)).job, Format::kRows,
                              {&gathered, nullptr, request.loan().whole_check_seconds});
  for (const std::string_view line : split(text, "\n")) {
    if (!line.empty() && line.starts_with(sequence.part))
      return {std::string(split(line, " ").back()), report};
  }
  throw Undecided(fmt::format("a({}) is past the range of the entry's job", index));
}

Report write_term_by_term(const TermRequest& request) {
  // An index past the job's limits is refused before any term is computed.
  if (const Window indices = request.indices(); indices.count > 0)
    request.call.run_inside(options::read_job(request.sequence.words(indices.last())).job,
                            Format::kRows, {});
  return write_each(request, 1, std::bind_front(run_for_index, request));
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
  return call.options().for_bfile(static_cast<double>(terms));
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
  if (sequence.job.find("{n}") != std::string_view::npos) return {write_term_by_term};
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
  Journal* const journal = request.call.journal();
  u64 done = 0;
  const SavedState kept(journal, "terms", [&](Archive& archive) {
    archive(done);
    Archive::require(done <= indices.count);
  });
  const auto shape = PipelineShape::independent(indices.count - done, threads);
  request.call.options().expect_work(indices.count - done);
  Pipeline<ComputedTerm> pipeline(shape, [&, first = indices.first + done](const Task& task) {
    return term_at(first + task.index);
  });
  Report report;
  while (const auto term = wait_for(journal, [&] { return pipeline.next(); })) {
    request.output.write(fmt::format("{} {}\n", indices.first + done++, term->digits));
    report = followed_by(report, term->report);
    if (journal != nullptr) journal->record_work(term->report.backend, term->report.verified);
    request.call.options().count_work(1);
    save_if_due(journal);
  }
  report.threads = std::max(report.threads, shape.workers);
  return report;
}

}  // namespace nimbit
