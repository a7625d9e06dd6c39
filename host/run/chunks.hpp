// What the jobs made of independent chunks share: how they spread over threads and devices.
#pragma once

#include <algorithm>
#include <memory>

#include "host/run/backend.hpp"
#include "kernels/cuda/backend.hpp"

namespace nimbit {

inline unsigned worker_count(const RunOptions& options, const BackendChoice& choice,
                             bool rows_wanted) {
  const bool cross = options.verify == Verify::kCross;
  if (choice.main != Backend::kCuda && !(cross && choice.twin == Backend::kCuda))
    return options.threads;
  // Enough streams to keep each device busy while some wait for the host.
  const auto devices = std::max(static_cast<unsigned>(choice.devices.size()), 1U);
  return std::clamp(options.threads, devices, devices * (rows_wanted ? 16 : 4));
}

// What the workers share: one for the CPU, one on each device, or for the reference, none.
template <class Shared>
class Backends {
 public:
  Backends() = default;

  // make(workers) is told how many will use it.
  template <class Make>
  Backends(Backend backend, const BackendChoice& choice, unsigned workers, Make make) {
    if (backend == Backend::kCpu) all_.push_back(make(workers));
    if (backend != Backend::kCuda) return;
    const auto devices = std::max(static_cast<unsigned>(choice.devices.size()), 1U);
    for (unsigned i = 0; i < devices; ++i) {
      on_device_of(choice, i, [&] { all_.push_back(make((workers + devices - 1) / devices)); });
    }
  }

  explicit operator bool() const { return !all_.empty(); }

  [[nodiscard]] u64 chunk_size() const {
    u64 size = kMaxU64;
    for (const auto& shared : all_) size = std::min(size, shared->chunk_size());
    return size;
  }

  // Inside on_device_of.
  [[nodiscard]] auto make_engine(unsigned worker) const {
    return all_[worker % all_.size()]->make_engine();
  }

 private:
  std::vector<std::unique_ptr<Shared>> all_;
};

// Calls run(chunk) until it ends without a device running out of memory. `run` goes on from where
// it was, in chunks of at most `chunk`, which it lowers to the size that it uses.
template <class Run>
void run_in_chunks_that_fit(const RunOptions& options, Run run) {
  constexpr u64 kSmallestChunk = 64;
  for (u64 chunk = kMaxU64;; chunk /= 2) {
    try {
      return run(chunk);
    } catch (const cuda::OutOfMemory& error) {
      if (chunk == kMaxU64 || chunk <= kSmallestChunk) throw;
      if (options.warn) options.warn(std::string(error.what()) + "; going on in smaller chunks");
    }
  }
}

}  // namespace nimbit
