// What the certificates of all methods share: how numbers, games and strata are written as JSON,
// and the checksum (docs/formats.md). The readers throw Mismatch, or an exception of the JSON
// library.
#pragma once

#include <nlohmann/json.hpp>

#include "host/include/nimbit/solve.hpp"
#include "host/lattice/certificate.hpp"
#include "host/lattice/sectors/certificate.hpp"

namespace nimbit::lattice::stored {

// Keys are sorted, so that a file has one checksum however an editor has laid it out.
using Json = nlohmann::json;

inline constexpr const char* kFormat = "nimbit certificate";
inline constexpr u64 kNewestVersion = 3;

// `problem` continues the words "the certificate".
void require(bool holds, std::string_view problem);

template <class Item, class Write>
Json write_list(const std::vector<Item>& items, Write write) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(write(item));
  return list;
}

template <class Read>
auto read_list(const Json& list, Read read) {
  std::vector<decltype(read(list))> items;
  for (const Json& item : list.get_ref<const Json::array_t&>()) items.push_back(read(item));
  return items;
}

Json write_vector(const Vec& x);

// An object with the generating function, the strata and the quotient. What is unknown is null.
Json write_consequences(const std::optional<std::vector<Stratum>>& strata,
                        const std::optional<Quotient>& quotient);

// The key `sectors` of the findings.
Json write_sectors(const std::vector<Sector>& sectors);

// An object that says what was found.
Json write_findings(const Certificate& certificate);
Json write_findings(const SectorCertificate& certificate);

// Both add the format, its version and the checksum, and the first also the game.
Json seal(Json findings, const Game& game, u64 version);
Json seal(Json findings, u64 version);

// The text of the file, with one key on each line.
std::string lay_out(const Json& sealed);

// Parses a certificate and calls `read`. What the JSON library throws there becomes a Mismatch. It
// is a Refusal if the format is newer than this program's.
void open(std::string_view json, const std::function<void(const Json&)>& read);

i64 read_number(const Json& value);  // within 2^30 of 0
Vec read_vector(const Json& list);
Game read_game(const Json& game);

// A certificate from elsewhere may omit the keys that follow from its strategy, but those present
// must be as expected.
void compare(const Json& file, const Json& expected);

// check_certificate() for a file in the format of the method `sectors`.
Reproved check_sectors(const Json& file, const Deadline& deadline);

}  // namespace nimbit::lattice::stored
