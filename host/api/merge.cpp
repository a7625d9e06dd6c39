#include "host/store/merge.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "host/api/call.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

Format format_of(const Recipe& recipe, const Destination& destination) {
  const std::optional<Format> chosen = destination.channel().format();
  if (!chosen) return recipe.format;
  if (recipe.kind == Recipe::Kind::kSummary)
    return destination.wants_json("a summary") ? Format::kJson : Format::kRows;
  const bool rows = recipe.kind == Recipe::Kind::kRows;
  if (rows ? chosen == Format::kRows || chosen == Format::kCsv || chosen == recipe.format
           : chosen == Format::kBfile) {
    return *chosen;
  }
  throw Refusal(fmt::format("these shards cannot be merged as {}", name_of(*chosen)),
                rows ? "use rows or csv" : "use bfile");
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
    const Format format = format_of(joined.recipe(), destination);
    const std::optional<Verify> verify = joined.verify();
    const Report report{
        .remark =
            fmt::format("merged the {} shards of '{}', {}", shards.size(), joined.job(),
                        verify ? fmt::format("made with `verify` {} or better", name_of(*verify))
                               : "not all of which say how they were verified")};
    if (joined.recipe().kind == Recipe::Kind::kSummary)
      return call.finish(destination, {joined.summary(), report}, format);
    joined.write(format, output);
    return call.finish(report);
  });
}

}  // namespace nimbit
