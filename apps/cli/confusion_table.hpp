// How often each true class was taken for each other.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "common/console.hpp"
#include "gaussline/classifier.hpp"
#include "labelled_input.hpp"

namespace gaussline::cli {

class ConfusionTable {
 public:
  explicit ConfusionTable(std::vector<std::string> classes) : classes_(std::move(classes)) {}

  /// The true label need not be one of the classes.
  void add(const std::string& truth, std::size_t predicted) {
    ++rows_.try_emplace(truth, classes_.size()).first->second[predicted];
    ++frames_;
    right_ += truth == classes_[predicted] ? 1 : 0;
    if (rows_.size() > 2 * kMaxClasses)
      throw std::runtime_error("the test file has too many different labels; is --label right?");
  }

  /// None if no frame had a label.
  [[nodiscard]] std::vector<std::string> lines() const {
    if (frames_ == 0) return {};
    std::vector<std::vector<std::string>> cells{{"true \\ predicted"}};
    cells[0].insert(cells[0].end(), classes_.begin(), classes_.end());
    for (const auto& [truth, counts] : rows_) {
      cells.push_back({truth});
      for (const std::uint64_t count : counts) cells.back().push_back(std::to_string(count));
    }
    std::vector<std::string> lines = tabulate(cells, '<' + std::string(classes_.size(), '>'));
    const double accuracy = 100 * static_cast<double>(right_) / static_cast<double>(frames_);
    lines.push_back(fmt::format("Accuracy {:.2f}%: {} of {} labelled frames", accuracy, right_, frames_));
    return lines;
  }

 private:
  std::vector<std::string> classes_;
  std::map<std::string, std::vector<std::uint64_t>, decltype(&label_before)> rows_{label_before};
  std::uint64_t frames_ = 0;
  std::uint64_t right_ = 0;
};

}  // namespace gaussline::cli
