// Runs the built command as a user would: from a shell, in an empty folder.
#pragma once

#include <gmock/gmock.h>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace gaussline::test {

/// Channels x frames.
using Signals = std::vector<std::vector<float>>;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

class Workspace : public testing::Test {
 protected:
  void SetUp() override;
  void TearDown() override;

  /// A bash script, with the built programs on its path.
  [[nodiscard]] Outcome attempt(const std::string& script) const;
  /// The same, expecting success.
  Outcome run(const std::string& script);
  /// Expects that status, one line of complaint that holds `words`, and no file made or removed.
  void expect_refusal(const std::string& script, int status, const std::string& words);

  void write_text(const std::string& name, const std::string& text) const;
  [[nodiscard]] std::string text_of(const std::string& name) const;
  void write_signals(const std::string& name, const Signals& signals, double rate_hz = 48'000) const;
  [[nodiscard]] Signals signals_of(const std::string& name) const;
  /// Rows x columns of a CSV file with no header.
  [[nodiscard]] std::vector<std::vector<double>> matrix_of(const std::string& name) const;
  [[nodiscard]] std::vector<std::string> file_names() const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& name) const {
    return root_ / "files" / name;
  }

  std::filesystem::path root_;
};

/// Three independent sources of unit power: peaky, flat and skewed.
Signals three_sources(std::size_t frames);

inline const std::vector<std::vector<double>> three_way_mixing = {
    {1, 0.6, -0.4}, {0.5, -1, 0.7}, {-0.3, 0.8, 1}};

/// matrix x signals + offset.
Signals mixed(const std::vector<std::vector<double>>& matrix, const Signals& signals, double offset = 0);

/// These two look at the second half.
double covariance(const std::vector<float>& a, const std::vector<float>& b);
double best_db(const std::vector<float>& source, const Signals& outputs);

}  // namespace gaussline::test
