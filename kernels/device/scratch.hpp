// Thrust's temporary device memory, kept from one step to the next.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "kernels/device/runtime.hpp"

namespace nimbit::cuda {

// Serves one stream only. A stream runs in order, so a block can be reused while work is queued.
class Scratch {
 public:
  using value_type = char;

  // Allocates enough for the largest chunk in advance, so that no Thrust call has to allocate.
  Scratch() {
    add_block(kUsualBytes);
    add_block(kUsualBytes);
  }

  char* allocate(std::ptrdiff_t size) {
    const auto bytes = static_cast<std::size_t>(size);
    const auto fits = [bytes](const Block& block) { return !block.lent && block.bytes >= bytes; };
    if (std::none_of(blocks_.begin(), blocks_.end(), fits)) add_block(bytes);
    Block& block = *std::find_if(blocks_.begin(), blocks_.end(), fits);
    block.lent = true;
    return static_cast<char*>(block.memory.data());
  }

  void deallocate(const char* data, std::size_t /*size*/) {
    for (Block& block : blocks_) block.lent = block.lent && block.memory.data() != data;
  }

 private:
  static constexpr std::size_t kUsualBytes = std::size_t{1} << 20;

  struct Block {
    Allocation memory;
    std::size_t bytes;
    bool lent;
  };

  void add_block(std::size_t bytes) {
    blocks_.push_back({Allocation(Allocation::Kind::kDevice, bytes), bytes, false});
  }

  std::vector<Block> blocks_;
};

}  // namespace nimbit::cuda
