#include "host/include/nimbit/oeis.hpp"

#include "host/base/numbers.hpp"
#include "host/include/nimbit/machine.hpp"
#include "host/io/line_splitter.hpp"
#include "host/oeis/terms.hpp"

namespace nimbit {
namespace {

Extent extent_of(const Bfile& job) {
  if (job.terms && !job.upto)
    return {.count = parse_number(*job.terms, "`terms`", {1, Sweep::kLargestM})};
  if (job.upto && !job.terms) return {.upto = parse_number(*job.upto, "`upto`", {1, kMaxU64})};
  throw Refusal("give either `terms` N or `upto` M");
}

std::vector<std::string> notes_on(const TermLines& result, Part part) {
  constexpr u64 kUsualMostTerms = 100'000;
  constexpr u64 kUsualMostDigits = 1000;
  if (result.terms > kUsualMostTerms && part.count == 1) {
    return {fmt::format("this b-file has {} terms; the OEIS usually takes up to {}", result.terms,
                        kUsualMostTerms)};
  }
  if (result.longest_term <= kUsualMostDigits) return {};
  return {fmt::format("a term has {} digits; the OEIS usually takes up to about {}",
                      result.longest_term, kUsualMostDigits)};
}

Format format_of(bool has_header, const Destination::Channel& channel) {
  const Format format = channel.format().value_or(Format::kBfile);
  if (format != Format::kBfile && format != Format::kData && format != Format::kGp) {
    throw Refusal(fmt::format("bfile writes b-files, not {}", name_of(format)),
                  "it also has data and gp, and sweep has other formats");
  }
  if (has_header && format != Format::kBfile)
    throw Refusal(fmt::format("`header` is a comment, which {} cannot have", name_of(format)),
                  "leave it out");
  return format;
}

std::string title_of(const Sequence& sequence, const Extent& extent, Verify verify,
                     bool can_verify_all) {
  constexpr std::array kChecks{"Not verified", "Samples were verified by an independent method",
                               "Computed twice, and samples were verified by an independent method",
                               "Verified in full by an independent method"};
  const char* checks = verify == Verify::kOff || can_verify_all
                           ? kChecks.at(static_cast<std::size_t>(verify))
                           : "The first terms were confirmed by an independent method";
  const std::string range =
      extent.count ? fmt::format("n = {}..{}", sequence.offset, sequence.offset + *extent.count - 1)
                   : fmt::format("all terms up to {}", extent.upto.value());
  return fmt::format("# {}: {}\n# Table of n, a(n) for {}, from nimbit {}\n# {}\n", sequence.name,
                     sequence.description, range, version(), checks);
}

// Gives the lines of a b-file their format. It keeps no state, so a job can resume anywhere: the
// first line is known by its index.
class TermsOutput final : public Output {
 public:
  TermsOutput(Output& file, RowFormat format, u64 offset)
      : file_(file), format_(std::move(format)), start_(fmt::format("{} ", offset)) {}

  void require_space(double bytes) const override {
    file_.require_space(format_.format == Format::kData ? 0 : bytes);
  }

  void write(std::string_view lines) override {
    if (lines.starts_with(start_)) file_.write(format_.header(0));
    if (format_.is_plain()) return file_.write(lines);
    Text text;
    LineSplitter().add(lines, [&](std::string_view line) {
      format_.add(line, line.starts_with(start_) ? 0 : 1, text);
    });
    file_.write(text.view());
  }

  void finish() override { file_.write(format_.ending()); }

 private:
  Output& file_;
  RowFormat format_;
  std::string start_;
};

}  // namespace

std::vector<CatalogueEntry> list_sequences() {
  std::vector<CatalogueEntry> entries;
  for (const Sequence& known : catalogue())
    entries.push_back(
        {std::string(known.name), known.offset, std::string(known.description), known.command()});
  return entries;
}

Report write(const Bfile& job, Destination& destination, const Settings& settings) {
  const Sequence& sequence = find_sequence(job.sequence);
  return make_call(settings, "terms", [&](Call& call) {
    TermSource source = source_of(sequence);
    const Destination::Channel& channel = destination.channel();
    const Extent extent = extent_of(job);
    const bool has_header = job.header || channel.options.header;
    const RowFormat format{format_of(has_header, channel)};
    LongJob long_job{.words = options::words_of(job),
                     .readings = {{"", std::string(sequence.name)}}};
    long_job.recipe.kind = source.restarts ? Recipe::Kind::kList : Recipe::Kind::kBfile;
    if (format.format != Format::kBfile) long_job.recipe.rows = format;
    const bool is_shard = channel.options.shard.has_value();
    if (is_shard && !source.aggregate.empty()) {
      long_job.recipe = {.kind = Recipe::Kind::kCounts,
                         .rows = {format.format, "n," + source.aggregate + '\n', sequence.offset}};
    }
    const bool picks_in_parts = source.picker && extent.upto && channel.part.count > 1;
    if (picks_in_parts)
      long_job.recipe = {.rows = {format.format, "", sequence.offset}, .filter = source.picker};
    if (format.format == Format::kBfile && long_job.recipe.rows.offset)
      long_job.readings["format"] = {};
    if (has_header) {
      long_job.words.options["verify"] = name_of(settings.verify);
      long_job.recipe.comment = title_of(sequence, extent, settings.verify, source.can_verify_all);
    }
    Output& file = call.open(destination, long_job);
    TermsOutput output(file, is_shard ? RowFormat{} : format, sequence.offset);
    // A shard that an earlier release began goes on as that release cut the job.
    const bool is_cut_anew =
        !(is_shard && channel.resumed()) || channel.shard_recipe().kind == long_job.recipe.kind;
    if (picks_in_parts && is_cut_anew) source.has_parts = true;
    if (channel.part.count > 1 && !source.has_parts)
      call.options().warn(
          fmt::format("{} is computed in one piece, all by the first shard", sequence.name));
    TermLines lines(output, sequence.offset, extent);
    TermRequest request{sequence, extent, source.has_parts ? channel.part : Part{}, call, lines};
    if (long_job.recipe.kind == Recipe::Kind::kCounts && is_cut_anew)
      std::swap(request.part, request.part_of_each);
    Report report = source.has_parts || channel.part.index == 1 ? source.write(request) : Report();
    // A shard may have no term, and a resumed run no new one.
    const bool has_all = channel.part.index == 1 &&
                         (channel.part.count == 1 || !source.has_parts) &&
                         (lines.terms > 0 || !channel.resumed());
    if (has_all && extent.upto && lines.terms == 0)
      throw Refusal(fmt::format("{} has no term up to {}", sequence.name, *extent.upto),
                    "raise `upto`");
    if (has_all && lines.terms < extent.count)
      throw Undecided(
          fmt::format("{} has only {} terms within the limits", sequence.name, lines.terms));
    output.finish();
    report.rows = has_all ? std::optional(lines.terms) : std::nullopt;
    return call.finish(report, notes_on(lines, channel.part));
  });
}

}  // namespace nimbit
