// The sieve's large strikes on the device, which keeps a copy of the pool.
#include <algorithm>

#include "kernels/device/compiler.cuh"
#include "kernels/move_sieve/engine.hpp"

namespace nimbit::cuda {
namespace {

constexpr u64 kSlice = 256;  // addresses for one thread
constexpr u64 kRound = 32;   // addresses between two checks for a word with no open bit
constexpr u64 kFirstBatch = 1024;
constexpr u64 kLongestBatch = 1 << 18;
constexpr u64 kMostWords = 1 << 21;

// The most words times addresses in one launch. They take some hundredths of a second, far below
// the watchdog limit of a device that drives a display.
constexpr u64 kMostLaunchWork = u64{1} << 33;

// A thread takes one word and a slice of the addresses. A warp reads each address once, and then
// consecutive words of the pool.
__global__ void strike_words(DeviceSpan<const u64> open, DeviceSpan<const u64> pool,
                             DeviceSpan<const u64> addresses, DeviceSpan<AtomicWord> struck) {
  const u64 padded = round_up(open.size(), kWarp);
  const u64 word = item_index() % padded;
  const u64 first = item_index() / padded * kSlice;
  if (word >= open.size() || first >= addresses.size()) return;
  const u64 end = lesser(first + kSlice, addresses.size());
  const u64* words = &pool[word];
  u64 left = open[word];
  for (u64 round = first; round < end && left != 0; round += kRound) {
    const u64 round_end = lesser(round + kRound, end);
    for (u64 i = round; i < round_end; ++i) {
      const u64 at = addresses[i] / 64;
      const auto shift = static_cast<u32>(addresses[i] % 64);
      left &= ~(words[at] >> shift | words[at + 1] << 1 << (63 - shift));
    }
  }
  if (left != open[word]) atomicOr(&struck[word], AtomicWord{open[word] & ~left});
}

__global__ void remove_struck(DeviceSpan<u64> open, DeviceSpan<AtomicWord> struck,
                              DeviceSpan<u32> any_left) {
  const u64 word = item_index();
  int left = 0;
  if (word < open.size()) {
    open[word] &= ~struck[word];
    struck[word] = 0;
    left = open[word] != 0 ? 1 : 0;
  }
  if (__any_sync(kAllLanes, left) != 0 && threadIdx.x % kWarp == 0) atomicOr(&any_left[0], 1U);
}

class DeviceSieveEngine final : public SieveEngine {
 public:
  explicit DeviceSieveEngine(u64 least_work) : least_work_(least_work) {}

  [[nodiscard]] u64 least_work() const override { return least_work_; }

  void update(std::span<const u64> pool, u64 first_word, u64 words) override {
    make_room(pool);
    upload(stream_, pool.subspan(first_word, words), pool_.all().part(first_word, words));
  }

  void strike(const Strike& strike) override {
    make_room(strike.pool);
    for (u64 first = 0; first < strike.open.size(); first += kMostWords) {
      strike_part(strike, first, std::min(kMostWords, strike.open.size() - first));
    }
  }

 private:
  void make_room(std::span<const u64> pool) {
    if (pool_.size() != 0) return;
    pool_ = DeviceArray<u64>(pool.size());
    open_ = DeviceArray<u64>(std::min<u64>(pool.size(), kMostWords));
    struck_ = DeviceArray<AtomicWord>(open_.size());
    clear(stream_, pool_.all());
    clear(stream_, struck_.all());
  }

  void strike_part(const Strike& strike, u64 first, u64 words) {
    const auto open = upload(stream_, strike.open.subspan(first, words), open_.all());
    const auto pool = pool_.all().part(first, pool_.size() - first);
    StrikeBatches batches(strike.sources);
    for (u64 size = kFirstBatch;;
         size = std::min({4 * size, kLongestBatch, kMostLaunchWork / words})) {
      batch_.clear();
      if (!batches.next(size, [&](u64 address) { batch_.push_back(address); })) break;
      const auto addresses = upload(stream_, batch_, addresses_);
      clear(stream_, any_left_.all());
      launch(stream_, each_of(round_up(words, kWarp) * divide_up(batch_.size(), kSlice)),
             NIMBIT_KERNEL(strike_words), open, pool, addresses, struck_.all());
      launch(stream_, each_of(words), NIMBIT_KERNEL(remove_struck), open, struck_.all(),
             any_left_.all());
      if (download_one(stream_, any_left_.all(), 0) == 0) break;
    }
    download(stream_, open, &strike.open[first]);
  }

  u64 least_work_;
  Stream stream_;
  DeviceArray<u64> pool_;
  DeviceArray<u64> open_;
  DeviceArray<AtomicWord> struck_;
  DeviceArray<u64> addresses_;
  DeviceArray<u32> any_left_{1};
  std::vector<u64> batch_;
};

}  // namespace

std::unique_ptr<SieveEngine> make_sieve_engine(double pool_bytes, u64 least_work) {
  // A round trip to the device takes about as long as this much work on the host.
  constexpr u64 kUsualLeastWork = 1 << 15;
  require_room(static_cast<u128>(pool_bytes), spare_device_memory());
  return std::make_unique<DeviceSieveEngine>(least_work != 0 ? least_work : kUsualLeastWork);
}

}  // namespace nimbit::cuda
