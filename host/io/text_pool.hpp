// Keeps large buffers for their next use, since a fresh one costs a fault for each of its pages.
#pragma once

#include <mutex>
#include <vector>

#include "host/io/text.hpp"

namespace nimbit {

class TextPool {
 public:
  Text take() {  // the buffer is empty
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) return {};
    Text text = std::move(spare_.back());
    spare_.pop_back();
    return text;
  }

  void give_back(Text text) {
    text.commit(text.view().data());
    const std::lock_guard lock(mutex_);
    spare_.push_back(std::move(text));
  }

 private:
  std::mutex mutex_;
  std::vector<Text> spare_;
};

}  // namespace nimbit
