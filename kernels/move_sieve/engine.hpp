// What a back end has to offer the sieve: to strike out of a bitmap of open positions many shifted
// copies of other bitmaps.
#pragma once

#include <memory>
#include <span>

#include "kernels/base/error.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit {

// With the word that a shift spills into, a tile fills eight 256-bit registers.
inline constexpr u64 kTileWords = 31;
inline constexpr u64 kTileBits = 64 * kTileWords;

// Of one strike, and so of the sieve's classes.
inline constexpr u64 kMostSources = 31;

// For each offset, bit `address - offset` of the pool lies on the first open bit.
struct StrikeSource {
  u64 address;
  std::span<const u64> offsets;
};

struct Strike {
  std::span<u64> open;        // whole tiles
  std::span<const u64> pool;  // it goes on for two words past any that is needed
  std::span<const StrikeSource> sources;
};

// Deals out a strike's addresses. Each batch draws on all sources, since any of them may be the one
// that leaves nothing open and so ends the strike early.
class StrikeBatches {
 public:
  explicit StrikeBatches(std::span<const StrikeSource> sources) : sources_(sources) {}

  // Calls take(address) up to `size` times, and once more for each source. False if none is left.
  template <class Take>
  bool next(u64 size, Take take) {
    u64 unfinished = 0;
    for (const StrikeSource& source : sources_)
      unfinished += source.offsets.size() > dealt_ ? 1U : 0U;
    if (unfinished == 0) return false;
    const u64 first = dealt_;
    dealt_ += divide_up(size, unfinished);
    for (const auto [address, offsets] : sources_) {
      for (u64 i = first, end = lesser<u64>(dealt_, offsets.size()); i < end; ++i)
        take(address - offsets[i]);
    }
    return true;
  }

 private:
  std::span<const StrikeSource> sources_;
  u64 dealt_ = 0;
};

// Takes the strikes that are large enough to share out.
class SieveEngine {
 public:
  virtual ~SieveEngine() = default;

  // In tiles times offsets.
  [[nodiscard]] virtual u64 least_work() const = 0;

  // These words of the pool, which began as zeros, have changed.
  virtual void update(std::span<const u64> pool, u64 first_word, u64 words) = 0;

  virtual void strike(const Strike& strike) = 0;
};

namespace cuda {

// Throws kTooBig unless the pool fits the device. A `least_work` of 0 lets the engine choose.
std::unique_ptr<SieveEngine> make_sieve_engine(double pool_bytes, u64 least_work);

}  // namespace cuda
}  // namespace nimbit
