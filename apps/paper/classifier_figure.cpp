// Fig. 4: two equally likely classes with densities proportional to exp(-2 max |x_i -+ 1|). The paper leaves
// the rate open; 2 gives unit variance in two dimensions.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "common/interrupt.hpp"
#include "gaussline/classifier.hpp"
#include "truth.hpp"

namespace gaussline::cli::paper {
namespace {

constexpr double kClassRate = 2;
constexpr std::size_t kTestFrames = 500;

struct Contender {
  const char* name;
  ClassDensity density;
  Estimator estimator;
};

constexpr std::array kContenders{Contender{"eq. 4", ClassDensity::kGaussianized, Estimator::kPaper},
                                 Contender{"eq. 7", ClassDensity::kProductKernel, Estimator::kPaper},
                                 Contender{"robust eq. 4", ClassDensity::kGaussianized, Estimator::kRobust},
                                 Contender{"robust eq. 7", ClassDensity::kProductKernel, Estimator::kRobust}};

struct Labelled {
  /// Interleaved.
  std::vector<float> samples;
  std::vector<std::size_t> classes;
};

/// The density is a mixture of uniform ones on cubes, whose half widths have a gamma distribution.
Labelled draw_classes(std::size_t dimensions, std::size_t frames, Random& random) {
  std::gamma_distribution<double> half_width(static_cast<double>(dimensions + 1), 1 / kClassRate);
  std::uniform_real_distribution<double> place(-1, 1);
  Labelled drawn;
  for (std::size_t t = 0; t < frames; ++t) {
    drawn.classes.push_back(t % 2);
    const double reach = half_width(random);
    for (std::size_t c = 0; c < dimensions; ++c)
      drawn.samples.push_back(static_cast<float>((t % 2 == 1 ? 1 : -1) + reach * place(random)));
  }
  return drawn;
}

double percent_wrong(const Labelled& test, const auto& chooses_second) {
  Mean wrong;
  for (std::size_t t = 0; t < test.classes.size(); ++t)
    wrong.add(chooses_second(t) == (test.classes[t] == 1) ? 0 : 100);
  return wrong.value();
}

/// The Bayes rule's, then each contender's.
std::vector<double> errors_of_a_run(std::size_t dimensions, std::size_t training_frames, Random& random) {
  const Labelled training = draw_classes(dimensions, training_frames, random);
  const Labelled test = draw_classes(dimensions, kTestFrames, random);
  // The nearer mean in the maximum norm. Only in two dimensions is that boundary flat.
  std::vector<double> errors{percent_wrong(test, [&](std::size_t t) {
    const auto [least, greatest] =
        std::ranges::minmax(std::span(test.samples).subspan(t * dimensions, dimensions));
    return least + greatest > 0;
  })};
  std::vector<float> posteriors(2 * kTestFrames);
  for (const Contender& contender : kContenders) {
    Classifier classifier({.channels = dimensions,
                           .labels = {"-1", "+1"},
                           .density = contender.density,
                           .estimator = contender.estimator,
                           .window_frames = std::max(training_frames, kMinWindowFrames)});
    classifier.fit(interleaved(training.samples, dimensions), training.classes);
    classifier.process(interleaved(test.samples, dimensions), interleaved(posteriors, 2));
    errors.push_back(
        percent_wrong(test, [&](std::size_t t) { return posteriors[2 * t + 1] > posteriors[2 * t]; }));
  }
  return errors;
}

void start_sweep(Findings& findings, std::string caption, const std::string& title,
                 const std::string& variable) {
  Table table{std::move(caption), {{variable, "Bayes"}}};
  LinePlot plot{title, variable, "Error, %", {{"Bayes", {}, {}, Stroke::kWide}}};
  for (const Contender& contender : kContenders) {
    table.rows[0].emplace_back(contender.name);
    plot.lines.push_back({contender.name,
                          {},
                          {},
                          contender.estimator == Estimator::kPaper ? Stroke::kSolid : Stroke::kDashed});
  }
  table.rows[0].emplace_back("eq. 7 less eq. 4");
  findings.tables.push_back(std::move(table));
  findings.plots.push_back(std::move(plot));
}

void add_to_sweep(Findings& findings, std::size_t variable, std::size_t runs, const auto& run) {
  std::array<Mean, 1 + kContenders.size()> means;
  Mean lead;
  for (std::size_t number = 0; number < runs; ++number) {
    throw_if_interrupted();
    const std::vector<double> errors = run();
    for (std::size_t k = 0; k < means.size(); ++k) means[k].add(errors[k]);
    lead.add(errors[2] - errors[1]);
  }
  std::vector<std::string> row{std::to_string(variable)};
  for (std::size_t k = 0; k < means.size(); ++k) {
    row.push_back(fmt::format("{:.1f}", means[k].value()));
    findings.plots.back().lines[k].x.push_back(static_cast<double>(variable));
    findings.plots.back().lines[k].y.push_back(means[k].value());
  }
  row.push_back(fmt::format("{:+.1f} ({:.1f})", lead.value(), lead.deviation() / std::sqrt(runs)));
  findings.tables.back().rows.push_back(std::move(row));
}

}  // namespace

Findings classifier_figure(Random& random, Effort effort) {
  Findings findings;
  start_sweep(
      findings,
      fmt::format(
          "Fig. 4a: errors in per cent, in two dimensions, over {} runs of {} test frames. The robust forms\n"
          "are gaussline's defaults, and the brackets hold a standard error. The paper plots eq. 4 as\n"
          "better than eq. 7, and prints no figures.",
          effort.runs, kTestFrames),
      "Two dimensions", "training frames");
  for (std::size_t frames = 50; frames <= 250; frames += effort.quick ? 200 : 50)
    add_to_sweep(findings, frames, effort.runs, [&] { return errors_of_a_run(2, frames, random); });
  start_sweep(findings,
              "Fig. 4b: the same with 100 training frames. The paper finds that eq. 4 copes with "
              "more\ndimensions, while eq. 7 breaks down.",
              "100 training frames", "dimensions");
  for (std::size_t dimensions = 2; dimensions <= 10; dimensions += effort.quick ? 8 : 2)
    add_to_sweep(findings, dimensions, effort.runs, [&] { return errors_of_a_run(dimensions, 100, random); });
  return findings;
}

}  // namespace gaussline::cli::paper
