// The constants that tune tables and searches of games. No value of a game depends on any of them.
//
// The constants for the CPU are the ones with which docs/performance.md was measured, on two
// virtual cores of an AMD EPYC (Zen 3, AVX2). No record says that any was measured by itself,
// unless its comment does. Nothing has been measured on a GPU, so every constant for a device is a
// guess.
#pragma once

#include "kernels/base/integers.hpp"

namespace nimbit::tuning {

// The cells that a stream hands over at a time.
inline constexpr u64 kBlockCells = 1 << 22;
inline constexpr u64 kPlayedBlockCells = 1 << 12;  // of cells that are computed one by one
inline constexpr u64 kCellsReadAtOnce = 1 << 18;   // from equal blocks, by one thread
inline constexpr u64 kOnesInABatch = 1 << 16;  // of a stream that lists only its cells that are 1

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

// The choice between periods and a fill. The first two are steps for each cell of the box.
inline constexpr double kTableProofStepsPerCell = 1;
inline constexpr double kLimitProofStepsPerCell = 4;
inline constexpr double kMostCellsForAFill = 0x1p38;  // past this, a proof gets all of the budget
inline constexpr u64 kLeastCellsForSeries = 1 << 20;
// The steps for a cell of a star iterate, measured on a Zen 5: by series at least, and by the sieve
// for each move or each P-position, whichever are fewer.
inline constexpr double kSeriesSteps = 8;
inline constexpr double kSieveStepsForAMove = 3e-4;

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

// The estimate of a fill.
inline constexpr double kCyclesPerSecond = 3e9;
inline constexpr double kCyclesToKeepADigit = 0.1;  // of a cell, beyond counting it
inline constexpr double kLaunchSeconds = 5e-6;      // on a device
inline constexpr double kLevelSeconds = 2e-7;       // on a device, for one bit plane

// The form of a table's moves.
inline constexpr u64 kShortRay = 16;            // a ray of up to this many moves is listed
inline constexpr u64 kLongestListedRay = 1024;  // if rays would pass kMostRayBytes
inline constexpr double kMostRayBytes = 1 << 30;
inline constexpr u64 kFewMoves = 64;        // up to this many never go to the sieve
inline constexpr u64 kFewShortMoves = 512;  // nor do this many of up to kShortLevels levels
inline constexpr u64 kShortLevels = 256;
inline constexpr double kSmallSieveBytes = 128 << 20;  // the limit for kFewShortMoves moves

// The sparse method is used only if the box has enough columns per Grundy value sought, and not too
// many rows per column. With too few cells per run of moves, the sieve is quicker.
inline constexpr u64 kSparseLeastColumnsPerValue = 8;
inline constexpr u64 kSparseMostRowsPerColumn = 4096;
inline constexpr u64 kSparseLeastCellsPerRun = 1024;
inline constexpr double kSparseRaySeconds = 1e-8;  // in one row, measured on a Zen 5
inline constexpr double kSparseRunSeconds = 1e-9;

// Grundy values with rays are filled with their longest side first, if it is this many times as
// long as the first.
inline constexpr u64 kLeastRatioToSwap = 4;

// Bands on the CPU.
inline constexpr u64 kRingBytesInCache = 24 << 10;  // the recent levels of a band, in L1
inline constexpr u64 kWidestEighth = 1 << 22;
inline constexpr double kMostCarryBytes = 2e9;
inline constexpr double kBandCellBytes = 16 << 20;  // the cells that one band keeps
inline constexpr double kAllBandCellBytes = 192 << 20;
inline constexpr u64 kRayBandRows = 128;
inline constexpr u64 kMostRayBandCells = 1 << 24;
inline constexpr u64 kRaySlabColumns = 256;

// The move sieve.
inline constexpr u64 kTilesForEachSparseMove = 16;     // as dear as one bit cleared at random
inline constexpr u64 kLeastCellsForClasses = 1 << 18;  // a smaller table has the modulus 1
inline constexpr u64 kLeastSharedStrike = 1 << 12;     // about ten microseconds of work

// Heap games and lattice games.
inline constexpr u64 kLongestCopiedRun = 1 << 14;  // in cells
inline constexpr u64 kLargestCopiedT = 512;        // MARK-t's 4t runs have to stay in the cache
inline constexpr u64 kLargestCopiedOutcomeT = 64;  // above it, two steps for t heaps are cheaper
inline constexpr u64 kOptionsInATurn = 1 << 24;    // between two looks at the deadline
inline constexpr i64 kMostRulesForIsl = 512;       // isl's time grows with their square
inline constexpr double kMostSweptPerWantedCell =
    8;                                         // a search costs that much more for each position
inline constexpr i64 kHeaviestSweptAxis = 64;  // with larger weights, a level has few positions

// Verification, which is to cost about 3% of a job.
inline constexpr u64 kOptionsAlwaysChecked = 1 << 17;      // a table with this few is checked whole
inline constexpr u64 kHeapOptionsAlwaysChecked = 1 << 19;  // about a millisecond
inline constexpr double kHeapOptionsInASecond = 3e8;       // the reference's rate
inline constexpr double kSumsInASecond = 1e6;              // the reference's rate
inline constexpr u64 kOptionsForEachSampled = 256;         // the reference is 8 times slower
inline constexpr u64 kHeapsForEachSampled = 1 << 14;
inline constexpr double kSweptForEachSampled = 4096;  // cells of a lattice game
inline constexpr u64 kLevelsForEachRecounted = 400'000;
inline constexpr double kStepsToCheckAPicture = 1e7;  // by its totals, with `verify` sample

}  // namespace nimbit::tuning
