// Gathers what has been learned and measured for `Separator::status`.
#pragma once

#include <span>

#include "gaussline/separator.hpp"
#include "separation/status/verdict.hpp"
#include "separation/unmixer.hpp"

namespace gaussline {

/// Fills in all but `counts` and `frozen`. `gains` take the unmixer's outputs to those that are heard.
void describe_outputs(const Unmixer& unmixer, const Verdict& verdict, bool complex,
                      std::span<const double> gains, SeparatorStatus& status) noexcept;

}  // namespace gaussline
