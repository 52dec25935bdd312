#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "diagnose/findings.h"
#include "farstep/report.h"
#include "report/inspection.h"

namespace farstep {
namespace internal {
namespace {

constexpr std::size_t kMostPoles = 4;
constexpr std::size_t kMostChannels = 12;

std::string Ratio(double snr) { return snr > 1000 ? "over 1000" : Figure(snr); }

std::string Poles(const std::vector<std::complex<double>>& poles, std::size_t most) {
  std::vector<std::string> shown;
  for (const std::complex<double> pole : poles) {
    if (pole.imag() < 0 || shown.size() == most) continue;
    shown.push_back(pole.imag() > 0 ? fmt::format("{:.4f} ± {:.4f}i", pole.real(), pole.imag())
                                    : fmt::format("{:.4f}", pole.real()));
  }
  return fmt::format("{}", fmt::join(shown, ", "));
}

std::string GrowthLine(const char* source, const Growth& growth, std::size_t horizon) {
  const auto factor = [&](double rate) {
    return fmt::format("{:.3g}", std::exp(rate * static_cast<double>(horizon)));
  };
  return fmt::format(
      "Error {} along rollouts of {}: a small one is multiplied by {} over the horizon ({} to {} "
      "in 80% of them).",
      Name(growth.trend), source, factor(growth.rate), factor(growth.low_rate),
      factor(growth.high_rate));
}

}  // namespace

std::vector<std::string> MeasurementLines(const Inspection& inspection) {
  if (!inspection.measurements) return {};
  const Measurements& measured = *inspection.measurements;
  std::vector<std::string> lines = {
      fmt::format("Largest poles: {}. Least squares on single rows puts the first at {}.",
                  Poles(measured.poles, kMostPoles), Poles(measured.one_step_poles, 1)),
      GrowthLine("a quick regression", measured.growth, inspection.horizon)};
  if (inspection.model_growth)
    lines.push_back(GrowthLine("the model", *inspection.model_growth, inspection.horizon));
  lines.push_back(fmt::format(
      "Error floors, as a share of the spread: {} from sensor noise and {} from process noise. The "
      "regression's error is {}.",
      Percent(measured.sensor_floor), Percent(measured.process_floor), Percent(measured.error)));
  lines.push_back(
      fmt::format("Signal-to-noise ratio of the one-step change, in the median channel: {}.",
                  Ratio(measured.snr)));
  return lines;
}

TextTable NoiseTable(const Measurements& measurements, std::size_t most_rows) {
  std::vector<ChannelNoise> channels = measurements.channels;
  TextTable table = {{"", "spread", "sensor noise", "process noise", "SNR"}};
  if (channels.size() > most_rows) {
    table[0][0] = fmt::format("noisiest {} of {}", most_rows, channels.size());
    std::ranges::stable_sort(channels, {}, &ChannelNoise::snr);
    channels.resize(most_rows);
  }
  for (const ChannelNoise& channel : channels) {
    table.push_back({channel.name, Figure(channel.spread), Figure(channel.sensor_noise),
                     Figure(channel.process_noise), Ratio(channel.snr)});
  }
  return table;
}

}  // namespace internal

std::string InspectionText(const Inspection& inspection) {
  using internal::Count;
  const auto alarms = std::ranges::count(inspection.findings, true, &Finding::alarm);
  std::string text = fmt::format("Inspected {} in {}, for a horizon of {}: {}.\n",
                                 Count(inspection.rows, "row"), Count(inspection.logs, "log"),
                                 internal::Steps(inspection.horizon, inspection.step),
                                 alarms > 0 ? Count(alarms, "alarm") : "no alarms");
  int rank = 0;
  for (const Finding& finding : inspection.findings) {
    text +=
        fmt::format("\n{}. {}{}.\n   {}\n   Remedy: {}\n", ++rank, finding.alarm ? "ALARM: " : "",
                    finding.title, finding.evidence, finding.remedy);
  }
  text += '\n';
  for (const std::string& line : internal::MeasurementLines(inspection)) text += line + '\n';
  if (inspection.measurements)
    text +=
        internal::Align(internal::NoiseTable(*inspection.measurements, internal::kMostChannels));
  return internal::Printable(text + internal::NoteLines(inspection.notes));
}

}  // namespace farstep
