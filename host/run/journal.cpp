#include "host/run/journal.hpp"

#include <cstring>
#include <utility>

namespace nimbit {
namespace {

Lazy<u64> as_words(const Lazy<char>& bytes) {
  return {
      bytes.size() / sizeof(u64), [bytes](u64 first, std::span<u64> out) {
        bytes.read(first * sizeof(u64), {reinterpret_cast<char*>(out.data()), out.size_bytes()});
      }};
}

Lazy<char> as_bytes(const Lazy<u64>& words) {
  return {words.size() * sizeof(u64), [words](u64 first, std::span<char> out) {
            const u64 skipped = first % sizeof(u64);
            const auto whole =
                words.copy(first / sizeof(u64), divide_up(skipped + out.size(), u64{sizeof(u64)}));
            std::memcpy(out.data(), reinterpret_cast<const char*>(whole.data()) + skipped,
                        out.size());
          }};
}

}  // namespace

void Archive::require(bool suits) {
  if (!suits)
    throw Refusal("the checkpoint's state does not suit its job", "remove the checkpoint");
}

void Archive::add(Lazy<u64> values) {
  if (!numbers_.empty()) saved_.push_back(Lazy<u64>::own(std::exchange(numbers_, {})));
  saved_.push_back(std::move(values));
}

void Archive::words(std::span<u64> values) {
  constexpr u64 kReadAhead = 1 << 10;
  if (!restoring_) return add(Lazy<u64>::view(values));
  require(values.size() <= words_left());
  if (values.size() == 1) {
    if (numbers_.empty())
      std::ranges::reverse(numbers_ = as_words(stored_).copy(restored_, kReadAhead));
    values[0] = numbers_.back();
    numbers_.pop_back();
    ++restored_;
    return;
  }
  auto stored = Lazy<u64>::view(values);
  words(stored);
  u64* next = values.data();
  stored.for_each_piece([&](const auto& piece) { next = std::ranges::copy(piece, next).out; });
}

void Archive::words(Lazy<u64>& values) {
  if (!restoring_) return add(values);
  const u64 count = values.size();
  require(count <= words_left());
  values = as_words(stored_).part(restored_, count);
  restored_ += count;
  numbers_.clear();
}

void Archive::list(std::vector<u64>& values) {
  u64 count = values.size();
  number(count);
  require(!restoring_ || count <= words_left());
  values.resize(count);
  words(values);
}

void Archive::number(u128& value) {
  u64 low = low_word(value);
  u64 high = high_word(value);
  (*this)(low, high);
  if (restoring_) value = join_words(high, low);
}

Lazy<char> Archive::saved() {
  add({});
  return as_bytes(Lazy<u64>::join(std::move(saved_)));
}

void Journal::store_kept() {
  State state;
  for (const auto& [key, list] : kept_) {
    Archive archive;
    list(archive);
    state[key] = archive.saved();
  }
  store(state);
  stopped_ = stop_.stop_requested();
}

// A job that has not yet taken up all of its restored state leaves the old checkpoint as it is.
void Journal::store_unless_stored() {
  const std::lock_guard lock(saving_);
  if (!stopped_ && !has_any()) store_kept();
}

void Journal::save() {
  const std::lock_guard lock(saving_);
  store_kept();
  if (stopped_) throw Stopped();
}

Journal::Saving Journal::save_for_stop() {
  ask_to_stop();
  const std::unique_lock lock(saving_, std::try_to_lock);
  if (!lock) return Saving::kUnderWay;
  if (waiting_ && !stopped_) store_kept();
  return stopped_ ? Saving::kDone : Saving::kNotPossibleYet;
}

bool Journal::set_waiting(bool waiting) {
  const std::lock_guard lock(saving_);
  waiting_ = waiting;
  return stopped_;
}

SavedState::SavedState(Journal* journal, std::string key, std::function<void(Archive&)> list)
    : journal_(journal), key_(std::move(key)) {
  if (journal_ == nullptr) return;
  if (const auto saved = journal_->restored_.extract(key_)) {
    Archive archive(saved.mapped());
    list(archive);
    Archive::require(archive.words_left() == 0);
  }
  journal_->kept_[key_] = std::move(list);
}

SavedState::~SavedState() {
  if (journal_ != nullptr) journal_->kept_.erase(key_);
}

}  // namespace nimbit
