// A fork-join pool: its threads stay alive between many short jobs, for which the caller waits.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

class ThreadPool {
 public:
  using Work = std::function<void(u64 part, unsigned member)>;

  // `size` includes the calling thread, which works as member 0.
  explicit ThreadPool(unsigned size) : size_(size) {}

  [[nodiscard]] unsigned size() const { return size_; }

  // Calls `work` once for each part, and rethrows an exception from any of them.
  void run(u64 parts, const Work& work);

 private:
  void serve(const std::stop_token& stop, unsigned member);
  void take_parts(std::unique_lock<std::mutex>& lock, unsigned member);

  unsigned size_;
  std::mutex mutex_;
  std::condition_variable_any wake_;
  const Work* work_ = nullptr;
  std::atomic<u64> untaken_ = 0;
  std::atomic<u64> unfinished_ = 0;
  std::exception_ptr error_;
  std::vector<std::jthread> threads_;
};

}  // namespace nimbit
