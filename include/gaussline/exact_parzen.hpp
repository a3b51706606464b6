// The paper's kernel-size rule, exactly and offline (Erdogmus, Jenssen, Rao and Principe 2006, eq. 10):
//
//   J(h) = mean over j of log( sum over i != j of N(x_j - x_i; 0, h^2) / (N - 1) )
//
// Cost: O(N^2) for each value of J. It is the reference for the streaming estimator, not a real-time routine.
#pragma once

#include <span>

namespace gaussline {

/// J, in nats. Throws std::invalid_argument for fewer than two samples or a size that is not positive.
double leave_one_out_likelihood(std::span<const double> samples, double kernel_size);

/// The h that maximises J, climbing from Silverman's rule. It heads for 0 if most samples are tied.
/// Throws std::invalid_argument unless the samples are finite and vary.
double leave_one_out_kernel_size(std::span<const double> samples);

}  // namespace gaussline
