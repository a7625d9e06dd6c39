// All of nimbit's public interface. Games, statistics and positions are written as on the command
// line, and results are verified as they are there. Several threads may run jobs at once.
#pragma once

#include "census.hpp"
#include "check.hpp"
#include "destination.hpp"
#include "error.hpp"
#include "identities.hpp"
#include "machine.hpp"
#include "oeis.hpp"
#include "orbit.hpp"
#include "solve.hpp"
#include "star.hpp"
#include "table.hpp"
