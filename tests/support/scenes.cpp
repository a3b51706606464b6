#include "support/scenes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "gaussline/separator.hpp"
#include "support/measures.hpp"

namespace gaussline::test {
namespace {

constexpr double kTurn = 2 * std::numbers::pi;

double between(double least, double most, Random& random) {
  return least + (most - least) * random.uniform();
}

/// By a whole factor, through a Hann-windowed sinc. The samples go round and round, from `first`.
void upsample(std::span<const float> from, std::size_t first, std::size_t factor, std::span<float> to) {
  constexpr std::size_t kTaps = 24;
  for (std::size_t phase = 0; phase < factor; ++phase) {
    std::array<float, kTaps> taps{};
    for (std::size_t k = 0; k < kTaps; ++k) {
      const double u = std::numbers::pi * (k + 1 - kTaps / 2.0 - static_cast<double>(phase) / factor);
      taps[k] = static_cast<float>((u == 0 ? 1 : std::sin(u) / u) * std::pow(std::cos(u / kTaps), 2));
    }
    for (std::size_t t = phase; t < to.size(); t += factor) {
      const float* const near = &from[(first + t / factor) % (from.size() - kTaps)];
      for (std::size_t k = 0; k < kTaps; ++k) to[t] += taps[k] * near[k];
    }
  }
}

void play_notes(std::span<float> row, double rate_hz, Random& random) {
  constexpr std::array kScale{0, 2, 4, 5, 7, 9, 12};
  std::array<double, 4> partials{};
  for (std::size_t k = 0; k < partials.size(); ++k) partials[k] = between(0.1, 1, random) / (k + 1);
  const double decay_hz = between(0.1, 4, random);
  for (std::size_t at = 0, length = 0; at < row.size(); at += length) {
    length = std::min(static_cast<std::size_t>(rate_hz * 0.3 * (1 + random.next() % 4)), row.size() - at);
    const double hz =
        196 * std::exp2(kScale[random.next() % kScale.size()] / 12.0) * between(0.998, 1.002, random);
    for (std::size_t k = 0; k < partials.size(); ++k) {
      const std::complex<double> step =
          std::polar(std::exp(-decay_hz / rate_hz), kTurn * hz * (k + 1) / rate_hz);
      std::complex<double> phasor = std::polar(partials[k], kTurn * random.uniform());
      for (std::size_t t = 0; t < length; ++t, phasor *= step)
        row[at + t] +=
            static_cast<float>(phasor.real() * std::min(1.0, 100 * std::min(t, length - t) / rate_hz));
    }
  }
}

/// Gaussian noise about a frequency, through two poles.
std::vector<std::complex<double>> band_noise(double cycles, std::size_t frames, Random& random) {
  const std::complex<double> pole = std::polar(0.6, kTurn * cycles);
  std::vector<std::complex<double>> z(frames);
  std::complex<double> first;
  std::complex<double> second;
  for (auto& sample : z) {
    first = pole * first + std::complex(random.normal(), random.normal());
    sample = second = pole * second + first;
  }
  return z;
}

std::vector<std::complex<double>> symbols(std::size_t kind, std::size_t frames, Random& random) {
  const std::uint64_t levels = kind % 3 == 1 ? 4 : 2;
  const auto level = [&] { return (2.0 * (random.next() % levels) + 1 - levels) / (levels - 1); };
  const double offset = between(-0.005, 0.005, random);
  std::vector<std::complex<double>> z(frames);
  for (std::size_t t = 0; t < frames; ++t) {
    z[t] = std::complex(level(), kind % 3 == 2 ? 0 : level()) * std::polar(1.0, offset * t) +
           0.05 * std::complex(random.normal(), random.normal());
  }
  return z;
}

bool is_complex(Sources sources) { return sources == Sources::kIqBands || sources == Sources::kSymbols; }

Table scene_mixing(std::size_t count, bool complex, Random& random) {
  Table real = random_mixing(count, random, 5);
  if (!complex) return real;
  const Table turn = random_mixing(count, random, 1);
  Table left(2 * count, std::vector<double>(2 * count));
  Table right = left;
  for (std::size_t j = 0; j < count; ++j) {
    const std::complex<double> phase = std::polar(1.0, kTurn * random.uniform());
    for (std::size_t i = 0; i < count; ++i) {
      left[2 * i][2 * j] = left[2 * i + 1][2 * j + 1] = real[i][j] * phase.real();
      left[2 * i][2 * j + 1] = -(left[2 * i + 1][2 * j] = real[i][j] * phase.imag());
      right[2 * i][2 * j] = right[2 * i + 1][2 * j + 1] = turn[i][j];
    }
  }
  return product(left, right);
}

/// The frames that are not scored.
struct Span {
  std::size_t first = 0;
  std::size_t end = 0;
};

Signal mixture_with(Mishap mishap, Signal& s, Table mixing, Span& excused, Random& random) {
  const std::size_t fifth = s.frames / 5;
  const std::size_t at = 2 * fifth;
  for (std::size_t k = 0; k < s.channels; ++k) {
    if (mishap == Mishap::kPause || (mishap == Mishap::kSilentSource && k == 0))
      std::ranges::fill(s[k].subspan(at, fifth), 0.0F);
  }
  Signal heard = s;
  for (std::size_t t = 0; t < s.frames && mishap == Mishap::kDrift; ++t) {
    const double angle = 0.5 * static_cast<double>(t) / static_cast<double>(s.frames);
    heard[0][t] = static_cast<float>(std::cos(angle) * s[0][t] + std::sin(angle) * s[1][t]);
    heard[1][t] = static_cast<float>(std::cos(angle) * s[1][t] - std::sin(angle) * s[0][t]);
  }
  Signal x = mix(mixing, heard);
  if (mishap == Mishap::kSensorNoise || mishap == Mishap::kPause) {
    for (float& sample : x.samples) sample += static_cast<float>(0.003 * random.normal());
  } else if (mishap == Mishap::kCrackle) {
    for (float& sample : x[0].subspan(at, s.frames / 300))
      sample += static_cast<float>(10 * draw(Shape::kLaplace, random));
    excused = {at, at + fifth};
  } else if (mishap == Mishap::kDeadSensor) {
    std::ranges::fill(x[1].subspan(at, fifth), 0.0F);
    excused = {at, at + 2 * fifth};
  } else if (mishap == Mishap::kOneSourceMoves || mishap == Mishap::kJump) {
    for (auto& row : mixing) row[0] += 0.1 * random.normal();
    if (mishap == Mishap::kJump) mixing = random_mixing(s.channels, random, 5);
    x.paste(at, mix(mixing, s.slice(at, s.frames - at)));
    excused = {mishap == Mishap::kJump ? 0 : at, at + fifth};
  }
  return x;
}

/// Sums over a stretch, of one output and one source. A real signal is a complex one with no Q.
struct Overlap {
  Overlap(const Signal& y, std::size_t output, const Signal& s, std::size_t source, std::size_t parts,
          Span span) {
    const auto at = [parts](const Signal& signal, std::size_t k, std::size_t t) {
      return std::complex<double>(signal[parts * k][t], parts == 2 ? signal[2 * k + 1][t] : 0);
    };
    std::complex<double> y_sum;
    std::complex<double> s_sum;
    for (std::size_t t = span.first; t < span.end; ++t) {
      const std::complex<double> a = at(y, output, t);
      const std::complex<double> b = at(s, source, t);
      cross += a * std::conj(b);
      output_energy += a.real() * a.real() + a.imag() * a.imag();
      source_energy += b.real() * b.real() + b.imag() * b.imag();
      y_sum += a;
      s_sum += b;
    }
    const auto frames = static_cast<double>(span.end - span.first);
    cross -= y_sum * std::conj(s_sum) / frames;
    output_energy -= std::norm(y_sum) / frames;
    source_energy -= std::norm(s_sum) / frames;
  }

  std::complex<double> cross;
  double output_energy = 1e-30;
  double source_energy = 1e-30;
};

double worst_second_db(const Signal& y, const Signal& s, std::size_t parts,
                       const std::vector<Span>& seconds) {
  double worst = 1e-12;
  for (std::size_t source = 0; source < s.channels / parts; ++source) {
    std::vector<Overlap> best;
    std::complex<double> way_up;
    double usual_energy = 0;
    double best_share = -1;
    for (std::size_t output = 0; output < y.channels / parts; ++output) {
      std::vector<Overlap> overlaps;
      std::complex<double> cross;
      double energy = 0;
      for (const Span& second : seconds) {
        cross += overlaps.emplace_back(y, output, s, source, parts, second).cross;
        energy += overlaps.back().output_energy;
      }
      if (std::norm(cross) / energy <= best_share) continue;
      best_share = std::norm(cross) / energy;
      best = overlaps;
      way_up = std::polar(1.0, -std::arg(cross));
      usual_energy = energy / static_cast<double>(seconds.size());
    }
    for (const Overlap& second : best) {
      const double explained =
          (second.cross * way_up).real() > 0 ? std::norm(second.cross) / second.source_energy : 0;
      worst = std::max(worst, (second.output_energy - explained) / usual_energy);
    }
  }
  return -10 * std::log10(worst);
}

double peak_length(const Signal& x) {
  double peak = 0;
  for (std::size_t t = 0; t < x.frames; ++t) {
    double sum = 0;
    for (std::size_t c = 0; c < x.channels; ++c) sum += x[c][t] * x[c][t];
    peak = std::max(peak, sum);
  }
  return std::sqrt(peak);
}

float pulse(Random& random) { return random.uniform() < 0.005 ? static_cast<float>(random.normal()) : 0; }

void fill_source(Sources sources, std::size_t k, double rate_hz, Signal& s, Random& random) {
  constexpr std::array kShapes{Shape::kLaplace, Shape::kUniform, Shape::kExponential, Shape::kBimodal};
  const std::size_t parts = is_complex(sources) ? 2 : 1;
  const double lowest_cycles = parts == 2 ? -0.1 : 0.03;
  const std::size_t frames = s.frames;
  const std::span<float> row = s[parts * k];
  if (sources == Sources::kNoise || sources == Sources::kFilteredNoise) {
    const Shape shape = kShapes[sources == Sources::kNoise ? k % kShapes.size() : 0];
    std::ranges::generate(row, [&] { return static_cast<float>(draw(shape, random)); });
    if (sources == Sources::kFilteredNoise) colour(row, 0.9);
  } else if (sources == Sources::kTalkers) {
    static const Signal voices = talkers(3, 104'000);
    upsample(voices[k], random.next() % voices.frames, static_cast<std::size_t>(rate_hz / 8000), row);
  } else if (sources == Sources::kNotes) {
    play_notes(row, rate_hz, random);
  } else if (sources == Sources::kTones) {
    const double hz = 50 + 10 * static_cast<double>(k) + random.uniform();
    for (std::size_t t = 0; t < frames; ++t)
      row[t] = static_cast<float>(std::sin(kTurn * hz * t / rate_hz + hz));
  } else if (sources == Sources::kPulses) {
    std::ranges::generate(row, [&] { return pulse(random); });
  } else {
    const double cycles = lowest_cycles + 0.1 * static_cast<double>(k);
    const auto z =
        sources == Sources::kSymbols ? symbols(k, frames, random) : band_noise(cycles, frames, random);
    for (std::size_t t = 0; t < frames; ++t) {
      s[parts * k + parts - 1][t] = static_cast<float>(z[t].imag());
      row[t] = static_cast<float>(z[t].real());
    }
  }
}

std::vector<SceneKind> all_kinds() {
  std::vector<SceneKind> kinds{
      {"noise, 100 Hz", Sources::kNoise, 4, 100, 20'000},
      {"noise, 48 kHz, 8 sources", Sources::kNoise, 8, 48'000, 480'000},
      {"filtered noise, 250 Hz", Sources::kFilteredNoise, 3, 250, 30'000},
      {"filtered noise, 48 kHz", Sources::kFilteredNoise, 3, 48'000, 480'000},
      {"talkers, 8 kHz", Sources::kTalkers, 3, 8000, 208'000},
      {"talkers, 48 kHz", Sources::kTalkers, 3, 48'000, 960'000},
      {"talkers, 96 kHz, 2 sources", Sources::kTalkers, 2, 96'000, 1'440'000},
      {"notes, 8 kHz", Sources::kNotes, 3, 8000, 400'000},
      {"notes, 44.1 kHz, 2 sources", Sources::kNotes, 2, 44'100, 2'205'000},
      {"notes, 48 kHz, 4 sources", Sources::kNotes, 4, 48'000, 2'400'000},
      {"tones, 1 kHz", Sources::kTones, 3, 1000, 30'000},
      {"tones, 48 kHz", Sources::kTones, 2, 48'000, 480'000},
      {"pulses, 500 Hz", Sources::kPulses, 3, 500, 50'000},
      {"pulses, 48 kHz", Sources::kPulses, 3, 48'000, 480'000},
      {"Gaussian bands, 250 Hz", Sources::kBands, 3, 250, 60'000},
      {"Gaussian bands, 48 kHz", Sources::kBands, 3, 48'000, 480'000},
      {"Gaussian bands, IQ at 2 MHz", Sources::kIqBands, 3, 2e6, 500'000},
      {"symbols, IQ at 2 MHz", Sources::kSymbols, 3, 2e6, 500'000},
      {"notes, 16 kHz, sensor noise", Sources::kNotes, 3, 16'000, 800'000, Mishap::kSensorNoise},
      {"notes, 16 kHz, jump", Sources::kNotes, 2, 16'000, 800'000, Mishap::kJump},
  };
  const std::array<std::pair<const char*, Mishap>, 8> mishaps{{{"sensor noise", Mishap::kSensorNoise},
                                                               {"pause", Mishap::kPause},
                                                               {"silent source", Mishap::kSilentSource},
                                                               {"crackle", Mishap::kCrackle},
                                                               {"dead sensor", Mishap::kDeadSensor},
                                                               {"one source moves", Mishap::kOneSourceMoves},
                                                               {"jump", Mishap::kJump},
                                                               {"drift", Mishap::kDrift}}};
  for (const auto& [name, mishap] : mishaps) {
    kinds.push_back({std::string("noise, 250 Hz, ") + name, Sources::kNoise, 3, 250, 40'000, mishap});
    kinds.push_back({std::string("talkers, 16 kHz, ") + name, Sources::kTalkers, 3, 16'000, 400'000, mishap});
  }
  return kinds;
}

}  // namespace

const std::vector<SceneKind>& scene_kinds() {
  static const std::vector<SceneKind> kinds = all_kinds();
  return kinds;
}

Signal make_sources(Sources sources, std::size_t count, double rate_hz, std::size_t frames, Random& random) {
  const std::size_t parts = is_complex(sources) ? 2 : 1;
  Signal s(parts * count, frames);
  for (std::size_t k = 0; k < count; ++k) {
    const std::span<float> row = s[parts * k];
    fill_source(sources, k, rate_hz, s, random);
    const std::span<float> whole(row.data(), parts * frames);
    const auto gain = static_cast<float>(1 / std::sqrt(covariance(whole, whole)));
    for (float& sample : whole) sample *= gain;
  }
  return s;
}

SceneScore play_scene(const SceneKind& kind, std::uint64_t seed) {
  Random random(1000 * seed + kind.name.size());
  const bool complex = is_complex(kind.sources);
  Signal s = make_sources(kind.sources, kind.count, kind.rate_hz, kind.frames, random);
  Span excused;
  Signal x = mixture_with(kind.mishap, s, scene_mixing(kind.count, complex, random), excused, random);
  const double input_peak = peak_length(x);
  for (float& sample : x.samples) sample = std::rint(static_cast<float>(32767 / input_peak) * sample);

  Separator separator({.channels = x.channels, .rate_hz = kind.rate_hz, .complex = complex});
  const auto second = static_cast<std::size_t>(std::clamp(kind.rate_hz, 2048.0, 65536.0));
  SceneScore score;
  std::vector<Span> scored;
  for (Span span{0, second}; span.end <= x.frames; span = {span.end, span.end + second}) {
    const OutputView block = x.view().slice(span.first, second);
    separator.process(block, block);
    if (span.first < x.frames / 5 || (span.end > excused.first && span.first < excused.end)) continue;
    scored.push_back(span);
    score.called_separated += separator.status().separated ? 1 : 0;
  }
  for (const float sample : x.samples)
    score.peak_ratio = std::max(score.peak_ratio, std::abs(sample) / 32767.0);
  score.worst_db = worst_second_db(x, s, complex ? 2 : 1, scored);
  score.relocks = separator.status().relocks;
  score.called_separated /= static_cast<double>(scored.size());
  return score;
}

}  // namespace gaussline::test
