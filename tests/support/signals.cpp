#include "support/signals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <numbers>
#include <numeric>
#include <stdexcept>

namespace gaussline::test {
namespace {

Table random_rotation(std::size_t size, Random& random) {
  Table rows(size, std::vector<double>(size));
  for (std::size_t i = 0; i < size; ++i) {
    std::vector<double>& row = rows[i];
    for (double& element : row) element = random.normal();
    for (std::size_t k = 0; k < i; ++k) {
      const double along = std::inner_product(row.begin(), row.end(), rows[k].begin(), 0.0);
      for (std::size_t j = 0; j < size; ++j) row[j] -= along * rows[k][j];
    }
    const double length = std::sqrt(std::inner_product(row.begin(), row.end(), row.begin(), 0.0));
    for (double& element : row) element /= length;
  }
  return rows;
}

}  // namespace

std::uint64_t Random::next() {  // SplitMix64
  std::uint64_t z = state_ += 0x9E3779B97F4A7C15U;
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31);
}

double Random::uniform() { return (static_cast<double>(next() >> 12) + 0.5) * 0x1p-52; }

double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

Signal Signal::slice(std::size_t first, std::size_t count) const {
  Signal part(channels, count);
  for (std::size_t c = 0; c < channels; ++c)
    std::ranges::copy((*this)[c].subspan(first, count), part[c].begin());
  return part;
}

void Signal::paste(std::size_t first, const Signal& part) {
  for (std::size_t c = 0; c < channels; ++c) std::ranges::copy(part[c], (*this)[c].subspan(first).begin());
}

double draw(Shape shape, Random& random) {
  const double u = random.uniform();
  switch (shape) {
    case Shape::kNormal:
      return random.normal();
    case Shape::kLaplace:
      return std::copysign(std::log(1 - std::abs(2 * u - 1)), u - 0.5) / std::numbers::sqrt2;
    case Shape::kUniform:
      return std::numbers::sqrt3 * (2 * u - 1);
    case Shape::kExponential:
      return -std::log(u) - 1;
    case Shape::kBimodal:
      return ((u < 0.5 ? -1 : 1) + 0.35 * random.normal()) / std::hypot(1, 0.35);
    case Shape::kSkewed:  // with no excess kurtosis, which blinds the usual contrasts
      return ((u < 0.2113 ? 1 : 0) - 0.2113 + 0.25 * random.normal()) / 0.4787;
    case Shape::kLognormal:
      return std::exp(random.normal());
    case Shape::kCauchy:
      return std::tan(std::numbers::pi * (u - 0.5));
  }
  return 0;
}

Signal sources(const std::vector<Shape>& shapes, std::size_t frames, Random& random) {
  Signal signal(shapes.size(), frames);
  for (std::size_t c = 0; c < shapes.size(); ++c) {
    for (float& sample : signal[c]) sample = static_cast<float>(draw(shapes[c], random));
  }
  return signal;
}

Table from_rows(const std::vector<double>& values, std::size_t columns) {
  Table rows;
  for (const double* row = values.data(); row != values.data() + values.size(); row += columns) {
    rows.emplace_back(row, row + columns);
  }
  return rows;
}

Table product(const Table& a, const Table& b) {
  Table result(a.size(), std::vector<double>(b[0].size()));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t k = 0; k < b.size(); ++k) {
      for (std::size_t j = 0; j < b[0].size(); ++j) result[i][j] += a[i][k] * b[k][j];
    }
  }
  return result;
}

Table random_mixing(std::size_t size, Random& random, double condition) {
  const Table left = random_rotation(size, random);
  Table right = random_rotation(size, random);
  for (std::size_t i = 1; i < size; ++i) {
    const double gain = std::pow(condition, -static_cast<double>(i) / static_cast<double>(size - 1));
    for (double& element : right[i]) element *= gain;
  }
  return product(left, right);
}

Signal mix(const Table& matrix, const Signal& sources) {
  Signal mixed(matrix.size(), sources.frames);
  std::vector<double> sum(sources.frames);
  for (std::size_t c = 0; c < mixed.channels; ++c) {
    std::ranges::fill(sum, 0.0);
    for (std::size_t k = 0; k < sources.channels; ++k) {
      const double weight = matrix[c][k];
      const float* const source = sources[k].data();
      for (std::size_t t = 0; t < sum.size(); ++t) sum[t] += weight * source[t];
    }
    std::ranges::copy(sum, mixed[c].begin());
  }
  return mixed;
}

void colour(std::span<float> channel, double pole) {
  double state = channel[0];
  for (float& sample : channel) {
    state = pole * state + std::sqrt(1 - pole * pole) * sample;
    sample = static_cast<float>(state);
  }
}

Signal talkers(std::size_t count, std::size_t frames) {
  constexpr std::array kFiles{"ve9qrp.raw", "vk5qi.raw", "hts.raw"};
  Signal signal(count, frames);
  std::vector<std::int16_t> pcm(frames);
  for (std::size_t c = 0; c < count; ++c) {
    const std::string path = std::string("/usr/share/codec2/raw/") + kFiles.at(c);
    if (!std::ifstream(path, std::ios::binary)
             .read(reinterpret_cast<char*>(pcm.data()), static_cast<std::streamsize>(2 * frames))) {
      throw std::runtime_error("cannot read " + path + ", which Debian's codec2-examples provides");
    }
    const double level = std::sqrt(std::inner_product(pcm.begin(), pcm.end(), pcm.begin(), 0.0) / frames);
    std::ranges::transform(pcm, signal[c].begin(), [level](double sample) { return sample / level; });
  }
  return signal;
}

}  // namespace gaussline::test
