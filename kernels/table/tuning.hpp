// The constants that tune tables and searches of games. No value of a game depends on any of them.
//
// Those for the CPU were set against the jobs of docs/performance.md, which were timed on two
// virtual cores of an AMD EPYC (Zen 3, AVX2), unless a group names another processor. Nothing has
// been measured on a GPU, so every constant for a device is a guess.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit::tuning {

// The cells that a stream hands over at a time.
inline constexpr u64 kBlockCells = 1 << 22;

// The choice between equal blocks and a fill.
// Blocks get this share of the work that a fill would take, and this much memory.
inline constexpr double kShareOfFill = 0.03;
inline constexpr double kMostBytesInATry = 1 << 30;
// Below this, blocks and their checks could save no time that anyone would notice.
inline constexpr double kLeastFillSeconds = 0.01;
// A fill is not begun if its estimate is this many times the budget.
inline constexpr double kHopelessFill = 4;
// Blocks read every cell of a picture up to this size. A larger one takes about this long.
inline constexpr u64 kMostCellsDrawn = 1 << 26;
inline constexpr double kAveragingSeconds = 0.3;

// How `solve` and `strategy` share out counted work, in seconds and in shares of the budget. A
// brief try comes before a method that is surer but slower.
inline constexpr double kShareOfGrundy = 1.0 / 3;  // where an outcome would do
inline constexpr double kShareOfASearch = 0.5;     // where another method follows
inline constexpr double kShareOfBriefTry = 0.1;
inline constexpr double kBriefPeriodSeconds = 0.05;
inline constexpr double kBriefTableSeconds = 0.1;
inline constexpr double kBriefBlocksSeconds = 1;
inline constexpr double kBriefStrategySeconds = 1;
inline constexpr double kBriefQuotientSeconds = 0.02;
inline constexpr double kQuotientSeconds = 30;  // the longest turn of a quotient in a table
// Blocks are slow where a move takes more beans than this, and a strategy may be simple.
inline constexpr i64 kLongMove = 64;
// No search is faster than these rates, so work that is too much at them is not begun.
inline constexpr double kMostSumsInASecond = 1e8;
inline constexpr double kMostHeapsInASecond = 1e6;  // of Grundy's game

// A device is taken to start in this time, and then to fill this many times as fast as the CPU.
inline constexpr double kDeviceStartSeconds = 0.3;
inline constexpr double kDeviceGain = 50;

}  // namespace nimbit::tuning
