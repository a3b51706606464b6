// Feeds the panels on a thread of their own. If it falls behind, only the pictures lose frames.
#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>

#include "gaussline/runtime.hpp"
#include "gaussline/snapshots.hpp"
#include "live/panel.hpp"

namespace gaussline::live {

class Display {
 public:
  Display(const StreamInfo& info, const Runtime& watched);

  /// For the worker. It never waits.
  void show(const Channels& block, Separator& separator);

  // For any other thread.
  [[nodiscard]] Json describe();
  bool control(const std::string& name, const std::string& value);
  void notice(const std::string& name, const std::string& value);

 private:
  struct Learned {
    SeparatorStatus status;
    bool has_curves = false;
    std::array<SensorCurve, kMaxPostNonlinearChannels> curves{};
  };

  void take(const Block& block);

  PanelContext context_;
  std::map<std::string, std::unique_ptr<Panel>> panels_;
  Snapshots<Learned> learned_;
  std::size_t frames_since_status_ = 0;
  Runtime runtime_;
};

}  // namespace gaussline::live
