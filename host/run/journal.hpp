// Lets a job save its state in checkpoints, and resume from one. The job registers each part of its
// state with a SavedState, and calls save_if_due() wherever state and output agree. The state is a
// position and plain data, so a job can resume on another back end.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <mutex>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "host/base/errors.hpp"
#include "host/include/nimbit/settings.hpp"
#include "kernels/base/lazy.hpp"

namespace nimbit {

// A job's state as little-endian 64-bit words. The same calls both save it and restore it.
class Archive {
 public:
  Archive() = default;
  explicit Archive(Lazy<char> saved) : restoring_(true), stored_(std::move(saved)) {}

  [[nodiscard]] bool restoring() const { return restoring_; }
  [[nodiscard]] u64 words_left() const { return stored_.size() / sizeof(u64) - restored_; }

  [[nodiscard]] Lazy<char> saved();

  // A Refusal unless what was restored suits the job.
  static void require(bool suits);

  // The values may be huge, so they are not copied, and have to stay alive until they are saved.
  void words(std::span<u64> values);

  // Lists words that are not in memory in this form. To restore, it uses only their number,
  // and they stay on the disk until they are read.
  void words(Lazy<u64>& values);

  // A list of any length, after that length.
  void list(std::vector<u64>& values);

  // A u128 takes two words, the low one first.
  template <class... Numbers>
  void operator()(Numbers&... numbers) {
    (number(numbers), ...);
  }

 private:
  void number(u128& value);

  template <class Number>
  void number(Number& value) {
    // Saving must not write, since other threads may be reading the value.
    if (!restoring_) return numbers_.push_back(value);
    u64 word = 0;
    words({&word, 1});
    value = static_cast<Number>(word);
    require(value == word);
  }

  void add(Lazy<u64> values);

  bool restoring_ = false;
  Lazy<char> stored_;
  u64 restored_ = 0;  // words

  // The latest numbers to be saved, or those that have been read ahead, the next one last.
  std::vector<u64> numbers_;
  std::vector<Lazy<u64>> saved_;
};

class Journal {
 public:
  using State = std::map<std::string, Lazy<char>>;

  virtual ~Journal() = default;

  // Whether it is time for a checkpoint. Any thread may ask.
  [[nodiscard]] bool due() const { return stop_.stop_requested() || interval_has_passed(); }

  // Writes a checkpoint. The job's thread calls it once all output that the state accounts for is
  // written. Throws Stopped if the job has been asked to stop.
  void save();

  // Returns work(), which must not change the registered state. Meanwhile another thread can save
  // that state, so that a stop does not have to wait for a long piece of work.
  template <class Work>
  auto wait_for(const Work& work) {
    set_waiting(true);
    try {
      auto result = work();
      if (set_waiting(false)) throw Stopped();
      return result;
    } catch (...) {
      set_waiting(false);
      throw;
    }
  }

  // Returns work(token). A request to stop ends the work through that token, and the state is then
  // saved. So the registered state has to agree with the output wherever the work looks at it.
  template <class Work>
  auto save_on_stop(const Work& work) {
    try {
      return work(stop_.get_token());
    } catch (const Stopped&) {
      store_unless_stored();
      throw;
    }
  }

  // Whether the job was resumed with this part of its state, which no SavedState has taken yet.
  [[nodiscard]] bool has(const std::string& key) const { return restored_.contains(key); }
  [[nodiscard]] bool has_any() const { return !restored_.empty(); }
  void forget(const std::string& key) { restored_.erase(key); }

  // Calls `take` for each line of output that was written before the job was resumed.
  virtual void reread(const std::function<void(std::string_view line)>& take) const = 0;

  // Adds to the record of work that the next checkpoint holds. The job's thread calls it.
  virtual void record_work(Settings::Backend /*backend*/, u64 /*verified*/) {}

  // Makes a checkpoint due, after which the job ends. Any thread may call it.
  void ask_to_stop() { stop_.request_stop(); }
  [[nodiscard]] bool is_asked_to_stop() const { return stop_.stop_requested(); }

  // save_for_stop() does the same, and saves from the calling thread if the job is in wait_for().
  enum class Saving : u8 { kDone, kUnderWay, kNotPossibleYet };
  Saving save_for_stop();

 protected:
  void restore(State state) { restored_ = std::move(state); }

 private:
  friend class SavedState;

  [[nodiscard]] virtual bool interval_has_passed() const = 0;
  virtual void store(const State& state) = 0;

  void store_kept();
  void store_unless_stored();
  bool set_waiting(bool waiting);  // returns whether the job has been stopped

  State restored_;
  std::map<std::string, std::function<void(Archive&)>> kept_;
  std::stop_source stop_;
  std::mutex saving_;  // guards the two below
  bool waiting_ = false;
  bool stopped_ = false;
};

// While it exists, each checkpoint includes the values that `list` passes to the archive. If the
// job is being resumed, the constructor restores them. With no journal it does nothing.
class SavedState {
 public:
  SavedState(Journal* journal, std::string key, std::function<void(Archive&)> list);
  SavedState(const SavedState&) = delete;
  SavedState& operator=(const SavedState&) = delete;
  ~SavedState();

 private:
  Journal* journal_;
  std::string key_;
};

template <class Work>
auto wait_for(Journal* journal, const Work& work) {
  return journal != nullptr ? journal->wait_for(work) : work();
}

// Without a journal, the work gets the token `stop`.
template <class Work>
auto save_on_stop(Journal* journal, const std::stop_token& stop, const Work& work) {
  return journal != nullptr ? journal->save_on_stop(work) : work(stop);
}

inline void save_if_due(Journal* journal) {
  if (journal != nullptr && journal->due()) journal->save();
}

}  // namespace nimbit
