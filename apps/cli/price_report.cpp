#include "price_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "common/console.hpp"
#include "common/line_plot.hpp"
#include "gaussline/io/errors.hpp"
#include "gaussline/measurement.hpp"

namespace gaussline::cli {
namespace {

using TextRows = std::vector<std::vector<std::string>>;
constexpr double kTrustedMisfit = 0.1;

std::string figure(double value) { return fmt::format("{:.5g}", value); }
std::string decibels(double value) { return std::isnan(value) ? "-" : fmt::format("{:.2f}", value); }

std::string table_text(const TextRows& rows, char first_alignment) {
  return fmt::format("\n{}\n",
                     fmt::join(tabulate(rows, first_alignment + std::string(rows[0].size() - 1, '>')), "\n"));
}

std::string levels_text(const SignalReport& signal) {
  std::vector<const Response*> columns{&signal.predicted, &signal.gaussian};
  TextRows rows{{"", "predicted", "if Gaussian"}};
  if (signal.measured) {
    columns.push_back(&*signal.measured);
    rows[0].emplace_back("measured");
  }
  const auto add_row = [&](const char* label, const std::function<std::string(const Response&)>& cell) {
    std::vector<std::string>& row = rows.emplace_back(1, label);
    for (const Response* column : columns) row.push_back(cell(*column));
  };
  if (!signal.model.is_iq()) add_row("mean", [](const Response& r) { return figure(r.levels.mean); });
  add_row("power", [](const Response& r) { return figure(r.levels.power); });
  add_row("Bussgang gain", [](const Response& r) { return figure(r.levels.gain); });
  if (signal.model.is_iq())
    add_row("its phase, degrees", [](const Response& r) { return decibels(r.levels.phase_deg); });
  add_row("signal to distortion, dB", [](const Response& r) { return decibels(r.levels.sdr_db); });
  if (signal.plan) {
    add_row("lower adjacent channel, dB",
            [&](const Response& r) { return decibels(adjacent_power(r.spectrum, *signal.plan).lower_db); });
    add_row("upper adjacent channel, dB",
            [&](const Response& r) { return decibels(adjacent_power(r.spectrum, *signal.plan).upper_db); });
  }
  const auto add_errors = [&](const char* label, Spectrum Response::*spectrum) {
    add_row(label, [&](const Response& r) {
      return &r == columns.back() ? "-" : decibels(spectrum_error_db(r.*spectrum, columns.back()->*spectrum));
    });
  };
  if (signal.measured) {
    add_errors("output spectrum's error, dB rms", &Response::spectrum);
    add_errors("distortion spectrum's error, dB rms", &Response::distortion_spectrum);
  }
  return table_text(rows, '<');
}

/// The first few lags, then powers of two. IQ values are shown by their size.
std::string lags_text(const SignalReport& signal) {
  const bool iq = signal.model.is_iq();
  const Prediction& predicted = signal.predicted;
  TextRows rows{{"lag", iq ? "|rho|" : "rho", iq ? "|autocorrelation|" : "autocorrelation"}};
  if (!predicted.sensitivity.empty()) rows[0].emplace_back("its derivative in rho");
  for (std::size_t lag = 0; lag < predicted.autocorrelation.size(); lag += lag < 4 ? 1 : lag) {
    const std::complex<double> rho = signal.model.rho()[lag];
    const double real = predicted.autocorrelation[lag];
    rows.push_back({fmt::to_string(lag), fmt::format("{:.4f}", iq ? std::abs(rho) : rho.real()),
                    figure(iq ? std::hypot(real, predicted.autocorrelation_imag[lag]) : real)});
    if (!predicted.sensitivity.empty()) rows.back().push_back(figure(predicted.sensitivity[lag]));
  }
  return table_text(rows, '>');
}

std::string sweep_text(const SignalReport& signal) {
  TextRows rows{{"drive, dB", "power", "gain", "SDR, dB", "if Gaussian"}};
  if (signal.plan) rows[0].emplace_back("worse adjacent channel, dB");
  for (const DriveRow& row : signal.sweep) {
    rows.push_back({decibels(row.drive_db), figure(row.predicted.power), figure(row.predicted.gain),
                    decibels(row.predicted.sdr_db), decibels(row.gaussian.sdr_db)});
    if (row.adjacent)
      rows.back().push_back(decibels(std::max(row.adjacent->lower_db, row.adjacent->upper_db)));
  }
  return table_text(rows, '>');
}

std::string back_off_text(const BackOff& back_off) {
  const auto advice = [](const std::optional<double>& drive_db) {
    if (!drive_db) return std::string("no drive reaches it");
    return *drive_db < 0 ? fmt::format("back off {:.2f} dB", -*drive_db)
                         : fmt::format("up to {:.2f} dB more drive", *drive_db);
  };
  return fmt::format("\nFor {:g} dB of signal to distortion: {} (if Gaussian: {})\n", back_off.sdr_db,
                     advice(back_off.drive_db), advice(back_off.gaussian_drive_db));
}

std::string inverse_text(const SignalReport& signal) {
  TextRows rows{{"lag", "output's correlation", "rho", "input's correlation"}};
  const std::vector<double> output = signal.model.correlation();
  for (std::size_t lag = 0; lag < output.size(); ++lag) {
    rows.push_back({fmt::to_string(lag), fmt::format("{:.4f}", output[lag]),
                    fmt::format("{:.4f}", signal.input->rho[lag]),
                    fmt::format("{:.4f}", signal.input->correlation[lag])});
  }
  return table_text(rows, '>');
}

std::string prediction_text(const PriceReport& report, const SignalReport& signal) {
  const double misfit = signal.model.copula_misfit();
  const char* const doubt = report.method == PriceMethod::kAuto
                                ? "the theorem alone would not do"
                                : "the theorem may not hold; try --method auto";
  std::string text = "Input rms " + figure(std::sqrt(signal.model.variance())) + '\n';
  if (signal.model.lags() > 0)
    text += fmt::format("Copula misfit {:.2f}: {}\n", misfit,
                        misfit < kTrustedMisfit ? "the theorem holds" : doubt);
  if (signal.plan) {
    const double rate = report.rate_hz.value_or(1);
    text += fmt::format("Channels {:.6g} wide and {:.6g} apart, in {}\n", signal.plan->bandwidth * rate,
                        signal.plan->spacing * rate, report.rate_hz ? "Hz" : "cycles a frame");
  } else if (signal.model.is_iq() && signal.model.lags() > 0) {
    text += "The signal is too wide for adjacent channels at this rate; see --bandwidth and --resample\n";
  }
  text += levels_text(signal) + (signal.sweep.empty() ? lags_text(signal) : sweep_text(signal));
  return signal.back_off ? text + back_off_text(*signal.back_off) : text;
}

std::string pairs_text(const std::vector<PairReport>& pairs) {
  TextRows rows{{"pair", "strongest lag", "rho", "outputs' mean product"}};
  for (const PairReport& pair : pairs) {
    const std::vector<double>& rho = pair.prediction.rho;
    const auto peak =
        std::ranges::max_element(rho, {}, [](double value) { return std::abs(value); }) - rho.begin();
    rows.push_back({pair.first + " with " + pair.second, fmt::to_string(peak - std::ssize(rho) / 2),
                    fmt::format("{:.4f}", rho[peak]), figure(pair.prediction.correlation[peak])});
  }
  return table_text(rows, '<');
}

std::string heading_of(const PriceReport& report, const SignalReport& signal) {
  return fmt::format("{} {} {}{}", signal.name, signal.input ? "as the output of" : "through",
                     io::printable(report.device),
                     report.drive_db == 0 ? "" : fmt::format(" at {:+g} dB drive", report.drive_db));
}

LinePlot spectrum_plot(const PriceReport& report, const SignalReport& signal, const std::string& what,
                       Spectrum Response::*spectrum) {
  const double rate = report.rate_hz.value_or(1);
  const bool in_khz = rate >= 4000;
  const std::string unit = !report.rate_hz ? "cycles a frame" : "Hz";
  LinePlot plot{.title = what + ": " + heading_of(report, signal),
                .x_label = "Frequency, " + (in_khz ? "kHz" : unit),
                .y_label = report.rate_hz ? "Power density, dB/Hz" : "Power density, dB",
                .y_depth = 80};
  const auto add_line = [&](const char* label, const Response& response, Stroke stroke) {
    PlotLine line{label, (response.*spectrum).frequencies, (response.*spectrum).density, stroke};
    for (double& x : line.x) x *= in_khz ? rate / 1000 : rate;
    for (double& y : line.y) y = 10 * std::log10(y / rate);
    plot.lines.push_back(std::move(line));
  };
  add_line("Predicted", signal.predicted, Stroke::kSolid);
  add_line("If Gaussian", signal.gaussian, Stroke::kDashed);
  if (signal.measured) add_line("Measured", *signal.measured, Stroke::kWide);
  return plot;
}

LinePlot sweep_plot(const SignalReport& signal) {
  PlotLine predicted{"Predicted", {}, {}, Stroke::kSolid};
  PlotLine gaussian{"If Gaussian", {}, {}, Stroke::kDashed};
  for (const DriveRow& row : signal.sweep) {
    predicted.x.push_back(row.drive_db);
    predicted.y.push_back(row.predicted.sdr_db);
    gaussian.y.push_back(row.gaussian.sdr_db);
  }
  gaussian.x = predicted.x;
  return {"Signal to distortion: " + signal.name, "Drive, dB", "dB", {predicted, gaussian}};
}

}  // namespace

std::string price_table(const PriceReport& report) {
  std::string text;
  for (const SignalReport& signal : report.signals) {
    text += fmt::format("{}{}, {}\n", text.empty() ? "" : "\n", heading_of(report, signal),
                        counted(report.frames, "frame"));
    text += signal.input ? inverse_text(signal) : prediction_text(report, signal);
  }
  return report.pairs.empty() ? text : text + pairs_text(report.pairs);
}

std::string price_plot(const PriceReport& report) {
  std::vector<LinePlot> plots;
  for (const SignalReport& signal : report.signals) {
    plots.push_back(spectrum_plot(report, signal, "Output", &Response::spectrum));
    plots.push_back(spectrum_plot(report, signal, "Distortion", &Response::distortion_spectrum));
    if (!signal.sweep.empty()) plots.push_back(sweep_plot(signal));
  }
  return svg_of(plots);
}

}  // namespace gaussline::cli
