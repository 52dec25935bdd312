#include "farstep/controller.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "control/checks.h"
#include "control/search.h"
#include "data/checks.h"

namespace farstep {
namespace {

using internal::Problem;
using internal::Settings;
using internal::Signal;

void CheckSize(const char* what, std::span<const double> row,
               const std::vector<std::string>& names) {
  if (row.size() == names.size()) return;
  throw std::invalid_argument(fmt::format("The {} has {} values. Give {}: {}.", what, row.size(),
                                          names.size(), internal::ListNames(names)));
}

}  // namespace

class Controller::Impl {
 public:
  Impl(std::optional<Model> model, const Settings& settings,
       std::unique_ptr<internal::Predictor> predictor, Cost cost)
      : model_(std::move(model)),
        space_(settings.schema),
        problem_(settings, std::move(predictor), model_ ? &model_->ensemble() : nullptr,
                 std::move(cost)),
        search_(problem_),
        disturbances_(settings.schema.disturbance.size(), Signal(settings.steps() + 1)),
        acting_(settings.schema.action.size()),
        plan_(settings.horizon() * settings.actuators.size()),
        forecast_(settings.horizon() * space_.size()),
        particle_states_(settings.particles(), std::vector<double>(space_.size())) {
    for (const std::vector<double>& state : particle_states_) particles_.push_back(state.data());
    for (const std::string& name : settings.schema.disturbance)
      disturbance_columns_.push_back(
          internal::PlaceOf(settings.schema.action, name, "disturbance"));
    Reset();
  }

  [[nodiscard]] const Settings& settings() const { return problem_.settings; }
  internal::Targets& targets() { return problem_.targets; }

  void SetDisturbance(std::string_view column, std::span<const double> values) {
    const std::size_t k = internal::PlaceOf(settings().schema.disturbance, column, "disturbance");
    internal::CheckFinite("disturbance", column, values);
    disturbances_[k].Set(values);
  }

  void Reset() {
    step_ = 0;
    estimating_ = false;
    search_.Reset();
    ForEachSignal(&Signal::Rewind);
  }

  Decision Act(std::span<const double> observation, std::span<const double> applied) {
    const auto began = internal::PlanSearch::Clock::now();
    Check(observation, applied);
    TakeApplied(applied);
    Decision decision{.status = ControlStatus::kBadObservation, .cost = std::nan("")};
    const bool sound = Estimate(observation);
    Prepare();
    if (sound) Plan(began, decision);
    for (std::size_t a = 0; a < problem_.before.size(); ++a)
      problem_.before[a] = decision.plan.empty() ? settings().actuators[a].fallback : plan_[a];
    decision.action = problem_.before;
    MoveOn();
    return decision;
  }

 private:
  void ForEachSignal(void (Signal::*change)()) {
    for (const std::span<Signal> signals : {targets().signals(), std::span(disturbances_)}) {
      for (Signal& signal : signals) (signal.*change)();
    }
  }

  void Check(std::span<const double> observation, std::span<const double> applied) const {
    const Schema& schema = settings().schema;
    CheckSize("observation", observation, schema.state);
    if (!applied.empty()) CheckSize("applied action", applied, settings().actuator_names);
    for (std::size_t a = 0; a < applied.size(); ++a)
      internal::CheckFinite("applied action", settings().actuator_names[a], applied.subspan(a, 1));
    if (problem_.targets.empty() && problem_.cost.system == nullptr && !problem_.cost.function) {
      throw std::invalid_argument(
          "The controller has no cost. Give a target, a reward, a system or a cost function.");
    }
    for (std::size_t k = 0; k < disturbances_.size(); ++k) {
      if (!disturbances_[k].empty()) continue;
      throw std::invalid_argument(
          fmt::format("The disturbance \"{}\" has no value. Give its measurement or a forecast.",
                      schema.disturbance[k]));
    }
  }

  void TakeApplied(std::span<const double> applied) {
    for (std::size_t a = 0; a < problem_.before.size() && (step_ == 0 || !applied.empty()); ++a) {
      const internal::Actuator& actuator = settings().actuators[a];
      const double value = applied.empty() ? actuator.fallback : applied[a];
      acting_[actuator.column] = value;
      if (step_ == 0 || settings().delay() == 0) problem_.before[a] = value;
      for (std::size_t row = 0; step_ == 0 && row < settings().delay(); ++row)
        problem_.inputs[row * acting_.size() + actuator.column] = value;
    }
  }

  // Returns whether the observation could be used. Without one, the estimate coasts.
  bool Estimate(std::span<const double> observation) {
    if (estimating_) problem_.predictor->Step(acting_);
    if (!std::ranges::all_of(observation, [](double value) { return std::isfinite(value); }))
      return false;
    if (std::exchange(estimating_, true)) {
      problem_.predictor->Correct(observation);
    } else {
      problem_.predictor->Start(observation);
    }
    return true;
  }

  void Prepare() {
    problem_.random = internal::Random(settings().options.seed).Fork(step_);
    problem_.targets.Prepare();
    for (std::size_t k = 0; k < disturbances_.size(); ++k) {
      for (std::size_t row = 0; row < settings().steps(); ++row)
        problem_.inputs[row * acting_.size() + disturbance_columns_[k]] = disturbances_[k][row];
    }
  }

  void Plan(internal::PlanSearch::Clock::time_point began, Decision& decision) {
    const auto [winner, plans, cut_short] = search_.Run(began);
    decision.plans = plans;
    decision.status = ControlStatus::kFailed;
    if (!winner) return;
    decision.status = cut_short ? ControlStatus::kCutShort : ControlStatus::kPlanned;
    decision.cost = search_.finalists().MeanCost(*winner);
    decision.plan = plan_;
    decision.forecast = forecast_;
    Publish(*winner);
    if (!model_) return;
    const std::size_t planned = settings().delay() * acting_.size();
    decision.outside =
        model_->ensemble().FindOutside(forecast_, std::span(problem_.inputs).subspan(planned));
  }

  // Copies a finalist's actions into plan_ and the inputs, and its mean forecast into forecast_.
  void Publish(std::size_t winner) {
    const Plans plans = search_.finalists().recorded();
    const std::vector<internal::Actuator>& actuators = settings().actuators;
    for (std::size_t step = 0; step < plans.steps; ++step) {
      double* inputs = &problem_.inputs[(settings().delay() + step) * acting_.size()];
      for (std::size_t a = 0; a < actuators.size(); ++a) {
        const std::size_t c = actuators[a].column;
        plan_[step * actuators.size() + a] = inputs[c] = plans.actions(step, c)[winner];
      }
      for (std::size_t p = 0; p < particles_.size(); ++p) {
        for (std::size_t c = 0; c < space_.size(); ++c)
          particle_states_[p][c] = plans.states(step, c)[p * search_.finalists().count() + winner];
      }
      double* state = &forecast_[step * space_.size()];
      space_.Mean(particles_, state, 1);
      if (model_) space_.WrapLike(model_->ensemble().lowest, model_->ensemble().highest, state);
    }
  }

  // Queues the command behind those in flight, of which the first now acts.
  void MoveOn() {
    const auto width = static_cast<std::ptrdiff_t>(acting_.size());
    const auto command = problem_.inputs.begin() + settings().options.delay * width;
    for (std::size_t a = 0; a < problem_.before.size(); ++a)
      command[static_cast<std::ptrdiff_t>(settings().actuators[a].column)] = problem_.before[a];
    std::copy_n(problem_.inputs.begin(), width, acting_.begin());
    std::shift_left(problem_.inputs.begin(), command + width, width);
    search_.Shift();
    ForEachSignal(&Signal::Advance);
    ++step_;
  }

  std::optional<Model> model_;
  internal::StateSpace space_;
  Problem problem_;
  internal::PlanSearch search_;
  std::vector<Signal> disturbances_;
  std::vector<std::size_t> disturbance_columns_;
  std::vector<double> acting_;  // Every input, from the last observation to the next.
  std::vector<double> plan_;
  std::vector<double> forecast_;
  std::vector<std::vector<double>> particle_states_;
  std::vector<const double*> particles_;
  std::size_t step_ = 0;
  bool estimating_ = false;
};

Controller::Controller(const Model& model, const ControllerOptions& options, Cost cost) {
  const Settings settings(
      model.ensemble(), cost.system == nullptr ? options
                                               : internal::WithSystemDefaults(
                                                     options, cost.system->info(), model.schema()));
  impl_ = std::make_unique<Impl>(model, settings, MakePredictor(model.ensemble(), settings),
                                 std::move(cost));
}

Controller::Controller(const System& system, const ControllerOptions& options, Cost cost) {
  auto predictor = internal::MakePredictor(system);
  impl_ = std::make_unique<Impl>(std::nullopt, Settings(system.info(), options),
                                 std::move(predictor), std::move(cost));
}

Controller::Controller(Controller&&) noexcept = default;
Controller& Controller::operator=(Controller&&) noexcept = default;
Controller::~Controller() = default;

Decision Controller::Act(std::span<const double> observation, std::span<const double> applied) {
  return impl_->Act(observation, applied);
}

void Controller::Reset() { impl_->Reset(); }

void Controller::SetTarget(std::string_view column, std::span<const double> values) {
  impl_->targets().Set(column, values);
}

void Controller::SetDisturbance(std::string_view column, std::span<const double> values) {
  impl_->SetDisturbance(column, values);
}

const Schema& Controller::schema() const { return impl_->settings().schema; }
const std::vector<std::string>& Controller::actions() const {
  return impl_->settings().actuator_names;
}
const ControllerOptions& Controller::options() const { return impl_->settings().options; }

}  // namespace farstep
