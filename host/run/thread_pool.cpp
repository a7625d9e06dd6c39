#include "host/run/thread_pool.hpp"

#include <utility>

namespace nimbit {

void ThreadPool::take_parts(std::unique_lock<std::mutex>& lock, unsigned member) {
  while (untaken_ > 0) {
    const u64 part = --untaken_;
    lock.unlock();
    std::exception_ptr error;
    try {
      (*work_)(part, member);
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    if (error) error_ = error;
    --unfinished_;
  }
}

void ThreadPool::serve(const std::stop_token& stop, unsigned member) {
  // Waking a thread takes about as long as a job, so each polls for a while before it sleeps.
  constexpr int kLooks = 2000;
  while (!stop.stop_requested()) {
    for (int look = 0; look < kLooks && untaken_ == 0; ++look) std::this_thread::yield();
    std::unique_lock lock(mutex_);
    if (wake_.wait(lock, stop, [&] { return untaken_ > 0; })) take_parts(lock, member);
  }
}

void ThreadPool::run(u64 parts, const Work& work) {
  while (threads_.size() + 1 < size_) {
    const auto member = static_cast<unsigned>(threads_.size() + 1);
    threads_.emplace_back([this, member](const std::stop_token& stop) { serve(stop, member); });
  }
  std::unique_lock lock(mutex_);
  work_ = &work;
  unfinished_ = parts;
  untaken_ = parts;
  wake_.notify_all();
  take_parts(lock, 0);
  lock.unlock();
  while (unfinished_ > 0) std::this_thread::yield();
  lock.lock();
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

}  // namespace nimbit
