// Highway compiles this file once for each instruction set.
#include "kernels/kernels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

// The tiles keep vectors in arrays, which those of unknown length do not allow. SSSE3 is not worth its code.
// Highway 1.0.3 does not compile if the flags imply AVX3_DL, as -march=native does on recent processors.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Instrumenting every copy of an unrolled loop would take minutes to compile.
#ifdef GAUSSLINE_SANITIZING
#undef HWY_UNROLL
#define HWY_UNROLL(factor)
#endif

HWY_BEFORE_NAMESPACE();
namespace gaussline::HWY_NAMESPACE {

#include "kernels/lanes.inc"

#include "kernels/parzen.inc"
#include "kernels/products.inc"
#include "kernels/series.inc"

#include "kernels/lags.inc"

#include "kernels/density.inc"
#include "kernels/transpose.inc"

const Kernels* kernel_table() {
  static constexpr Kernels kTable{
      .map = map,
      .map_frame = map_frame,
      .bin = bin,
      .extent = extent,
      .smooth = smooth,
      .probit_of_cumulative = probit_of_cumulative,
      .dot = dot,
      .transpose = transpose,
      .floats = {multiply<float>, add_dots<float>},
      .doubles = {multiply<double>, add_dots<double>},
      .centre = centre,
      .deviations = deviations,
      .lag_products = lag_products,
      .filter = filter,
      .power_sums = power_sums,
      .contrast = contrast,
      .cell_moments = cell_moments,
      .correlate = correlate,
      .place = place,
      .tally_pairs = tally_pairs,
      .fold_pairs = fold_pairs,
      .weigh_planes = weigh_planes,
      .map_cells = map_cells,
      .add_rows = add_rows,
      .add_normal_logs = add_normal_logs,
      .add_kernel_exponents = add_kernel_exponents,
      .decays = decays,
      .logarithms = logarithms,
      .add_in_logs = add_in_logs,
      .upper_tails = upper_tails,
  };
  return &kTable;
}

}  // namespace gaussline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gaussline {

HWY_EXPORT(kernel_table);

const Kernels& kernels() noexcept { return *HWY_DYNAMIC_DISPATCH(kernel_table)(); }

std::vector<std::int64_t> instruction_sets() { return hwy::SupportedAndGeneratedTargets(); }

}  // namespace gaussline
#endif
