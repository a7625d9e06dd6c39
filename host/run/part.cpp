#include "host/run/part.hpp"

#include <fmt/format.h>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {

Window Part::of(Window whole) const {
  const auto items_in = [&](u64 parts) { return low_word(u128{whole.count} * parts / count); };
  return {whole.first + items_in(index - 1), items_in(index) - items_in(index - 1)};
}

Window Part::of_growing(Window whole) const {
  const auto cost = [&](u64 items) { return u128{items} * (2 * whole.first + items - 1); };
  const auto items_in = [&](u64 parts) {
    u64 items = 0;
    for (u64 step = u64{1} << 40; step > 0; step /= 2) {
      if (cost(items + step) * count <= cost(whole.count) * parts) items += step;
    }
    return items;
  };
  return {whole.first + items_in(index - 1), items_in(index) - items_in(index - 1)};
}

Part parse_part(std::string_view text, const char* task_id) {
  const auto halves = split(text, "/");
  if (halves.size() != 2) {
    throw Refusal(fmt::format("`shard` {} is not I/N or slurm/N", in_quotes(text)),
                  "write 3/8, say");
  }
  const u64 count = parse_number(halves[1], "the N of `shard`", {1, kMostParts});
  if (halves[0] != "slurm") return {parse_number(halves[0], "the I of `shard`", {1, count}), count};
  if (task_id == nullptr) {
    throw Refusal("`shard` slurm/N needs SLURM_ARRAY_TASK_ID",
                  fmt::format("submit it with sbatch --array=1-{}", count));
  }
  const std::string what = fmt::format("for --array=1-{}, SLURM_ARRAY_TASK_ID", count);
  return {parse_number(task_id, what, {1, count}), count};
}

}  // namespace nimbit
