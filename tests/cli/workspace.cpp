#include "cli/workspace.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <fstream>
#include <numeric>
#include <random>
#include <sstream>

#include "gaussline/io.hpp"

namespace gaussline::test {

void Workspace::SetUp() {
  std::string root = std::filesystem::temp_directory_path() / "gaussline-test-XXXXXX";
  ASSERT_NE(mkdtemp(root.data()), nullptr);
  root_ = root;
  std::filesystem::create_directory(root_ / "files");
}

void Workspace::TearDown() { std::filesystem::remove_all(root_); }

Outcome Workspace::attempt(const std::string& script) const {
  write_text("../script", "set -o pipefail; PATH='" GAUSSLINE_BIN_FOLDER "':$PATH\n" + script);
  const std::string command =
      "cd '" + path_of("").string() + "' && bash ../script </dev/null >../out 2>../err";
  const int status = std::system(command.c_str());
  return {.status = WEXITSTATUS(status), .out = text_of("../out"), .err = text_of("../err")};
}

Outcome Workspace::run(const std::string& script) {
  Outcome outcome = attempt("set -e\n" + script);
  EXPECT_EQ(outcome.status, 0) << script << '\n' << outcome.err;
  return outcome;
}

void Workspace::expect_refusal(const std::string& script, int status, const std::string& words) {
  SCOPED_TRACE(script);
  const std::vector<std::string> before = file_names();
  const Outcome outcome = attempt(script);
  EXPECT_EQ(outcome.status, status);
  EXPECT_THAT(outcome.err,
              testing::AllOf(testing::MatchesRegex("gaussline: [^\n]*\n"), testing::HasSubstr(words)));
  EXPECT_EQ(file_names(), before);
}

void Workspace::write_text(const std::string& name, const std::string& text) const {
  std::ofstream(path_of(name)) << text;
}

std::string Workspace::text_of(const std::string& name) const {
  std::ostringstream text;
  text << std::ifstream(path_of(name)).rdbuf();
  return text.str();
}

void Workspace::write_signals(const std::string& name, const Signals& signals, double rate_hz) const {
  io::Description description{.rate_hz = rate_hz};
  std::vector<const float*> buffers;
  for (const std::vector<float>& signal : signals) {
    description.channels.push_back({.name = "x" + std::to_string(buffers.size())});
    buffers.push_back(signal.data());
  }
  const auto writer = io::open_writer(path_of(name), description);
  writer->write(planes(buffers.data(), signals[0].size(), signals.size()));
  writer->commit();
}

Signals Workspace::signals_of(const std::string& name) const {
  const auto reader = io::open_reader(path_of(name));
  Signals signals(reader->description().channels.size());
  std::vector<float> samples(1024 * signals.size());
  const OutputView block = interleaved(samples, signals.size());
  while (const std::size_t frames = reader->read(block)) {
    for (std::size_t index = 0; index < frames * signals.size(); ++index) {
      signals[index % signals.size()].push_back(samples[index]);
    }
  }
  return signals;
}

std::vector<std::vector<double>> Workspace::matrix_of(const std::string& name) const {
  std::vector<std::vector<double>> matrix;
  std::ifstream file(path_of(name));
  for (std::string line; std::getline(file, line);) {
    std::vector<double>& row = matrix.emplace_back();
    std::istringstream cells(line);
    for (std::string cell; std::getline(cells, cell, ',');) row.push_back(std::stod(cell));
  }
  return matrix;
}

std::vector<std::string> Workspace::file_names() const {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(path_of("")))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

Signals three_sources(std::size_t frames) {
  std::mt19937 random(1);
  std::exponential_distribution<float> exponential;
  std::uniform_real_distribution<float> uniform(-1, 1);
  Signals sources(3);
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const float size = exponential(random) / std::sqrt(2.0F);
    sources[0].push_back(std::copysign(size, uniform(random)));
    sources[1].push_back(std::sqrt(3.0F) * uniform(random));
    sources[2].push_back(exponential(random) - 1);
  }
  return sources;
}

Signals mixed(const std::vector<std::vector<double>>& matrix, const Signals& signals, double offset) {
  Signals result(matrix.size());
  for (std::size_t row = 0; row < matrix.size(); ++row) {
    for (std::size_t frame = 0; frame < signals[0].size(); ++frame) {
      double sum = offset;
      for (std::size_t column = 0; column < signals.size(); ++column)
        sum += matrix[row].at(column) * signals[column][frame];
      result[row].push_back(static_cast<float>(sum));
    }
  }
  return result;
}

double covariance(const std::vector<float>& a, const std::vector<float>& b) {
  double sum_a = 0;
  double sum_b = 0;
  double products = 0;
  double count = 0;
  for (std::size_t frame = a.size() / 2; frame < a.size(); ++frame, ++count) {
    sum_a += a[frame];
    sum_b += b.at(frame);
    products += static_cast<double>(a[frame]) * b[frame];
  }
  return (products - sum_a * sum_b / count) / count;
}

double best_db(const std::vector<float>& source, const Signals& outputs) {
  double share = 0;
  for (const std::vector<float>& output : outputs) {
    share = std::max(share, std::pow(covariance(source, output), 2) / covariance(source, source) /
                                covariance(output, output));
  }
  return 10 * std::log10(share / (1 - share));
}

}  // namespace gaussline::test
