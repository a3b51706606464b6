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
  /// Those and --resample.
  void declare_filters_and_resampling(Options& options);
};

/// Whether it has any frequency to take out.
[[nodiscard]] bool filters_anything(const FilterConfig& config) noexcept;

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
  template <class Sample>
  using Handler = std::function<void(FrameView<Sample> block, const io::Extras& extras)>;

  Input(const InputOptions& options, Selection selection);

  [[nodiscard]] const InputOptions& options() const noexcept { return options_; }
  /// Of the blocks.
  [[nodiscard]] const io::Description& description() const noexcept { return description_; }
  [[nodiscard]] std::size_t working_channels() const noexcept { return layout_.working; }
  [[nodiscard]] std::vector<io::Channel> working() const;
  /// The working channels in the order that they were chosen in, before any `rearrange`.
  [[nodiscard]] const ChannelList& chosen_order() const noexcept { return layout_.chosen_order; }
  /// A block's channels in the order that the user expects them back.
  [[nodiscard]] const ChannelList& natural_order() const noexcept { return layout_.natural_order; }
  /// The status and trigger channels that no option named, and that are not worked on.
  [[nodiscard]] const std::vector<io::Channel>& passed_over() const noexcept { return layout_.passed_over; }
  /// Whether it can be read only once.
  [[nodiscard]] bool is_stream() const noexcept { return is_stream_; }
  /// Before any resampling.
  [[nodiscard]] std::optional<double> recorded_rate_hz() const { return reader_->description().rate_hz; }
  /// Whether `pass_exact` gives doubles, as it does for a table.
  [[nodiscard]] bool gives_doubles() const noexcept { return reader_->reads_text(); }
  /// As the last pass left it.
  [[nodiscard]] const std::optional<Filter>& filter() const noexcept { return filter_; }

  /// Works on only these of the working channels, in this order, and with the options' filter. The others are
  /// carried along, if any are.
  void rearrange(const ChannelList& working);
  /// Makes every pass start from this filter instead.
  void set_filter(const Filter& filter) { filter_ = filter_start_ = filter; }

  /// Hands over every block, which the handler may overwrite, until the end or an interrupt; then prints the
  /// reader's warnings, on the first pass. Returns the frames handed over. Throws if there were none.
  std::uint64_t pass(const std::string& activity, const Handler<float>& handle);
  /// The same, for a handler that takes floats or doubles.
  std::uint64_t pass_exact(const std::string& activity, const auto& handle) {
    return gives_doubles() ? pass_as<double>(activity, handle) : pass_as<float>(activity, handle);
  }
  template <class Sample>
  std::uint64_t pass_as(const std::string& activity, const Handler<Sample>& handle);
  /// Ends the pass after the block in hand.
  void stop() noexcept { stopped_ = true; }

 private:
  struct Layout {
    /// The recording's channel behind each of a block's.
    ChannelList sources;
    std::size_t working = 0;
    ChannelList chosen_order;
    ChannelList natural_order;
    std::vector<io::Channel> passed_over;
  };

  static Layout lay_out(const InputOptions& options, Selection selection,
                        const std::vector<io::Channel>& channels);
  void follow_layout();
  void add_filter();
  void add_resampler();
  void reopen();
  [[nodiscard]] std::size_t frames_to_read() const;

  InputOptions options_;
  Selection selection_;
  bool is_stream_;
  std::unique_ptr<io::Reader> reader_;
  Layout layout_;
  io::Description description_;
  std::optional<Filter> filter_;
  std::optional<Filter> filter_start_;
  std::optional<Resampler> resampler_;
  std::size_t passes_ = 0;
  bool stopped_ = false;
};

}  // namespace gaussline::cli
