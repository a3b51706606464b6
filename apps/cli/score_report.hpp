// What `score` says and draws of a whole run, in memory that does not grow with it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gaussline/density.hpp"

namespace gaussline::cli {

/// The channels most to blame for frame t of a block of scores, the worst first: "Current + Pressure".
void name_blamed(InputView scores, std::size_t t, const std::vector<std::string>& names, std::string& blamed);

class ScoreReport {
 public:
  ScoreReport(std::vector<std::string> names, std::optional<double> rate_hz);

  /// A block of the density's output, with or without blame.
  void add(InputView scores);

  void say_summary(const DensityStatus& status) const;
  [[nodiscard]] std::string svg(const std::string& title) const;

 private:
  /// The lowest over some frames.
  struct Stretch {
    float log_density;
    float p_value;
  };

  void start_stretch();
  void add_to_stretch(InputView scores);

  std::vector<std::string> names_;
  std::optional<double> rate_hz_;
  std::uint64_t frames_ = 0;
  std::uint64_t anomalies_ = 0;
  std::vector<Stretch> stretches_;
  std::uint64_t stretch_frames_ = 1;
  std::uint64_t worst_frame_ = 0;
  Stretch worst_{0, 1};
  std::string worst_blame_;
};

}  // namespace gaussline::cli
