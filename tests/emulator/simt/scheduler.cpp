// State here is plain arrays and local types: a library template that kernels also use could be
// linked in its instrumented form, and ThreadSanitizer would then see the scheduler at work.
#include "simt/scheduler.hpp"

#include <sys/mman.h>

#include <boost/context/fiber.hpp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "simt/control.hpp"
#include "simt/device.hpp"
#include "simt/sanitizers.hpp"

#ifdef SIMT_ASAN
// This check maps a stack of its own for each fiber, which makes the tests twenty times as slow.
extern "C" const char* __asan_default_options() { return "detect_stack_use_after_return=0"; }
#endif

namespace simt {

Place place;

namespace {

namespace context = boost::context;

constexpr unsigned kWarp = 32;
constexpr std::size_t kStackBytes = 64 << 10;

// When blocks are watched, this many consecutive ones count as concurrent.
constexpr unsigned kBlockIdentities = 32;

struct Thread {
  context::fiber fiber;
  context::fiber scheduler;
  sanitizers::Context context;
  unsigned barriers = 0;
  int line = 0;
  unsigned source_lane = 0;
  std::uint64_t offered = 0;
  std::uint64_t received = 0;
};

struct Block {
  Thread threads[kMostThreads];
  unsigned ready[kMostThreads];
  unsigned ready_count = 0;
  unsigned at_barrier = 0;
  int barrier_line = 0;
  unsigned at_shuffle[kMostThreads / kWarp] = {};
  unsigned finished = 0;
  void* shared = nullptr;
  std::size_t shared_bytes = 0;
  sanitizers::Context scheduler;
};

Block block;

// Only their addresses matter. A thread can be at most one barrier ahead of another.
std::uint64_t launch_begins, launch_ends, barrier_tokens[2];

struct PooledStack {
  char* base;

  [[nodiscard]] context::stack_context allocate() const {
    context::stack_context stack;
    stack.size = kStackBytes;
    stack.sp = base + kStackBytes;
    return stack;
  }
  void deallocate(context::stack_context& /*stack*/) {}
};

// A stack always serves one identity, or its reuse would look like a race.
char* stack_of(unsigned pool, unsigned thread) {
  static char* pools[kBlockIdentities];
  if (pools[pool] == nullptr) {
    void* memory = mmap(nullptr, kMostThreads * kStackBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) fail("no memory for stacks");
    pools[pool] = static_cast<char*>(memory);
  }
  return pools[pool] + thread * kStackBytes;
}

void* identity(unsigned number) {
  static void* identities[kMostThreads];
  if (identities[number] == nullptr) identities[number] = sanitizers::new_identity();
  return identities[number];
}

void suspend(Thread& thread) {
  void* saved = nullptr;
  sanitizers::leave(&saved, block.scheduler);
  thread.scheduler = std::move(thread.scheduler).resume();
  sanitizers::arrive(saved, block.scheduler);
}

void start_thread(unsigned index, unsigned turn, const std::function<void()>& kernel) {
  const bool by_block = sanitizers::kRaces && race_scope() == RaceScope::kBlocks;
  const unsigned pool = by_block ? turn % kBlockIdentities : 0;
  Thread& thread = block.threads[index];
  char* stack = stack_of(pool, index);
  thread.context = {stack, kStackBytes, identity(by_block ? pool : index)};
  thread.barriers = 0;
  thread.fiber = context::fiber(std::allocator_arg, PooledStack{stack}, [&](context::fiber&& from) {
    sanitizers::arrive(nullptr, block.scheduler);
    thread.scheduler = std::move(from);
    sanitizers::acquire(&launch_begins);
    kernel();
    sanitizers::release(&launch_ends);
    ++block.finished;
    sanitizers::leave(nullptr, block.scheduler);
    return std::move(thread.scheduler);
  });
  block.ready[block.ready_count++] = index;
}

// Runs one ready thread after another, at random, each until it waits or ends.
void run_block(unsigned turn, const std::function<void()>& kernel, std::uint64_t& random) {
  block.finished = 0;
  for (unsigned i = 0; i < place.block_size.x; ++i) start_thread(i, turn, kernel);
  while (block.ready_count > 0) {
    unsigned& chosen = block.ready[next_random(random) % block.ready_count];
    place.thread.x = chosen;
    chosen = block.ready[--block.ready_count];
    Thread& thread = block.threads[place.thread.x];
    void* saved = nullptr;
    sanitizers::Context ignored;
    sanitizers::leave(&saved, thread.context);
    thread.fiber = std::move(thread.fiber).resume();
    sanitizers::arrive(saved, ignored);
  }
  if (block.finished != place.block_size.x) {
    fail("deadlock: not all threads reached a barrier or a shuffle", block.barrier_line);
  }
}

}  // namespace

RaceScope race_scope() {
  static const char* const kChoice = std::getenv("SIMT_RACE_SCOPE");
  return kChoice != nullptr && kChoice[0] == 'b' ? RaceScope::kBlocks : RaceScope::kThreads;
}

void fail(const char* what, int line) {
  static_cast<void>(std::fprintf(stderr, "simt: %s (block %u, thread %u, line %d)\n", what,
                                 place.block.x, place.thread.x, line));
  std::abort();
}

std::uint64_t next_random(std::uint64_t& state) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return state >> 33;
}

void fill_with_garbage(void* memory, std::size_t bytes) { std::memset(memory, 0xA5, bytes); }

void run_grid(unsigned blocks, unsigned threads, const std::function<void()>& kernel,
              std::uint64_t seed) {
  static_cast<void>(race_scope());
  place.block_size.x = threads;
  block.scheduler.identity = sanitizers::own_identity();
  struct Turn {
    unsigned block;
    void* shared;
  };
  std::vector<Turn> turns(blocks);
  for (unsigned i = 0; i < blocks; ++i) {
    const auto other = static_cast<unsigned>(next_random(seed) % (i + 1));
    turns[i] = turns[other];
    turns[other].block = i;
  }
  sanitizers::release(&launch_begins);
  for (unsigned turn = 0; turn < blocks; ++turn) {
    place.block.x = turns[turn].block;
    block.shared = nullptr;
    run_block(turn, kernel, seed);
    turns[turn].shared = block.shared;
  }
  // Shared memory is freed only now, since that would order each block before the next.
  sanitizers::acquire(&launch_ends);
  for (const Turn& turn : turns) std::free(turn.shared);
}

void* shared_memory(std::size_t bytes) {
  if (block.shared == nullptr) {
    // In the scheduler's name, which every thread then follows.
    Thread& thread = block.threads[place.thread.x];
    sanitizers::become(block.scheduler.identity);
    block.shared = std::malloc(bytes);
    if (block.shared == nullptr) fail("no memory for a block");
    fill_with_garbage(block.shared, bytes);
    block.shared_bytes = bytes;
    sanitizers::release(&launch_begins);
    sanitizers::become(thread.context.identity);
  }
  if (bytes != block.shared_bytes) fail("a kernel has two shared objects");
  sanitizers::acquire(&launch_begins);
  return block.shared;
}

void* dynamic_shared_memory() {
  if (block.shared == nullptr) fail("the launch asked for no shared memory");
  return block.shared;
}

void block_barrier(int line) {
  Thread& thread = block.threads[place.thread.x];
  if (block.at_barrier++ > 0 && block.barrier_line != line) {
    fail("threads wait at different barriers", line);
  }
  block.barrier_line = line;
  // When blocks are watched, a block is one identity and its barriers have nothing to order.
  const bool orders = race_scope() == RaceScope::kThreads;
  void* token = &barrier_tokens[thread.barriers++ % 2];
  if (orders) sanitizers::release(token);
  if (block.at_barrier == place.block_size.x) {
    block.at_barrier = 0;
    for (unsigned i = 0; i < place.block_size.x; ++i) block.ready[block.ready_count++] = i;
  }
  suspend(thread);
  if (orders) sanitizers::acquire(token);
}

// A shuffle does not order memory.
std::uint64_t shuffle(unsigned mask, std::uint64_t value, unsigned source_lane, int line) {
  if (mask != ~0U) fail("only whole warps shuffle here", line);
  Thread& thread = block.threads[place.thread.x];
  thread.offered = value;
  thread.source_lane = source_lane;
  thread.line = line;
  const unsigned first = place.thread.x / kWarp * kWarp;
  if (unsigned& arrived = block.at_shuffle[first / kWarp]; ++arrived == kWarp) {
    arrived = 0;
    for (unsigned i = first; i < first + kWarp; ++i) {
      Thread& lane = block.threads[i];
      if (lane.line != line) fail("lanes wait at different shuffles", line);
      lane.received = block.threads[first + lane.source_lane].offered;
      block.ready[block.ready_count++] = i;
    }
  }
  suspend(thread);
  return thread.received;
}

}  // namespace simt
