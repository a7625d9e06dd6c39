// Turns the texts of `stat` and `where` into a sweep's columns and its Query.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "kernels/orbit/engine.hpp"

namespace nimbit {

// `job` has its moduli, and no columns yet. It gets the plan that planner.hpp makes of `where`. Bad
// text is a Refusal.
void ask(SweepJob& job, std::string_view statistics, const std::optional<std::string>& where = {});

// Read and write a base of `orders`.
Base parse_base(std::string_view text);
std::string text_of(Base base);

std::string column_name(const SweepJob& job, Stat column);

// The names of the key and of each column.
std::vector<std::string> column_names(const SweepJob& job);

}  // namespace nimbit
