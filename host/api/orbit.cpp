#include "host/api/call.hpp"
#include "host/base/numbers.hpp"
#include "host/orbit/sweep.hpp"
#include "host/orbit/terms.hpp"

namespace nimbit {
namespace {

u64 m_of(const Orbit& job) { return parse_number(job.m.value_or(""), "m", {1, kLargestM}); }

Report write_orbit(u64 m, TermStyle style, const RunOptions& options, Output& output) {
  const Summary steps = summarise_sweep({{m, 1}, {{StatKind::kSteps, 0}}}, {options}).summary;
  return write_terms(m, {0, static_cast<u64>(steps.totals[0].max) + 1}, style, options, output);
}

TermStyle style_of(Format format) {
  if (format == Format::kRows) return TermStyle::kLines;
  if (format == Format::kBfile) return TermStyle::kBfile;
  if (format == Format::kCsv) return TermStyle::kCsv;
  if (format == Format::kJson) return TermStyle::kJson;
  throw Refusal(fmt::format("an orbit cannot be written as {}", name_of(format)),
                "use rows, csv, bfile or json");
}

}  // namespace

Report stream(const Orbit& job, const TakeBatch& take, const Settings& settings) {
  return make_call(settings, "terms", [&](Call& call) {
    u64 n = 0;
    Consumer unpacker([&](std::string_view bytes) {
      Batch batch{{{"n"}, {"term", take_words(bytes, bytes.size() / sizeof(u64))}}};
      while (batch.rows() < batch.columns[1].low.size()) batch.columns[0].low.push_back(n++);
      hand_over(take, std::move(batch));
    });
    return call.complete(write_orbit(m_of(job), TermStyle::kWords, call.options(), unpacker));
  });
}

Report write(const Orbit& job, Destination& destination, const Settings& settings) {
  return make_call(settings, "terms", [&](Call& call) {
    const u64 m = m_of(job);
    const TermStyle style = style_of(destination.channel().format().value_or(Format::kRows));
    Output& output = call.open(destination);
    if (style != TermStyle::kJson)
      return call.finish(write_orbit(m, style, call.options(), output));
    JsonList list(destination, "orbit");
    const Report report = write_orbit(m, style, call.options(), list);
    list.end("{}", call.complete(report));
    return call.finish(report);
  });
}

}  // namespace nimbit
