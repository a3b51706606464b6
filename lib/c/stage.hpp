// The handle that stands for any stage.
#pragma once

#include <memory>

#include "c/blocks.hpp"
#include "gaussline/gaussline.hpp"

struct gaussline_stage {
  static constexpr const char* kName = "the stage";

  template <class Made>
  explicit gaussline_stage(Made made)
      : stage_(std::make_unique<Made>(std::move(made))), blames_(std::is_same_v<Made, gaussline::Density>) {}

  [[nodiscard]] gaussline::Stage& value() const noexcept { return *stage_; }
  bool process(auto in, auto out) noexcept { return stage_->process(in, out); }

  /// The nearest that it has to a block with so many outputs.
  [[nodiscard]] gaussline::c::BlockShape shape(std::size_t outputs) const noexcept {
    const std::size_t inputs = stage_->input_channels();
    const bool with_blame = blames_ && outputs == gaussline::Density::kFirstBlame + inputs;
    return {inputs, with_blame ? outputs : stage_->output_channels()};
  }

 private:
  std::unique_ptr<gaussline::Stage> stage_;
  bool blames_;
};

namespace gaussline::c {

template <class Made>
Made& as(const gaussline_stage* handle) {
  auto* const stage = dynamic_cast<Made*>(&value_of(handle));
  if (stage == nullptr) throw Refusal(GAUSSLINE_WRONG_STAGE, "this function is for another kind of stage");
  return *stage;
}

/// With too many channels it gives none, and the stage then refuses the config.
std::vector<std::string> names_in(const auto& config) {
  if (config.channel_names == nullptr || config.channels > kMaxChannels) return {};
  return texts_of(config.channel_names, config.channels, "name");
}

}  // namespace gaussline::c
