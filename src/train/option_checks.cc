#include "train/option_checks.h"

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>

namespace farstep::internal {
namespace {

template <class Number>
void CheckRange(std::string_view name, std::optional<Number> value, double least, double most) {
  if (!value || (*value >= least && *value <= most)) return;
  throw std::invalid_argument(
      fmt::format("{} is {}. Give a value from {:.10g} to {:.10g}.", name, *value, least, most));
}

void Forbid(bool given, std::string_view name, std::string_view reason) {
  if (given) throw std::invalid_argument(fmt::format("{} {}.", name, reason));
}

void CheckRanges(const FitOptions& o) {
  CheckRange("horizon", o.horizon, 1, kAllSteps);
  CheckRange("history", o.history, 0, 100'000);
  CheckRange("time_limit", o.time_limit, 0, 1e9);
  CheckRange("members", o.members, 1, 256);
  CheckRange("hidden_state", o.hidden_state, 0, 1024);
  CheckRange("epochs", o.epochs, 1, 1e9);
  CheckRange("batch_size", o.batch_size, 1, 1e6);
  CheckRange("learning_rate", o.learning_rate, 1e-12, 100);
  CheckRange("weight_decay", o.weight_decay, 0, 100);
  CheckRange("loss_horizon", o.loss_horizon, 1, 100'000);
  CheckRange("beta", o.beta, 1e-6, 1e6);
  for (const int width : o.hidden.value_or(std::vector<int>())) {
    CheckRange("a width in hidden", std::optional(width), 1, 16'384);
  }
  for (const auto& [name, tolerance] : o.tolerance) {
    CheckRange(fmt::format("The tolerance of \"{}\"", name), std::optional(tolerance), 1e-300,
               1e300);
  }
}

}  // namespace

void CheckOptions(const FitOptions& o) {
  CheckRanges(o);
  const std::string_view kind = o.model ? Name(*o.model) : "";
  const bool network = kind.starts_with('D') || kind.starts_with('P');
  const std::initializer_list<std::pair<const char*, bool>> of_networks = {
      {"hidden", o.hidden.has_value()},
      {"activation", o.activation.has_value()},
      {"hidden_state", o.hidden_state.has_value()},
      {"optimizer", o.optimizer.has_value()},
      {"epochs", o.epochs.has_value()},
      {"batch_size", o.batch_size.has_value()},
      {"learning_rate", o.learning_rate.has_value()},
      {"weight_decay", o.weight_decay.has_value()},
      {"loss_horizon", o.loss_horizon.has_value()},
      {"weights", o.weights.has_value()},
      {"beta", o.beta.has_value()},
      {"scaling", o.scaling.has_value() && kind != "LIN"}};
  for (const auto& [name, given] : of_networks) {
    Forbid(
        given && !network, name,
        "applies to a named network. Set model to D, P, DE, PE or one of their -S forms, or leave "
        "the choice to the search");
  }
  Forbid(o.members && kind.find('E') != 1, "members",
         "applies to an ensemble. Set model to DE, PE, DE-S or PE-S");
  Forbid(o.beta && o.weights.value_or(Weights::kDecay) != Weights::kDecay, "beta",
         "applies to decaying weights. Set weights to decay, or leave beta out");
  Forbid(!o.derivative.empty() && kind.ends_with("-S"), "derivative",
         "needs a model that predicts the change of state. Drop the -S");
  Forbid(o.causal && (o.model || o.init), "causal", "guides the search. Leave out model and init");
  Forbid(o.init && (o.model || !o.derivative.empty() || !o.invariant.empty()), "init",
         "keeps the saved model's form. Leave out model, derivative and invariant");
}

}  // namespace farstep::internal
