// Proved sectors, what follows from them, and the JSON file that stores both.
#pragma once

#include "host/games/lattice/certificate.hpp"
#include "host/games/sectors/description.hpp"
#include "host/include/nimbit/solve.hpp"

namespace nimbit::lattice {

struct SectorCertificate {
  static constexpr const char* kMethod = "sectors";

  FiniteRules game;
  sectors::Description description;
  std::optional<std::vector<Stratum>> strata{};  // none if they are not wanted, or too large

  [[nodiscard]] std::string json() const;
};

// An object that says what was found, and the value of its key `sectors`.
nlohmann::json write_findings(const SectorCertificate& certificate);
nlohmann::json write_sectors(const std::vector<Sector>& sectors);

// Proves a parsed certificate of the method sectors again.
Reproved check_sectors(const nlohmann::json& file, const Deadline& deadline);

}  // namespace nimbit::lattice
