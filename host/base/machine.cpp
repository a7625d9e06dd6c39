#include "host/base/machine.hpp"

#include <fmt/format.h>
#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <limits>
#include <optional>
#include <thread>
#include <utility>

#include "host/base/errors.hpp"
#include "host/base/numbers.hpp"

namespace nimbit {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

thread_local double most_required = 0;  // bytes of memory

std::optional<double> number_after(const std::string& key, const std::filesystem::path& path) {
  std::ifstream file(path);
  for (std::string word; file >> word;) {
    if (double number = 0; word == key && file >> number) return number;
  }
  return std::nullopt;
}

// The least limit that read(folder, unified) finds from this process's control group up to the
// root. `unified` is true for version 2, which has one tree for all controllers.
template <class Read>
double tightest_limit(const std::string& controller, Read read) {
  double least = kUnlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && std::ranges::count(split(line, ":,"), controller) == 0) continue;
    const auto root = std::filesystem::path("/sys/fs/cgroup") / (unified ? "" : controller);
    auto group = std::filesystem::path(line.substr(line.rfind(':') + 1)).relative_path();
    for (;; group = group.parent_path()) {
      least = std::min(least, read(root / group, unified));
      if (group.empty()) break;
    }
  }
  return least;
}

}  // namespace

double free_memory_in(const std::filesystem::path& group, bool unified) {
  double limit = 0;
  if (!(std::ifstream(group / (unified ? "memory.max" : "memory.limit_in_bytes")) >> limit))
    return kUnlimited;
  double used = 0;
  std::ifstream(group / (unified ? "memory.current" : "memory.usage_in_bytes")) >> used;
  // The use includes cached files, which Linux drops before it ends a process.
  const auto cached = [&](const std::string& key) {
    return number_after((unified ? "" : "total_") + key, group / "memory.stat").value_or(0);
  };
  return std::max(limit - std::max(used - cached("inactive_file") - cached("active_file"), 0.0),
                  0.0);
}

double core_limit_in(const std::filesystem::path& group, bool unified) {
  double quota = 0;
  double period = 0;
  if (unified) {
    std::ifstream(group / "cpu.max") >> quota >> period;
  } else {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  return quota > 0 && period > 0 ? std::ceil(quota / period) : kUnlimited;
}

unsigned usable_cores() {
  cpu_set_t allowed;
  double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                     ? CPU_COUNT(&allowed)
                     : static_cast<double>(std::thread::hardware_concurrency());
  cores = std::min(cores, tightest_limit("cpu", core_limit_in));
  for (const char* name : {"SLURM_CPUS_PER_TASK", "SLURM_CPUS_ON_NODE"}) {
    const char* text = std::getenv(name);
    const double granted = text != nullptr ? std::strtod(text, nullptr) : 0;
    if (granted >= 1) cores = std::min(cores, granted);
  }
  return static_cast<unsigned>(std::max(cores, 1.0));
}

double usable_memory() {
  double least =
      std::min(1024 * number_after("MemAvailable:", "/proc/meminfo").value_or(kUnlimited),
               tightest_limit("memory", free_memory_in));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
      least = std::min(least, static_cast<double>(limit.rlim_cur));
    }
  }
  return least;
}

void require_memory(double bytes, std::string_view what, std::string_view remedy) {
  most_required = std::max(most_required, bytes);
  // Asking the system costs more than the whole of a small job.
  if (bytes <= 1 << 20) return;
  const double usable = usable_memory();
  if (bytes <= usable) return;
  throw Refusal(fmt::format("{} needs about {} of memory, and there is {}", what,
                            describe_bytes(bytes), describe_bytes(usable)),
                std::string(remedy));
}

double take_peak_memory() {
  const auto bytes = [](const char* key) {
    return 1024 * number_after(key, "/proc/self/status").value_or(0);
  };
  return std::max(bytes("VmHWM:"), bytes("RssFile:") + std::exchange(most_required, 0));
}

std::string describe_seconds(double seconds) {
  constexpr double kDay = 86400;
  if (seconds < 60) return fmt::format("{:.{}f} s", seconds, seconds < 1 ? 3 : 1);
  if (seconds >= 730 * kDay) return fmt::format("{:.3g} years", seconds / (365.25 * kDay));
  if (seconds >= 100 * 3600) return fmt::format("{:.3g} days", seconds / kDay);
  const auto whole = static_cast<u64>(seconds);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

std::string describe_bytes(double bytes) {
  constexpr std::array kUnits{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 1, kUnits[unit]);
}

}  // namespace nimbit
