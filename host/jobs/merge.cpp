#include "host/store/merge.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "host/base/numbers.hpp"
#include "host/jobs/call.hpp"

namespace nimbit {
namespace {

RowFormat format_of(const Recipe& recipe, const Destination& destination) {
  RowFormat format = recipe.rows;
  const std::optional<Format> chosen = destination.channel().format();
  if (!chosen || chosen == format.format) return format;
  if (recipe.kind == Recipe::Kind::kSummary)
    return {destination.wants_json("a summary") ? Format::kJson : Format::kRows};
  const bool has_terms =
      recipe.kind == Recipe::Kind::kBfile || recipe.kind == Recipe::Kind::kList || format.offset;
  std::string_view choices = format.has_labels ? "rows csv gp" : "rows csv gp npy";
  // The shards of a census in npy have the places of their games, and not the games.
  if (format.format == Format::kNpy && format.csv_header.starts_with("moves,")) choices = "npy";
  if (has_terms) choices = "bfile data gp";
  if (!is_among(name_of(*chosen), choices) || !recipe.comment.empty()) {
    throw Refusal(fmt::format("these shards cannot be merged as {}", name_of(*chosen)),
                  recipe.comment.empty() ? "use " + replace_all(std::string(choices), " ", " or ")
                                         : "use bfile");
  }
  format.format = *chosen;
  return format;
}

}  // namespace

Report merge(const std::vector<std::string>& shards, Destination& destination,
             const Settings& settings) {
  if (shards.empty()) throw Refusal("there is no shard to merge");
  for (const std::string& shard : shards) {
    std::error_code missing;
    if (std::filesystem::equivalent(shard, destination.channel().path, missing))
      throw Refusal(fmt::format("`output` would replace {}, one of the shards", in_quotes(shard)),
                    "name another");
  }
  return make_call(settings, "shards", [&](Call& call) {
    Output& output = call.open(destination);
    const Merge joined(shards, call.options().warn);
    const RowFormat format = format_of(joined.recipe(), destination);
    const bool has_terms =
        joined.recipe().kind == Recipe::Kind::kBfile || joined.recipe().kind == Recipe::Kind::kList;
    destination.channel().write_header(
        joined, has_terms && format.is_plain() ? Format::kBfile : format.format);
    const std::optional<Verify> verify = joined.verify();
    Report report{.remark = fmt::format(
                      "merged the {} shards of '{}', {}", shards.size(), joined.job(),
                      verify ? fmt::format("made with `verify` {} or better", name_of(*verify))
                             : "not all of which say how they were verified")};
    if (joined.recipe().kind == Recipe::Kind::kSummary)
      return call.finish(destination, {joined.summary(), report}, format.format);
    joined.write(format, output, report);
    return call.finish(report);
  });
}

}  // namespace nimbit
