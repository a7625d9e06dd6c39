// Single heaps in misere play, in games where a move may split a heap.
#pragma once

#include "host/cells/stream.hpp"
#include "host/games/heaps/rules.hpp"

namespace nimbit::misere {

// Both throw a Refusal for too many heaps. The stream keeps copies of its arguments.
CellStream table(const HeapRules& rules, u64 size, bool grundy, const RunOptions& options,
                 Journal* journal = nullptr);

// Calls take(heap, genus) for the heaps [first, end). This serves any heap game.
Report list_genera(const HeapRules& rules, u64 first, u64 end, const RunOptions& options,
                   Journal* journal, const std::function<void(u64, const std::string&)>& take);

}  // namespace nimbit::misere
