// Damaged certificates of eventually periodic sets. The reference decides which are false.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "host/check/certificate.hpp"
#include "host/games/periodicity/certificate.hpp"
#include "host/include/nimbit/nimbit.hpp"
#include "tests/games/periodicity/plain.hpp"

namespace nimbit::test {
namespace {

using nlohmann::json;

bool is_accepted(const json& certificate) {
  try {
    prove_again(certificate.dump(), Deadline());
    return true;
  } catch (const Mismatch&) {
    return false;
  }
}

// Without its checksum and the keys that follow from its sets, only the proof can reject it.
json without_seal(const std::string& text) {
  json bare;
  for (const json whole = json::parse(text);
       const char* key : {"format", "version", "method", "misere", "strategy"}) {
    if (whole.contains(key)) bare[key] = whole[key];
  }
  return bare;
}

// Flips a cell, or folds the set at other places, which leaves it right near the origin.
void damage_set(json& stored, std::mt19937& random) {
  const periodic::Table set = periodic::read_set(stored, periodic::kMostHeaps);
  periodic::Table damaged = set;
  if (random() % 2 == 0) {
    damaged.values[random() % set.values.size()] ^= 1;
  } else {
    Periodicity& axis = damaged.axes[random() % set.axes.size()];
    if (random() % 2 == 0) axis.period = 1 + random() % (axis.period + 3);
    axis.preperiod = random() % (axis.preperiod + 3);
    const std::vector<u64> sides = damaged.sides();
    damaged.values.assign(count_cells(sides), 0);
    for (const u64 cell : members_in(set, sides)) damaged.values[cell] = 1;
  }
  stored = periodic::write_set(damaged);
}

// Whether the reference agrees, in a box that is well past the one of the proof.
bool is_star(const json& stored_moves, const json& stored_set, bool misere) {
  const periodic::Table moves = periodic::read_set(stored_moves, periodic::kMostHeaps);
  const periodic::Table set = periodic::read_set(stored_set, periodic::kMostHeaps);
  std::vector<u64> box(set.axes.size());
  for (std::size_t axis = 0; axis < set.axes.size(); ++axis) {
    box[axis] =
        moves.side(axis) + set.side(axis) + 3 * std::lcm(moves.period(axis), set.period(axis));
  }
  return moves.values[0] == 0 &&
         plain_star(members_in(moves, box), box, misere) == members_in(set, box);
}

TEST(PeriodicCertificates, EveryFalseChainOfIteratesIsRejected) {
  std::mt19937 random(6);
  int rejected = 0;
  int accepted = 0;
  for (int round = 0; round < 60; ++round) {
    const Star job{
        .rules = round % 2 == 0 ? random_periodic_game(random) : random_vectors(random, 1, 6),
        .misere = round % 3 != 0,
        .steps = 1 + random() % 4};
    const json whole = without_seal(certificate_of(prove_star(job)));
    ASSERT_TRUE(is_accepted(whole)) << job.rules;
    for (int copies = 0; copies < 40; ++copies) {
      json damaged = whole;
      json& sets = damaged["strategy"];
      if (copies == 0) damaged["misere"] = !job.misere;
      if (copies == 1) sets.erase(sets.size() / 2);
      if (copies > 1) damage_set(sets[random() % sets.size()], random);
      if (damaged == whole) continue;
      const bool passes = is_accepted(damaged);
      ++(passes ? accepted : rejected);
      for (std::size_t step = 1; passes && step < sets.size(); ++step)
        ASSERT_TRUE(is_star(sets[step - 1], sets[step], damaged["misere"])) << damaged;
    }
  }
  EXPECT_GT(rejected, 1800);
  EXPECT_GT(accepted, 0);  // as where the game gains a move that changes no outcome
}

TEST(PeriodicCertificates, EveryFalseLimitIsRejected) {
  std::mt19937 random(7);
  int rejected = 0;
  for (std::size_t round = 0; round < 45; ++round) {
    const std::size_t heaps = 1 + round % 3;
    const Star job{
        .rules = random_vectors(random, heaps, heaps == 3 ? 1 : 3), .misere = true, .limit = true};
    const json whole = without_seal(certificate_of(prove_star(job)));
    ASSERT_TRUE(is_accepted(whole)) << job.rules;
    for (int copies = 0; copies < 40; ++copies) {
      json damaged = whole;
      damage_set(damaged["strategy"], random);
      if (damaged == whole) continue;
      if (is_accepted(damaged)) {
        ASSERT_TRUE(is_star(damaged["strategy"], damaged["strategy"], true)) << damaged;
      } else {
        ++rejected;
      }
    }
  }
  EXPECT_GT(rejected, 1200);
}

// These keep all their keys but the checksum, so any change makes one of their statements false.
TEST(PeriodicCertificates, NoValueCanBeChanged) {
  const std::vector<std::string> texts{
      certificate_of(prove_star({.rules = "4,9", .misere = true})),
      certificate_of(prove_star({.rules = "1,3"})),
      certificate_of(prove_star({.rules = "(2,0) (0,3)", .misere = true, .limit = true}))};
  const json others = {"0", "1", "2",  "-1",  "1073741824", "99999999999",
                       "",  "x", true, false, nullptr,      json::array()};
  for (const std::string& text : texts) {
    json whole = json::parse(text);
    whole.erase("checksum");
    ASSERT_TRUE(is_accepted(whole));
    for (const json leaves = whole.flatten(); const auto& [place, value] : leaves.items()) {
      for (const json& other : others) {
        json damaged = whole;
        damaged[json::json_pointer(place)] = other;
        if (other == value || place == "/method") continue;
        EXPECT_FALSE(is_accepted(damaged)) << place << " = " << other;
      }
    }
  }
}

}  // namespace
}  // namespace nimbit::test
