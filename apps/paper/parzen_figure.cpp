// Fig. 3: a small kernel makes the estimate noisy, and a large one blurs it.
#include <fmt/format.h>

#include <array>
#include <cmath>

#include "gaussline/exact_parzen.hpp"
#include "truth.hpp"

namespace gaussline::cli::paper {
namespace {

constexpr std::size_t kFigureSamples = 50;
constexpr double kSmallKernel = 0.1;
constexpr double kLargeKernel = 1;

std::array<double, 3> kernels_for(std::span<const double> samples) {
  return {kSmallKernel, leave_one_out_kernel_size(samples), kLargeKernel};
}

PlotLine density_line(std::string label, Stroke stroke, const auto& density) {
  PlotLine line{std::move(label), {}, {}, stroke};
  for (int k = -200; k <= 200; ++k) {
    line.x.push_back(k / 50.0);
    line.y.push_back(density(line.x.back()));
  }
  return line;
}

}  // namespace

Findings parzen_figure(Random& random, Effort effort) {
  const std::size_t runs = effort.runs;
  Table table{
      fmt::format("The divergence, in nats, of eq. 6's estimate from {} samples: the mean of {} runs.\n"
                  "The paper shows the estimates and gives no figures.",
                  kFigureSamples, runs),
      {{"density", fmt::format("kernel {}", kSmallKernel), "by eq. 10",
        fmt::format("kernel {}", kLargeKernel)}}};
  std::vector<LinePlot> plots;
  for (const auto& named : {std::pair{"Laplace", GeneralisedGaussian::laplace()},
                            std::pair{"uniform", GeneralisedGaussian::uniform()}}) {
    const GeneralisedGaussian& shape = named.second;
    std::array<Mean, 3> divergences;
    std::vector<double> samples;
    for (std::size_t run = 0; run < runs; ++run) {
      samples = shape.draw(kFigureSamples, random);
      const auto kernels = kernels_for(samples);
      for (std::size_t k = 0; k < kernels.size(); ++k)
        divergences[k].add(shape.divergence(samples, kernels[k]));
    }
    table.rows.push_back({named.first});
    for (const Mean& divergence : divergences)
      table.rows.back().push_back(fmt::format("{:.3f}", divergence.value()));

    LinePlot plot{fmt::format("{} {} samples", kFigureSamples, named.first),
                  "x",
                  "Density",
                  {density_line("true", Stroke::kWide, [&](double x) { return shape.pdf(x); })}};
    for (const double kernel : kernels_for(samples)) {
      const bool fixed = kernel == kSmallKernel || kernel == kLargeKernel;
      plot.lines.push_back(density_line(fmt::format("kernel {:.2g}{}", kernel, fixed ? "" : ", by eq. 10"),
                                        fixed ? Stroke::kDashed : Stroke::kSolid, [&](double x) {
                                          return std::exp(parzen_log_density(samples, kernel, x));
                                        }));
    }
    plots.push_back(std::move(plot));
  }
  return {{table}, plots};
}

}  // namespace gaussline::cli::paper
