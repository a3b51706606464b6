// The table fits, against the laws and the mixtures that their rows came from.
#include "gaussline/tables.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ica/batch_fit.hpp"
#include "state/state.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

constexpr std::size_t kRows = 40'000;

double normal_share_below(double y) { return std::erfc(-y / std::numbers::sqrt2) / 2; }

/// An exponential column far from zero, a Cauchy one, and a tiny uniform one.
std::array<double, 3> row_at_rank(double p) {
  return {1e12 - std::log(1 - p), std::tan(std::numbers::pi * (p - 0.5)), 1e-200 * p};
}

std::vector<double> rows_at_ranks(const std::vector<double>& ranks) {
  std::vector<double> rows;
  for (const double p : ranks) std::ranges::copy(row_at_rank(p), std::back_inserter(rows));
  return rows;
}

/// Evenly spaced, so that any error is the map's and not the sample's.
std::vector<double> shuffled_ranks() {
  Random random(1);
  std::vector<double> ranks(kRows);
  for (std::size_t t = 0; t < kRows; ++t) {
    ranks[t] = (static_cast<double>(t) + 0.5) / kRows;
    std::swap(ranks[t], ranks[random.next() % (t + 1)]);
  }
  return ranks;
}

void expect_true_ranks(const TableGaussianizer& map) {
  for (int percent = 1; percent < 100; ++percent) {
    const std::array<double, 3> x = row_at_rank(percent / 100.0);
    std::array<double, 3> y{};
    map.forward(interleaved(x, 3), interleaved(y, 3));
    // A random sample of this size would typically be off by this much.
    for (const double value : y)
      EXPECT_NEAR(normal_share_below(value), percent / 100.0, 0.83 / std::sqrt(kRows));
    map.inverse(interleaved(y, 3), interleaved(y, 3));
    EXPECT_THAT(y, testing::ElementsAre(testing::DoubleNear(x[0], 1e-3),
                                        testing::DoubleNear(x[1], 1e-3 * (1 + std::abs(x[1]))),
                                        testing::DoubleNear(x[2], 1e-204)));
  }
}

TEST(TableGaussianizer, FindsTheRanksInAnyOrderAndInParts) {
  std::vector<double> ranks = shuffled_ranks();
  const std::vector<double> shuffled = rows_at_ranks(ranks);
  std::ranges::sort(ranks);
  const std::vector<double> sorted = rows_at_ranks(ranks);
  TableGaussianizer of_shuffled(3);
  TableGaussianizer of_sorted = of_shuffled;
  TableGaussianizer in_parts = of_shuffled;
  of_shuffled.learn(interleaved(shuffled, 3));
  of_sorted.learn(interleaved(sorted, 3));
  expect_true_ranks(of_shuffled);
  EXPECT_TRUE(of_shuffled.save() == of_sorted.save());
  for (std::size_t first = 0; first < kRows; first += kRows / 4) {
    in_parts = TableGaussianizer::load(in_parts.save());
    in_parts.learn(interleaved(sorted, 3).slice(first, kRows / 4));
  }
  expect_true_ranks(in_parts);
}

TEST(TableGaussianizer, TakesFloatsWithGapsAndConstants) {
  Random random(2);
  Signal x = sources({Shape::kLognormal, Shape::kNormal}, 5000, random);
  std::ranges::fill(x[1], 7.0F);
  x[0][0] = std::nanf("");
  TableGaussianizer map(2);
  map.learn(x.view());
  map.forward(x.view(), x.view());
  EXPECT_TRUE(std::isnan(x[0][0]));
  EXPECT_LT(distance_from_normal(x[0].subspan(1)), 0.01);
  EXPECT_THAT(x[1], testing::Each(0));
  map.inverse(x.view(), x.view());
  EXPECT_THAT(x[1], testing::Each(7));
  EXPECT_THROW(map.learn(planar(x.samples, 1)), std::invalid_argument);
  EXPECT_THROW(map.forward(x.view(), x.view().slice(0, 9)), std::invalid_argument);
}

/// Three sources in four columns of doubles, the first of them far from zero.
struct MixedTable {
  MixedTable() {
    std::ranges::sort(s[0]);
    std::ranges::copy(mix(mixing, s).samples, samples.begin());
    for (std::size_t t = 0; t < kRows; ++t) samples[t] += 1e9;
  }

  DoubleOutputView view() { return planar(samples, 4); }

  Signal through(const TableIca& ica) {
    std::vector<double> y(3 * kRows);
    ica.forward(view(), planar(y, 3));
    Signal floats(3, kRows);
    std::ranges::copy(y, floats.samples.begin());
    return floats;
  }

  Random random{3};
  Signal s = sources({Shape::kLaplace, Shape::kUniform, Shape::kExponential}, kRows, random);
  Table mixing{{4, 1, 0.3}, {-2, 2, 0.5}, {1, -0.5, 1}, {3, 1, -0.7}};
  std::vector<double> samples = std::vector<double>(4 * kRows);
};

TEST(TableIca, FindsTheMixtureStrongestFirst) {
  MixedTable table;
  TableIca ica({.columns = 4, .components = 3});
  ica.learn(table.view());
  EXPECT_EQ(ica.rank(), 3U);
  EXPECT_NEAR(ica.mean()[0], 1e9, 0.1);
  const Table found = from_rows(ica.mixing(), 3);
  for (std::size_t c = 0; c < 4; ++c)
    EXPECT_THAT(found[c], testing::Pointwise(testing::DoubleNear(0.08), table.mixing[c]));
  const Signal y = table.through(ica);
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_GT(correlation(y[i], table.s[i]), 0.999);
    for (std::size_t j = 0; j < 3; ++j) EXPECT_NEAR(covariance(y[i], y[j]), i == j ? 1 : 0, 1e-4);
  }
  const std::vector<double> components(y.samples.begin(), y.samples.end());
  std::vector<double> back(4 * kRows);
  ica.inverse(planar(components, 3), planar(back, 4));
  for (std::size_t k = 0; k < back.size(); ++k) ASSERT_NEAR(back[k], table.samples[k], 1e-4);
}

TEST(TableIca, LearnsFromEveryPartAndNotFromBadOnes) {
  MixedTable table;
  TableIca ica({.columns = 4, .components = 3});
  for (std::size_t first = 0; first < kRows; first += kRows / 5) {
    ica = TableIca::load(ica.save());
    ica.learn(table.view().slice(first, kRows / 5));
  }
  EXPECT_GT(separation_db(table.through(ica), table.s, 0, kRows), 35);
  const std::vector<std::byte> before = ica.save();
  table.samples.back() = std::nan("");
  EXPECT_THROW(ica.learn(table.view()), std::invalid_argument);
  EXPECT_THROW(ica.learn(table.s.view()), std::invalid_argument);
  EXPECT_TRUE(ica.save() == before);
  EXPECT_THROW(TableIca({.columns = 2, .components = 3}), std::invalid_argument);
  EXPECT_THROW(std::ignore = TableGaussianizer::load(before), StateError);
}

TEST(TableIca, CarriesOnFromASampleOfAnotherSize) {
  Random random(4);
  const Signal s = sources({Shape::kLaplace, Shape::kUniform}, 8000, random);
  const Signal x = mix({{1, 0.5}, {-0.3, 2}}, s);
  TableIca ica({});
  ica.learn(x.view().slice(0, 4000));
  // The state ends with the sample. This is what a release that kept 2000 rows would have saved.
  const std::vector<std::byte> whole = ica.save();
  State stored("table ica", whole);
  const auto fields = stored["value"].unread();
  constexpr std::size_t kRowBytes = 2 * sizeof(float);
  std::size_t held = 2000;
  State shorter("table ica");
  shorter["value"].append(fields.first(fields.size() - 4000 * kRowBytes - 8));
  shorter["value"](held);
  shorter["value"].append(fields.last(held * kRowBytes));
  ica = TableIca::load(shorter.finish());
  ica.learn(x.view().slice(4000, 4000));
  EXPECT_EQ(ica.save().size(), whole.size() - held * kRowBytes);
  Signal y = x;
  ica.forward(y.view(), y.view());
  EXPECT_GT(separation_db(y, s), 25);
}

Signal sources_in_turn(const std::vector<Shape>& shapes, std::size_t count, std::size_t rows,
                       Random& random) {
  std::vector<Shape> each(count);
  for (std::size_t i = 0; i < count; ++i) each[i] = shapes[i % shapes.size()];
  return sources(each, rows, random);
}

/// The least, over the sources, of the correlation with the output that is most like it.
double worst_match(const Signal& y, const Signal& s) {
  double worst = 1;
  for (std::size_t i = 0; i < s.channels; ++i)
    worst = std::min(worst, std::abs(correlation(y[best_output(y, s, i, 0, s.frames)], s[i])));
  return worst;
}

TEST(TableIca, FindsEverySourceOfAWideShortTable) {
  const std::vector<std::vector<Shape>> kinds{{Shape::kLaplace},
                                              {Shape::kLaplace, Shape::kUniform},
                                              {Shape::kExponential, Shape::kUniform, Shape::kBimodal}};
  for (std::size_t seed = 0; seed < kinds.size(); ++seed) {
    Random random(seed + 10);
    const Signal s = sources_in_turn(kinds[seed], 96, 3000, random);
    Signal x = mix(random_mixing(96, random), s);
    TableIca ica({.columns = 96});
    ica.learn(x.view());
    ica.forward(x.view(), x.view());
    EXPECT_TRUE(ica.converged()) << seed;
    EXPECT_GT(worst_match(x, s), 0.94) << seed;
  }
}

TEST(TableIca, SaysWhenTheRowsAreTooFew) {
  Random random(5);
  const Signal x = mix(random_mixing(48, random), sources_in_turn({Shape::kUniform}, 48, 6000, random));
  TableIca ica({.columns = 48});
  ica.learn(x.view().slice(0, 700));
  const TableIca loaded = TableIca::load(ica.save());
  EXPECT_FALSE(loaded.converged());
  EXPECT_EQ(loaded.iterations(), ica.iterations());
  ica.learn(x.view().slice(700, 5300));
  EXPECT_TRUE(ica.converged());
}

TEST(FitUnmixing, KeepsTheOrderAndSignsOfItsStartAndFillsInTheRest) {
  Random random(6);
  const Signal s = sources({Shape::kLaplace, Shape::kUniform, Shape::kExponential}, 5000, random);
  const Table mixing{{1, 0.2, 0}, {0.1, 1, -0.2}, {0, 0.2, 1}, {1, 1, 1}};
  const Signal x = mix(mixing, s);
  // Roughly source 2, a spare output, and roughly source 0 upside down.
  Matrix<float> start(4, 4);
  start[0][2] = 1e-4F;
  start[2][0] = -300;
  const BatchFit fit = fit_unmixing(x.view(), 4, &start);
  ASSERT_EQ(fit.rank(), 3U);
  EXPECT_TRUE(fit.converged);
  const Signal y = mix(from_rows(fit.filters.to_vector(), 4), x);
  EXPECT_GT(correlation(y[0], s[2]), 0.995);
  EXPECT_LT(correlation(y[1], s[0]), -0.995);
  EXPECT_GT(std::abs(correlation(y[2], s[1])), 0.995);
  for (std::size_t i = 0; i < 3; ++i) EXPECT_NEAR(covariance(y[i], y[i]), 1, 1e-3);
  for (std::size_t c = 0; c < 4; ++c) EXPECT_NEAR(fit.patterns[0][c], mixing[c][2], 0.08);

  EXPECT_EQ(fit_unmixing(x.view(), 2, nullptr).rank(), 2U);
  EXPECT_EQ(fit_unmixing(x.view().slice(0, 1), 4, &start).rank(), 0U);
  EXPECT_EQ(fit_unmixing(x.view().slice(0, 0), 4, nullptr).rank(), 0U);
}

}  // namespace
}  // namespace gaussline::test
