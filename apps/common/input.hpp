// The way into every command: read, choose channels, filter, resample.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "channel_list.hpp"
#include "command.hpp"
#include "gaussline/filters.hpp"
#include "gaussline/io.hpp"

namespace gaussline::cli {

struct InputOptions {
  std::string path{};
  io::ReadOptions read{};
  std::vector<std::string> channels{};
  std::vector<std::string> excluded{};
  /// Its channels and rate come from the recording.
  FilterConfig filter{};
  std::optional<double> resample_hz{};

  /// IN, and how to read it.
  void declare(Options& options);
  void declare_reading(Options& options);
  void declare_filters(Options& options);
};

/// For a library call whose arguments are all the file's doing: its refusal is of the data, not of the usage.
void as_bad_data(const std::string& path, const std::function<void()>& call);

enum class Selection {
  /// Work on the chosen channels, by default the signals, and drop the rest.
  kChosen,
  /// The same, but carry the rest along.
  kChosenAndRest,
  /// Take the chosen channels, by default all; work on the signals among them and carry the others along.
  kAsRecorded,
};

/// A block holds the channels to work on, then those that are carried along unfiltered.
class Input {
 public:
  using BlockHandler = std::function<void(OutputView block, const io::Extras& extras)>;

  Input(const InputOptions& options, Selection selection);

  /// Of the blocks.
  [[nodiscard]] const io::Description& description() const noexcept { return description_; }
  [[nodiscard]] std::size_t working_channels() const noexcept { return layout_.working; }
  /// A block's channels in the order that the user expects them back.
  [[nodiscard]] const ChannelList& natural_order() const noexcept { return layout_.natural_order; }
  /// The status and trigger channels that no option named, and that are not worked on.
  [[nodiscard]] const std::vector<io::Channel>& passed_over() const noexcept { return layout_.passed_over; }
  /// Whether it can be read only once.
  [[nodiscard]] bool is_stream() const noexcept { return is_stream_; }
  /// Empty if no filter was asked for.
  [[nodiscard]] const std::optional<Filter>& filter() const noexcept { return filter_; }
  /// Makes every pass start from this saved filter.
  void resume_filter(std::vector<std::byte> state) { filter_start_ = std::move(state); }

  /// The large offset of each of these channels of a block, or none if all are small.
  [[nodiscard]] std::vector<double> large_offsets(const ChannelList& channels) const;
  /// Has each offset taken off its channel before the samples are rounded to floats.
  void take_off(const ChannelList& channels, const std::vector<double>& offsets);
  /// What a channel's samples lack for that, after any filter.
  [[nodiscard]] double taken_off(std::size_t channel) const noexcept;

  /// Hands over every block, which the handler may overwrite, until the end or an interrupt; then prints the
  /// reader's warnings, on the first pass. Returns the frames handed over. Throws if there were none.
  std::uint64_t pass(const std::string& activity, const BlockHandler& handle);
  /// Ends the pass after the block in hand.
  void stop() noexcept { stopped_ = true; }

 private:
  struct Layout {
    /// The recording's channel behind each of a block's.
    ChannelList sources;
    std::size_t working = 0;
    ChannelList natural_order;
    std::vector<io::Channel> passed_over;
  };

  static Layout lay_out(const InputOptions& options, Selection selection,
                        const std::vector<io::Channel>& channels);
  void add_filter();
  void add_resampler();
  void reopen();
  void subtract_offsets(OutputView block, const io::Extras& extras) const;
  [[nodiscard]] std::size_t frames_to_read() const;

  InputOptions options_;
  bool is_stream_;
  std::unique_ptr<io::Reader> reader_;
  Layout layout_;
  io::Description description_;
  std::optional<Filter> filter_;
  std::vector<std::byte> filter_start_;
  std::optional<Resampler> resampler_;
  /// For each of a block's channels.
  std::vector<double> offsets_;
  std::size_t passes_ = 0;
  bool stopped_ = false;
};

}  // namespace gaussline::cli
