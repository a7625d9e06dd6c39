// The scheduler: numbered tasks run on several threads, and their results are taken in order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

struct Task {
  u64 index;
  unsigned worker;
  const std::atomic<bool>& unwanted;  // set when no more results will be taken
};

struct PipelineShape {
  u64 tasks = 0;
  unsigned workers = 0;  // with none, each task runs on the thread that asks for its result
  u64 slots = 1;         // results that may exist at once, the one last taken included

  // The shape for independent tasks. With one thread or one task, it starts no workers.
  static PipelineShape independent(u64 tasks, unsigned threads) {
    const auto workers = static_cast<unsigned>(lesser<u64>(threads, tasks));
    return {tasks, workers > 1 ? workers : 0, 2 * u64{workers} + 1};
  }
};

// Tasks start in order. A task's exception is thrown in the place of its result.
template <class Result>
class Pipeline {
 public:
  Pipeline(PipelineShape shape, std::function<Result(const Task&)> work)
      : shape_(shape), work_(std::move(work)), slots_(shape.slots) {
    try {
      for (unsigned i = 0; i < shape.workers; ++i) threads_.emplace_back([this, i] { serve(i); });
    } catch (...) {
      stop();
      throw;
    }
  }

  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline() { stop(); }

  std::optional<Result> next() {
    if (taken_ == shape_.tasks) return std::nullopt;
    if (shape_.workers == 0) return work_({taken_++, 0, unwanted_});
    std::unique_lock lock(mutex_);
    released_ = taken_;
    room_.notify_one();
    Slot& slot = slots_[taken_++ % shape_.slots];
    ready_.wait(lock, [&] { return slot.result || slot.error; });
    if (slot.error) std::rethrow_exception(slot.error);
    return std::exchange(slot.result, std::nullopt);
  }

 private:
  struct Slot {
    std::optional<Result> result;
    std::exception_ptr error;
  };

  void serve(unsigned worker) {
    std::unique_lock lock(mutex_);
    while (true) {
      room_.wait(lock, [&] { return unwanted_ || started_ < released_ + shape_.slots; });
      if (unwanted_ || started_ == shape_.tasks) return;
      const u64 index = started_++;
      lock.unlock();
      Slot finished;
      try {
        finished.result.emplace(work_({index, worker, unwanted_}));
      } catch (...) {
        finished.error = std::current_exception();
      }
      lock.lock();
      slots_[index % shape_.slots] = std::move(finished);
      ready_.notify_one();
    }
  }

  void stop() {
    {
      const std::lock_guard lock(mutex_);
      unwanted_ = true;
    }
    room_.notify_all();
    threads_.clear();
  }

  PipelineShape shape_;
  std::function<Result(const Task&)> work_;
  std::mutex mutex_;
  std::condition_variable room_;
  std::condition_variable ready_;
  std::vector<Slot> slots_;
  u64 started_ = 0;
  u64 taken_ = 0;
  u64 released_ = 0;
  std::atomic<bool> unwanted_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace nimbit
