#include "host/jobs/genus.hpp"

#include <fmt/format.h>

#include "host/base/numbers.hpp"
#include "host/games/misere/table.hpp"

namespace nimbit {

Report write_genera(const GameTable& job, Destination& destination, Call& call) {
  if (job.grundy || job.slice || job.every || job.line || job.keep.records || job.keep.first ||
      job.packed || job.summary || job.value || job.method || job.game.max_heap != 0 ||
      !job.game.defeated.empty()) {
    throw Refusal("`genus` lists single heaps, and takes only `size`, `window` and `budget`",
                  "leave out the other options");
  }
  const Format format = destination.channel().format().value_or(Format::kRows);
  if (format != Format::kRows && format != Format::kCsv)
    throw Refusal(fmt::format("a genus is no number, and cannot be written as {}", name_of(format)),
                  "use rows or csv");
  const AnyGame game = call.parse(job.game);
  const HeapRules rules = game.as_heap_game();
  const u64 size = parse_number(job.size.value_or(""), "`size`", {1, kMaxU64});
  const Range heaps =
      job.window ? parse_exact_range(*job.window, "`window`", {0, size - 1}) : Range{0, size - 1};
  if (job.budget) call.keep_budget(parse_seconds(*job.budget, "`budget`"));
  Output& output = call.open(
      destination, LongJob{.words = options::words_of(job),
                           .readings = {{"", game.stored_name()},
                                        {"window", fmt::format("{}..{}", heaps.first, heaps.last)},
                                        {"size", {}},
                                        {"misere", {}},
                                        {"budget", {}}},
                           .recipe = {.rows = {format}},
                           .has_shards = false});
  const auto write_row = [&](u64 heap, const std::string& genus) {
    if (format == Format::kCsv && heap == heaps.first) output.write("x,genus\n");
    output.write(fmt::format("{}{}{}\n", heap, format == Format::kCsv ? ',' : ' ', genus));
  };
  return call.finish(misere::list_genera(rules, heaps.first, heaps.last + 1, call.options(),
                                         call.journal(), write_row),
                     game.notes);
}

}  // namespace nimbit
