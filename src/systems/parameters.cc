#include "systems/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "data/checks.h"

namespace farstep::internal {

ParameterValues::ParameterValues(const SystemDescription& system,
                                 const std::map<std::string, std::string>& given)
    : system_(system.name) {
  std::vector<std::string> names;
  for (const SystemParameter& parameter : system.parameters) {
    values_[names.emplace_back(parameter.name)] = parameter.value;
  }
  for (const auto& [name, value] : given) {
    if (!values_.contains(name)) {
      throw std::invalid_argument(
          fmt::format("{} has no parameter \"{}\". It takes {}.", system_, name,
                      names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "))));
    }
    values_[name] = value;
  }
}

void ParameterValues::Refuse(const std::string& name, const std::string& needed) const {
  throw std::invalid_argument(fmt::format("The parameter {} of {} is \"{}\". Give {}.", name,
                                          system_, values_.at(name), needed));
}

double ParameterValues::Number(const std::string& name, double low, double high) const {
  const std::string& text = values_.at(name);
  const char* end = text.data() + text.size();
  double number = 0;
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error == std::errc() && stop == end && number >= low && number <= high) return number;
  Refuse(name, fmt::format("a number from {:g} to {:g}", low, high));
}

std::size_t ParameterValues::Whole(const std::string& name, double low, double high) const {
  const double number = Number(name, low, high);
  if (number != std::floor(number)) Refuse(name, "a whole number");
  return static_cast<std::size_t>(number);
}

UniformRange ParameterValues::Range(const std::string& name) const {
  const double low = Number(name + "_low");
  return {low, Number(name + "_high", low)};
}

bool ParameterValues::Switch(const std::string& name, std::string_view first,
                             std::string_view second) const {
  std::string text = values_.at(name);
  for (char& letter : text) letter = std::tolower(static_cast<unsigned char>(letter));
  if (text != first && text != second) Refuse(name, fmt::format("{} or {}", second, first));
  return text == second;
}

std::vector<double> ForEachState(const std::vector<double>& values, std::string_view option,
                                 const Schema& schema) {
  const std::size_t states = schema.state.size();
  const auto sound = [](double value) { return value >= 0 && std::isfinite(value); };
  if ((values.size() > 1 && values.size() != states) || !std::ranges::all_of(values, sound)) {
    throw std::invalid_argument(fmt::format(
        "{} is {}. Give one number that is not negative, or one for each of the {} states: {}.",
        option, fmt::join(values, ","), states, ListNames(schema.state)));
  }
  if (values.size() == states) return values;
  return std::vector<double>(states, values.empty() ? 0 : values.front());
}

double SampledStep(const SystemOptions& options, double step) {
  constexpr double kWidestRatio = 1000;
  if (!options.sample_rate) return step;
  const double ratio = *options.sample_rate * step;
  if (ratio >= 1 / kWidestRatio && ratio <= kWidestRatio) return 1 / *options.sample_rate;
  throw std::invalid_argument(
      fmt::format("sample_rate is {:g}. Give one within a factor of {} of the system's {:g} Hz.",
                  *options.sample_rate, kWidestRatio, 1 / step));
}

SystemOptions AtOwnRate(SystemOptions options) {
  options.sample_rate.reset();
  return options;
}

}  // namespace farstep::internal
