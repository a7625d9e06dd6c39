// Lets each task of a pipeline depend on the one before it, through a number that only grows.
#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <vector>

#include "kernels/base/integers.hpp"

namespace nimbit {

// Ends a task whose result nobody will look at, since an earlier one has failed or been the last.
class Abandoned : public std::exception {};

class Relay {
  struct Mark {
    std::mutex mutex;
    std::condition_variable changed;
    u64 task = kMaxU64;
    u64 value = 0;
    u64 awaited = 0;
    bool failed = false;
  };

 public:
  explicit Relay(u64 slots) : marks_(slots + 1) {}  // `slots` as in PipelineShape

  // One task's place in the chain. If it ends by an exception, so does the task that waits for it.
  class Leg {
   public:
    Leg(Relay& relay, u64 task) : relay_(relay), task_(task) {}
    Leg(const Leg&) = delete;
    Leg& operator=(const Leg&) = delete;
    ~Leg() {
      if (std::uncaught_exceptions() > 0) set(0, true);
    }

    // Waits until the task before has published `least` or more, and returns what it has.
    // The first task gets `least` at once.
    [[nodiscard]] u64 await(u64 least) const {
      if (task_ == 0) return least;
      Mark& mark = relay_.mark(task_ - 1);
      std::unique_lock lock(mark.mutex);
      mark.awaited = least;
      mark.changed.wait(
          lock, [&] { return mark.task == task_ - 1 && (mark.failed || mark.value >= least); });
      if (mark.failed) throw Abandoned();
      return mark.value;
    }

    void publish(u64 value) { set(value, false); }

   private:
    void set(u64 value, bool failed) {
      Mark& mark = relay_.mark(task_);
      const std::lock_guard lock(mark.mutex);
      mark.task = task_;
      mark.value = value;
      mark.failed = failed;
      if (failed || value >= mark.awaited) mark.changed.notify_one();
    }

    Relay& relay_;
    u64 task_;
  };

 private:
  Mark& mark(u64 task) { return marks_[task % marks_.size()]; }

  std::vector<Mark> marks_;
};

}  // namespace nimbit
