#include "commands.hpp"
#include "common/input.hpp"
#include "common/output.hpp"

namespace gaussline::cli {
namespace {

class Convert : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"convert", "Copy a recording to another format, choosing channels and filtering on the way",
            R"(  gaussline convert night.edf -o night.csv --channels Fp1,Fp2
  gaussline convert raw.bdf -o tidy.bdf --highpass 0.5 --notch 50 --resample 256
  gaussline convert probe.f32 --input-channels 16 --rate 128 -o probe.wav)"};
  }

  void declare(Options& options) override {
    input_.declare(options);
    output_.declare(options);
    input_.declare_filters_and_resampling(options);
  }

  void run() override {
    Input input(input_, Selection::kAsRecorded);
    Output output(output_, input.description(), input.natural_order());
    input.pass_exact("Converting",
                     [&](auto block, const io::Extras& extras) { output.write(block, extras); });
    output.commit();
  }

 private:
  InputOptions input_;
  OutputOptions output_;
};

}  // namespace

std::unique_ptr<Command> convert_command() { return std::make_unique<Convert>(); }

}  // namespace gaussline::cli
