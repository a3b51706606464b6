// Turns what the unmixer has measured into the verdicts of `Separator::status`.
#pragma once

#include <span>

#include "gaussline/separator.hpp"
#include "separation/unmixer.hpp"

namespace gaussline {

/// Fills in all but `counts` and `frozen`. `gains` take the unmixer's outputs to those that are heard.
void describe_unmixer(const Unmixer& unmixer, bool complex, std::span<const double> gains,
                      SeparatorStatus& status) noexcept;

}  // namespace gaussline
