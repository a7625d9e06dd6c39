// The interface that back ends implement for the move sieve. Its one operation, a strike, clears
// from a bitmap of open (undecided) positions many shifted copies of bitmaps kept in one pool.
#pragma once

#include <memory>
#include <span>

#include "kernels/base/error.hpp"
#include "kernels/base/integers.hpp"

namespace nimbit {

// A tile is the unit of a strike. With one more word for shifts, it fills eight 256-bit registers.
inline constexpr u64 kTileWords = 31;
inline constexpr u64 kTileBits = 64 * kTileWords;

// The most sources in a strike. Each residue class gives one, so this also limits the modulus.
inline constexpr u64 kMostSources = 31;

// Each offset gives one shifted copy: pool bit `address - offset + i` clears bit i of `open`.
struct StrikeSource {
  u64 address;
  std::span<const u64> offsets;
};

struct Strike {
  std::span<u64> open;        // whole tiles
  std::span<const u64> pool;  // has two words of padding after the last that is needed
  std::span<const StrikeSource> sources;
};

// Splits a strike's shifted copies into batches. Each batch draws on all sources, since any of them
// may be the one that clears the last open bit and so ends the strike early.
class StrikeBatches {
 public:
  explicit StrikeBatches(std::span<const StrikeSource> sources) : sources_(sources) {}

  // Calls take(address) at most size + sources.size() times. Returns false if none was left.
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

// Runs the strikes that are large enough to repay other threads or a device.
class SieveEngine {
 public:
  virtual ~SieveEngine() = default;

  // The size of the smallest strike that this engine should get, in tiles times offsets.
  [[nodiscard]] virtual u64 least_work() const = 0;

  // Tells the engine that these words of the pool have changed. The pool starts as zeros.
  virtual void update(std::span<const u64> pool, u64 first_word, u64 words) = 0;

  virtual void strike(const Strike& strike) = 0;
};

namespace cpu {

// Strikes the tiles [first, end) on the calling thread. Returns the work, in tiles times offsets.
u64 strike_tiles(const Strike& strike, u64 first, u64 end);

}  // namespace cpu

namespace cuda {

// Throws kTooBig unless the pool fits the device. A `least_work` of 0 lets the engine choose.
std::unique_ptr<SieveEngine> make_sieve_engine(double pool_bytes, u64 least_work);

}  // namespace cuda
}  // namespace nimbit
