#include "host/orbit/terms.hpp"

#include "host/io/text.hpp"
#include "host/reference/orbit.hpp"
#include "host/run/backend.hpp"
#include "host/run/pipeline.hpp"

namespace nimbit {
namespace {

constexpr u64 kPieceTerms = 1 << 16;

char* put_term(char* out, TermStyle style, u64 index, u64 term, bool first) {
  if (style == TermStyle::kWords) return put_words(out, {&term, 1});
  if (style == TermStyle::kBfile) out = put(out, index, ' ');
  if (style == TermStyle::kCsv) out = put(out, index, ',');
  if (style != TermStyle::kJson) return put(out, term, '\n');
  if (!first) *out++ = ',';
  *out++ = '"';
  return put(out, term, '"');
}

}  // namespace

void compare_term(u64 m, u64 index, u64 found, u64 expected) {
  if (found == expected) return;
  throw Mismatch(fmt::format("b({}) of m = {}: the back end has {}, and the reference has {}",
                             index, m, found, expected));
}

Report write_terms(u64 m, Window indices, TermStyle style, const RunOptions& options,
                   Output& output, Journal* journal) {
  u64 done = 0;
  const SavedState kept(journal, "terms", [&](Archive& archive) {
    archive(done);
    Archive::require(done <= indices.count);
  });
  const Window rest{indices.first + done, indices.count - done};
  // There is no kernel to test, but asking for a device that is not there is still an error.
  const bool by_reference = choose_backend(options, {}).main == Backend::kReference;
  // A step of the reference costs less than printing a term, so even a sample checks every term.
  const bool verify = options.verify != Verify::kOff;
  const double digits = std::max(digits_in_range(m, m) - 2, 1.0);
  output.require_space(static_cast<double>(indices.count) * (digits + 1));
  options.expect_work(rest.count);
  if (style == TermStyle::kCsv) output.write("n,term\n");
  const auto shape =
      PipelineShape::independent(divide_up(rest.count, kPieceTerms), options.threads);
  Pipeline<Text> pipeline(shape, [&](const Task& task) {
    const u64 first = rest.first + task.index * kPieceTerms;
    const u64 length = std::min(kPieceTerms, rest.count - task.index * kPieceTerms);
    Text text;
    char* out = text.room(length * 2 * kNumberWidth + 1);
    u64 term = orbit_term(m, first);
    u64 expected = reference::term(m, first);
    for (u64 index = first; index < first + length; ++index) {
      if (verify) compare_term(m, index, term, expected);
      out = put_term(out, style, index, by_reference ? expected : term, index == indices.first);
      term = orbit_step(m, term);
      expected = reference::next_term(m, expected);
    }
    text.commit(out);
    options.count_work(length);
    return text;
  });
  while (const auto text = pipeline.next()) {
    output.write(text->view());
    done = std::min(done + kPieceTerms, indices.count);
    save_if_due(journal);
  }
  Report report;
  report.backend = by_reference ? Backend::kReference : Backend::kCpu;
  report.remark = options.backend == Backend::kCuda ? "one orbit is walked on the host" : "";
  report.threads = std::max(shape.workers, 1U);
  report.computed = rest.count;
  report.verified = verify || by_reference ? rest.count : 0;
  return report;
}

}  // namespace nimbit
