#include <fmt/format.h>

#include <algorithm>

#include "commands.hpp"
#include "common/console.hpp"
#include "common/state_channels.hpp"
#include "common/state_file.hpp"
#include "common/state_filter.hpp"
#include "confusion_table.hpp"
#include "gaussline/classifier.hpp"
#include "result_table.hpp"
#include "training_set.hpp"

namespace gaussline::cli {
namespace {

std::size_t most_probable(InputView posteriors, std::size_t t) {
  const std::span<const float> frame(&posteriors(t, 0), posteriors.channels());
  return std::ranges::max_element(frame) - frame.begin();
}

class Classify : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"classify", "Learn a density for each class, and give each frame its most probable one",
            R"(  gaussline classify train.csv test.csv --label state -o predicted.csv
  gaussline classify train.csv --label state --save states.gaussline
  gaussline classify today.csv --load states.gaussline -o predicted.csv)"};
  }

  void declare(Options& options) override {
    options.operands("TRAIN_TEST", paths_, "A labelled recording to learn from, then one to classify");
    options.text("--label", "COLUMN", label_,
                 "The classes' column, text or numbers. If TEST has it, a confusion table is printed");
    options.choice("--density", density_, {"gaussianized", "parzen"},
                   "gaussianized (default), or the product-kernel parzen estimate");
    options.count("--layers", "K", layers_, 1, kMaxLayers,
                  "Fit up to K layers of Gaussianize-and-rotate to each class");
    options.count("--components", "K", components_, 1, kMaxComponents,
                  "Or a mixture of up to K local models");
    options.list(
        "--priors", "LIST", [this](const std::string& item) { priors_.push_back(item); },
        "equal, or LABEL=WEIGHT for each class (default: their shares of TRAIN)");
    options.text("--save", "FILE", save_, "Write the classifier; TEST may then be left out");
    options.text("--load", "FILE", load_, "Use a saved classifier in place of TRAIN");
    input_.declare_reading(options);
    output_.declare(options, false);
    input_.declare_filters(options);
  }

  void run() override {
    check_usage();
    std::vector<std::string> inputs = paths_;
    if (!load_.empty()) inputs.push_back(load_);
    // Both are opened before the work, so that a bad path is refused at once.
    std::optional<LabelledInput> test;
    if (has_test()) test.emplace(reading(paths_.back()));
    std::optional<io::OutputFile> save_file;
    if (!save_.empty()) save_file.emplace(save_, inputs);

    Classifier classifier =
        load_.empty() ? trained(inputs) : load_stage<Classifier>(read_state(load_), load_);
    if (save_file) save_file->write(classifier.save());
    if (test) apply(classifier, *test, inputs);
    if (save_file) {
      save_file->commit();
      say(fmt::format("Wrote {}", save_file->name()));
    }
  }

 private:
  [[nodiscard]] bool has_test() const { return paths_.size() == 2 || !load_.empty(); }

  void check_usage() const {
    const auto refuse = [](bool wrong, const char* message) {
      if (wrong) throw std::invalid_argument(message);
    };
    refuse(paths_.empty() || paths_.size() > (load_.empty() ? 2 : 1) || (!has_test() && save_.empty()),
           "give TRAIN and TEST, or TRAIN and --save, or TEST and --load");
    refuse(load_.empty() && label_.empty(), "--label is required, to name TRAIN's column of classes");
    refuse(!load_.empty() && (density_ || layers_ || components_ || !priors_.empty()),
           "a loaded classifier keeps its own density and priors");
    refuse(has_test() && output_.path.empty(), "--output is required");
    refuse(!has_test() && !output_.path.empty(), "--output needs a TEST recording to classify");
    refuse(std::ranges::count(paths_, "-") > 1, "only one of TRAIN and TEST can be standard input");
    require_distinct_outputs({output_.path, save_});
  }

  [[nodiscard]] InputOptions reading(const std::string& path) const {
    InputOptions options = input_;
    options.path = path;
    options.read.text_column = label_;
    return options;
  }

  [[nodiscard]] std::vector<double> priors_of(const std::vector<std::string>& labels) const {
    if (priors_.empty()) return {};
    std::vector<double> priors(labels.size(), priors_ == std::vector<std::string>{"equal"} ? 1 : 0);
    if (priors.front() > 0) return priors;
    for (const std::string& item : priors_) {
      const std::size_t sign = item.rfind('=');
      const auto named = std::ranges::find(labels, plain_label(item.substr(0, sign)));
      if (sign == std::string::npos || named == labels.end()) {
        throw std::invalid_argument(
            fmt::format("--priors: '{}' is not LABEL=WEIGHT for one of {}", item, fmt::join(labels, ", ")));
      }
      priors[named - labels.begin()] = Options::to_positive(item.substr(sign + 1));
    }
    if (const auto unset = std::ranges::find(priors, 0); unset != priors.end())
      throw std::invalid_argument(
          fmt::format("--priors gives no weight for '{}'", labels[unset - priors.begin()]));
    return priors;
  }

  /// Adds the files behind TRAIN to `inputs`.
  [[nodiscard]] Classifier trained(std::vector<std::string>& inputs) const {
    LabelledInput train(reading(paths_.front()));
    std::ranges::copy(train.input().description().files, std::back_inserter(inputs));
    const TrainingSet set(train, paths_.front(), label_);
    Classifier classifier({.channels = set.channel_names.size(),
                           .labels = set.labels,
                           .priors = priors_of(set.labels),
                           .density = density_.value_or(ClassDensity::kGaussianized),
                           .layers = layers_.value_or(0),
                           .components = components_.value_or(0),
                           .channel_names = names_to_save(train.input())});
    const auto fit = [&](const auto& samples) {
      classifier.fit(interleaved(samples, set.channel_names.size()), set.classes);
    };
    as_bad_data(paths_.front(), [&] { std::visit(fit, set.samples); });
    classifier.set_filter(train.input().filter());
    // What it classifies is never the rest of TRAIN.
    if (Filter* const filter = classifier.filter()) filter->reset();
    say(fmt::format("Learned {} classes from {} of {}", set.labels.size(),
                    counted(set.classes.size(), "frame"), counted(set.channel_names.size(), "channel")));
    return classifier;
  }

  void apply(Classifier& classifier, LabelledInput& test, const std::vector<std::string>& inputs) const {
    const std::string& origin = load_.empty() ? paths_.front() : load_;
    match_channels(classifier, origin, test.input());
    hand_over_filter(classifier, origin, test.input(), {.same_stream = false, .must_match = false});
    const ClassifierConfig& config = classifier.config();
    io::Description source = test.input().description();
    std::ranges::copy(inputs, std::back_inserter(source.files));
    ResultTable::Columns headings{.numbers = {},
                                  .word = "predicted",
                                  .name = [&](InputView posteriors, std::size_t t, std::string& label) {
                                    label = config.labels[most_probable(posteriors, t)];
                                  }};
    for (const std::string& label : config.labels) headings.numbers.push_back("p_" + label);
    ResultTable table(output_, source, headings, config.labels.size());
    ConfusionTable confusion(config.labels);

    BlockBuffer buffer;
    test.input().pass_exact("Classifying",
                            [&]<class Sample>(FrameView<Sample> block, const io::Extras& extras) {
                              const auto numbers = buffer.room<Sample>(block.frames(), config.labels.size());
                              classifier.process(leading_channels(block, config.channels), numbers);
                              const OutputView posteriors = buffer.as_floats(numbers);
                              table.write(posteriors, extras);
                              for (std::size_t t = 0; test.has_labels() && t < block.frames(); ++t) {
                                if (const std::string truth = test.label_of(block, extras, t); !truth.empty())
                                  confusion.add(truth, most_probable(posteriors, t));
                              }
                            });
    table.commit();
    for (const std::string& line : confusion.lines())
      output_.path == "-" ? say(line) : print_result(io::printable(line) + '\n');
  }

  std::vector<std::string> paths_;
  InputOptions input_;
  OutputOptions output_;
  std::string label_;
  std::optional<ClassDensity> density_;
  std::optional<std::size_t> layers_;
  std::optional<std::size_t> components_;
  std::vector<std::string> priors_;
  std::string save_;
  std::string load_;
};

}  // namespace

std::unique_ptr<Command> classify_command() { return std::make_unique<Classify>(); }

}  // namespace gaussline::cli
