// A function's lag means from the lag table: exactly for its fit on the knots, and by the theorem for the
// rest.
#pragma once

#include <array>
#include <vector>

#include "price/law.hpp"

namespace gaussline {

class TableFit {
 public:
  /// The law must have a table, and outlast this.
  TableFit(const Law& law, Parts f);

  /// What the function's lag means have that the fit's lack.
  [[nodiscard]] LagSeries missed_means() const;
  [[nodiscard]] SecondOrder second_order(LagSeries missed) const;

 private:
  [[nodiscard]] LagSeries local_rho(const Values& missed) const;
  [[nodiscard]] std::complex<double> value_at(std::complex<float> sample) const;
  [[nodiscard]] LagSeries without_ends(const LagSeries& means) const;

  const Law& law_;
  double power_ = 0;
  std::vector<KnotValues> fits_;
  Parts missed_;
};

}  // namespace gaussline
