// nimbit smith
#include "cli/invocation.hpp"
#include "host/base/errors.hpp"

namespace nimbit::cli {
namespace {

struct SmithArguments {
  std::array<Option, 3> sides;
  Option symmetry, degree;
  bool box = false;
  CommonArguments common;
};

ExitCode run_smith(const SmithArguments& arguments) {
  if (arguments.box ? arguments.degree : arguments.symmetry)
    throw Refusal("--class is for --box, and --degree is for exponents", "drop one");
  if (arguments.box)
    return write_job(PlanePartitions{arguments.sides, arguments.symmetry}, arguments.common);
  return write_job(Smith{arguments.sides, arguments.degree}, arguments.common);
}

}  // namespace

Command smith_command() {
  const auto arguments = std::make_shared<SmithArguments>();
  return {
      "smith",
      "Smith forms of multiplication by x + y + z, and plane partitions beside a determinant",
      arguments->common.after(
          {{"A", "", "An exponent, or with --box a side; or a range of them", &arguments->sides[0],
            true},
           {"B", "", "Likewise", &arguments->sides[1], true},
           {"C", "", "Likewise", &arguments->sides[2], true},
           {"--degree", "R", "Only U_R, or those of a range", &arguments->degree},
           {"--box", "", "Count the plane partitions in this box, in two ways", &arguments->box},
           {"--class", "N", "3: cyclically symmetric; 6: transpose-complementary; 8: both",
            &arguments->symmetry}},
          "Text by default, or json"),
      {"smith 8 8 8", "smith 2..9 2..9 2..9 --degree 7 --json", "smith --box 3 4 5",
       "smith --box 2..20 2..20 2..20 --class 8"},
      [arguments] { return run_smith(*arguments); }};
}

}  // namespace nimbit::cli
