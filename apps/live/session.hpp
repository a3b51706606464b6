// One run of `gaussline live`: the feed, the worker and the display, and the controls that change them.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "live/display.hpp"
#include "live/feed.hpp"
#include "live/pipeline.hpp"
#include "live/speaker.hpp"

namespace gaussline::live {

class Session {
 public:
  Session(std::unique_ptr<Feed> feed, const cli::LiveOptions& options);

  /// Until the stream ends. However it ends, the files keep what there was.
  void run();

  // For the server's threads.
  /// All that the page draws, as JSON.
  [[nodiscard]] std::string describe();
  /// Throws std::invalid_argument for an unknown name or a bad value.
  void control(const std::string& name, const std::string& value);

 private:
  bool control_separator(const std::string& name, const std::string& value);
  void restart(const SeparatorConfig& config);
  void remove(const std::string& list);
  void play(const std::string& choice);
  void report() const;

  const cli::LiveOptions& options_;
  std::unique_ptr<Feed> feed_;
  const StreamInfo& info_;
  Pipeline pipeline_;
  Runtime runtime_;
  Display display_;

  std::mutex settings_mutex_;
  SeparatorConfig config_;
  bool frozen_ = false;
  cli::ChannelList removed_;
  std::string playing_ = "off";
  std::optional<Speaker> speaker_;
};

}  // namespace gaussline::live
