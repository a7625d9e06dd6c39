#include "host/games/subtraction/choice.hpp"

#include "host/games/subtraction/fill/method.hpp"
#include "kernels/device/devices.hpp"

namespace nimbit {
namespace {

constexpr double kShareOfFill = 0.03;
constexpr double kStepsPerSecond = 1e9;
constexpr double kMostBytesInATry = 1 << 30;

// Below this, blocks and their checks could save no time that anyone would notice.
constexpr double kLeastFillSeconds = 0.01;

// A device is taken to start in this time, and then to fill this many times as fast as the CPU.
constexpr double kDeviceStartSeconds = 0.3;
constexpr double kDeviceGain = 50;

TableJob job_of(const BlockRequest& request) {
  return cut_to_box(request.game, short_sides(request.box), request.play);
}

std::unique_ptr<blocks::Table> table_of(const BlockRequest& request) {
  return std::make_unique<blocks::Table>(request.game, request.box, request.play, request.options);
}

}  // namespace

double guess_fill_seconds(const BlockRequest& request) {
  try {
    const TableJob job = job_of(request);
    check_limits(job);
    return guess_seconds(Geometry(job), request.needs_cells, request.options.threads);
  } catch (const Refusal&) {
    return Deadline::kNever;
  }
}

std::unique_ptr<blocks::Table> try_blocks_briefly(const BlockRequest& request,
                                                  const Deadline& deadline, const UseBlocks& use) {
  const RunOptions& options = request.options;
  const double fill_seconds = guess_fill_seconds(request);
  if (fill_seconds < std::max(kLeastFillSeconds, request.reading_seconds / options.threads))
    return nullptr;
  const bool device_may_fill =
      options.backend == Backend::kAuto && std::isfinite(fill_seconds) &&
      device_gains(Geometry(job_of(request)), request.needs_cells, options.threads);
  const auto limits_for = [&](double seconds) {
    return deadline.with_steps(kShareOfFill * seconds * kStepsPerSecond);
  };
  try {
    auto table = table_of(request);
    const Deadline limits = limits_for(fill_seconds);
    try {
      table->grow(
          device_may_fill ? limits_for(kDeviceStartSeconds + fill_seconds / kDeviceGain) : limits,
          std::min(blocks::usual_bytes(), kMostBytesInATry));
    } catch (const Undecided&) {
      // Looking for a device takes longer than most games need, so it is put off until now.
      if (!device_may_fill || !cuda::list_devices().devices.empty()) throw;
      table->grow(limits);
    }
    // Blocks that have grown are worth some more work.
    use(*table, limits_for(4 * fill_seconds));
    return table;
  } catch (const Undecided&) {
    return nullptr;
  }
}

std::unique_ptr<blocks::Table> insist_on_blocks(const BlockRequest& request,
                                                const Deadline& deadline, const UseBlocks& use) {
  const Deadline& limits = deadline;
  auto table = table_of(request);
  table->grow(limits);
  use(*table, limits);
  return table;
}

}  // namespace nimbit
