// The certificates of the star operator: the iterates on one heap, and the misere limit.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host/games/certificate/reproved.hpp"
#include "host/games/periodicity/search.hpp"

namespace nimbit::periodic {

std::string certificate_of(const Iteration& iteration);
std::string certificate_of_limit(const Table& limit);

// These prove a parsed certificate of the method star or limit again.
Reproved check_iteration(const nlohmann::json& file, const Deadline& deadline);
Reproved check_limit(const nlohmann::json& file, const Deadline& deadline);

// A set as a certificate stores it. The reader leaves it to the checker to count the cells.
nlohmann::json write_set(const Table& set);
Table read_set(const nlohmann::json& set, std::size_t most_heaps, char member = '1');

}  // namespace nimbit::periodic
