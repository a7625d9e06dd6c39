#include "host/run/journal.hpp"

#include <cstring>

namespace nimbit {

void Archive::require(bool suits) {
  if (!suits)
    throw Refusal("the checkpoint's state does not suit its job", "remove the checkpoint");
}

void Archive::words(std::span<u64> values) {
  if (values.empty()) return;
  if (restoring_) {
    require(values.size() <= words_left());
    std::memcpy(values.data(), unread_.data(), values.size_bytes());
    unread_.remove_prefix(values.size_bytes());
  } else {
    saved_.emplace_back(values);
  }
}

void Archive::number(u128& value) {
  u64 low = low_word(value);
  u64 high = high_word(value);
  (*this)(low, high);
  value = join_words(high, low);
}

std::vector<std::string_view> Archive::pieces() const {
  std::vector<std::string_view> pieces;
  pieces.reserve(saved_.size());
  for (const auto words : saved_)
    pieces.emplace_back(reinterpret_cast<const char*>(words.data()), words.size_bytes());
  return pieces;
}

void Journal::store_kept() {
  std::map<std::string, Archive> state;
  for (const auto& [key, list] : kept_) list(state[key]);
  store(state);
  stopped_ = asked_to_stop_;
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
