// How a job that can be resumed hands over its state: a position and plain data, the same on every
// back end.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "kernels/common/integers.hpp"

namespace nimbit {

// Little-endian words of 64 bits. One function lists a job's state both to save and to restore it.
class Archive {
 public:
  Archive() = default;
  explicit Archive(std::string_view saved) : restoring_(true), unread_(saved) {}

  [[nodiscard]] bool restoring() const { return restoring_; }
  [[nodiscard]] u64 words_left() const { return unread_.size() / sizeof(u64); }
  [[nodiscard]] std::string take_bytes() { return std::move(saved_); }

  // A Refusal unless what was restored suits the job.
  static void require(bool suits);

  void words(std::span<u64> values);

  // A u128 takes two words, the low one first.
  template <class... Numbers>
  void operator()(Numbers&... numbers) {
    (number(numbers), ...);
  }

 private:
  void number(u128& value);

  template <class Number>
  void number(Number& value) {
    u64 word = value;
    words({&word, 1});
    value = static_cast<Number>(word);
    require(value == word);
  }

  bool restoring_ = false;
  std::string_view unread_;
  std::string saved_;
};

// A job has saved its state and ended, since a signal asked it to.
class Stopped : public std::exception {
 public:
  explicit Stopped(int by) : signal(by) {}

  int signal;
};

class Journal {
 public:
  using State = std::map<std::string, std::string>;

  virtual ~Journal() = default;

  // Any thread may ask.
  [[nodiscard]] bool due() const;

  // With all that the kept state speaks of written out. Throws Stopped if a signal has come.
  void save();

  // The lines that were written before the job was resumed.
  virtual void reread(const std::function<void(std::string_view line)>& take) const = 0;

  // For signal handlers. False if no job is running that could save its state.
  static bool ask_to_stop(int signal) noexcept;

 protected:
  void restore(State state) { restored_ = std::move(state); }

 private:
  friend class Kept;

  [[nodiscard]] virtual bool interval_has_passed() const = 0;
  virtual void store(State state) = 0;

  State restored_;
  std::map<std::string, std::function<void(Archive&)>> kept_;
};

// While it exists, what `list` names is part of each checkpoint. If the job is being resumed, that
// is restored at once. With no journal it does nothing.
class Kept {
 public:
  Kept(Journal* journal, std::string key, std::function<void(Archive&)> list);
  Kept(const Kept&) = delete;
  Kept& operator=(const Kept&) = delete;
  ~Kept();

 private:
  Journal* journal_;
  std::string key_;
};

inline void save_if_due(Journal* journal) {
  if (journal != nullptr && journal->due()) journal->save();
}

}  // namespace nimbit
