#include "host/run/journal.hpp"

#include <array>
#include <atomic>
#include <cstring>

#include "host/run/errors.hpp"

namespace nimbit {
namespace {

std::atomic<int> kept_parts = 0;
std::atomic<int> stop_signal = 0;

}  // namespace

void Archive::require(bool suits) {
  if (!suits) throw Refusal("the checkpoint's state does not suit its job; remove the checkpoint");
}

void Archive::words(std::span<u64> values) {
  if (values.empty()) return;
  if (restoring_) {
    require(values.size() <= words_left());
    std::memcpy(values.data(), unread_.data(), values.size_bytes());
    unread_.remove_prefix(values.size_bytes());
  } else {
    saved_.resize(saved_.size() + values.size_bytes());
    std::memcpy(&saved_[saved_.size() - values.size_bytes()], values.data(), values.size_bytes());
  }
}

void Archive::number(u128& value) {
  std::array halves{low_word(value), high_word(value)};
  words(halves);
  value = join_words(halves[1], halves[0]);
}

bool Journal::due() const { return stop_signal != 0 || interval_has_passed(); }

void Journal::save() {
  State state;
  for (const auto& [key, list] : kept_) {
    Archive archive;
    list(archive);
    state[key] = archive.take_bytes();
  }
  store(std::move(state));
  if (const int signal = stop_signal) throw Stopped(signal);
}

bool Journal::ask_to_stop(int signal) noexcept {
  stop_signal = signal;
  return kept_parts > 0;
}

Kept::Kept(Journal* journal, std::string key, std::function<void(Archive&)> list)
    : journal_(journal), key_(std::move(key)) {
  if (journal_ == nullptr) return;
  if (const auto saved = journal_->restored_.extract(key_)) {
    Archive archive(saved.mapped());
    list(archive);
    Archive::require(archive.words_left() == 0);
  }
  journal_->kept_[key_] = std::move(list);
  ++kept_parts;
}

Kept::~Kept() {
  if (journal_ == nullptr) return;
  journal_->kept_.erase(key_);
  --kept_parts;
}

}  // namespace nimbit
