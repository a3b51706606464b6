// Figures of merit, in double precision and written apart from the library.
#pragma once

#include <cstddef>
#include <span>

#include "support/signals.hpp"

namespace gaussline::test {

double mean(std::span<const float> x);
double covariance(std::span<const float> a, std::span<const float> b);
double correlation(std::span<const float> a, std::span<const float> b);
bool all_finite(const Signal& signal);

/// The Kolmogorov-Smirnov distance from N(0, 1).
double distance_from_normal(std::span<const float> x);

/// The output that is most like this source over these frames.
std::size_t best_output(const Signal& outputs, const Signal& sources, std::size_t source, std::size_t first,
                        std::size_t count);

/// Signal to distortion, with one output, gain and offset a source over the whole stretch, so that a swap or
/// a change of sign or level counts as error. Errors are averaged as powers.
double separation_db(const Signal& outputs, const Signal& sources, std::size_t first, std::size_t count);
/// Over the last quarter.
double separation_db(const Signal& outputs, const Signal& sources);

}  // namespace gaussline::test
