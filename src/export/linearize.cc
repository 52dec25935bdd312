#include "farstep/linearize.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "data/checks.h"
#include "export/interpreter.h"
#include "export/lowered_model.h"

namespace farstep {
namespace {

using Row = std::span<const double>;

class Linearizer {
 public:
  explicit Linearizer(const Model& model)
      : lowered_(model.ensemble()),
        interpreter_(lowered_.program),
        result_{lowered_.coordinates, lowered_.measurements} {
    const auto [direction, slope] = lowered_.local_derivative;
    once_ = internal::Schedule({slope, lowered_.local.outputs[0].value});
    const std::vector<bool> varies = internal::DependsOn({direction});
    std::ranges::copy_if(once_, std::back_inserter(each_column_),
                         [&](std::size_t id) { return varies[id]; });
    std::erase_if(once_, [&](std::size_t id) { return varies[id]; });
  }

  void Start(Row observation) {
    x_ = interpreter_.Call(lowered_.start, {observation});
    rows_ = 0;
  }
  void Update(Row action, Row observation) {
    const std::array row = {++rows_};
    x_ = interpreter_.Call(lowered_.update, {x_, action, observation, row});
  }
  void Step(Row action) { x_ = interpreter_.Call(lowered_.step, {x_, action}); }
  // Puts every member at `state`, and leaves their hidden states.
  void Place(Row state) {
    std::copy_n(interpreter_.Call(lowered_.start, {state}).begin(),
                lowered_.ensemble->members.size() * state.size(), x_.begin());
  }

  void AddPoint(Row action) {
    interpreter_.Set(lowered_.local.inputs[0].value, x_);
    interpreter_.Set(lowered_.local.inputs[1].value, action);
    interpreter_.Run(once_);
    std::ranges::copy(interpreter_.Get(lowered_.local.outputs[0].value),
                      std::back_inserter(result_.drift));
    const std::vector<std::vector<double>> columns = Columns();
    const std::size_t order = result_.coordinates.size();
    for (std::size_t i = 0; i < columns.front().size(); ++i) {
      std::vector<double>& by_state = i < order ? result_.a : result_.c;
      std::vector<double>& by_action = i < order ? result_.b : result_.d;
      for (std::size_t j = 0; j < columns.size(); ++j) {
        (j < order ? by_state : by_action).push_back(columns[j][i]);
      }
    }
    ++result_.points;
  }

  Linearization Finish(std::vector<std::optional<std::size_t>> outside) {
    result_.outside = std::move(outside);
    return std::move(result_);
  }

 private:
  std::vector<std::vector<double>> Columns() {
    const auto [direction, slope] = lowered_.local_derivative;
    std::vector<std::vector<double>> columns(direction.size());
    for (std::size_t j = 0; j < columns.size(); ++j) {
      std::vector<double> unit(columns.size());
      unit[j] = 1;
      interpreter_.Set(direction, unit);
      interpreter_.Run(each_column_);
      columns[j] = interpreter_.Get(slope);
    }
    return columns;
  }

  internal::LoweredModel lowered_;
  internal::Interpreter interpreter_;
  internal::Indices once_;
  internal::Indices each_column_;
  std::vector<double> x_;
  double rows_ = 0;
  Linearization result_;
};

bool Finite(Row values) {
  return std::ranges::all_of(values, [](double value) { return std::isfinite(value); });
}

void CheckPoint(const char* kind, Row values, const std::vector<std::string>& names) {
  if (values.size() == names.size() && Finite(values)) return;
  throw std::invalid_argument(fmt::format(
      "Linearize: the {} has {} values{}. Give {} finite numbers ({}).", kind, values.size(),
      Finite(values) ? "" : ", not all finite", names.size(), internal::ListNames(names)));
}

}  // namespace

Linearization Linearize(const Model& model, Row state, Row action) {
  CheckPoint("state", state, model.schema().state);
  CheckPoint("action", action, model.schema().action);
  Linearizer linearizer(model);
  linearizer.Start(state);
  for (int row = 0; row < model.history(); ++row) linearizer.Update(action, state);
  linearizer.Place(state);
  linearizer.AddPoint(action);
  Linearization result = linearizer.Finish({model.ensemble().FindOutside(state, action)});
  if (!Finite(result.drift) || !Finite(result.a)) {
    throw std::invalid_argument(
        "Linearize: the model is not finite at this point. Choose one nearer to the training "
        "data, with no quaternion of all zeros.");
  }
  return result;
}

Linearization Jacobians(const Model& model, const Query& query, const std::function<void()>& poll) {
  // This also checks the query.
  Forecast forecast = model.Predict(query, {.bands = false});
  const std::size_t n = model.schema().state.size();
  const std::size_t m = model.schema().action.size();
  const std::size_t now = query.past_rows - 1;
  const std::size_t first = now - std::min<std::size_t>(now, model.history());
  Linearizer linearizer(model);
  for (std::size_t window = 0; window < query.windows; ++window) {
    const auto state = [&](std::size_t row) {
      return query.past_states.subspan((window * query.past_rows + row) * n, n);
    };
    const auto action = [&](std::size_t row) {
      return query.actions.subspan((window * (now + query.horizon) + row) * m, m);
    };
    linearizer.Start(state(first));
    for (std::size_t row = first; row < now; ++row) linearizer.Update(action(row), state(row + 1));
    for (std::size_t row = now; row < now + query.horizon; ++row) {
      if (poll) poll();
      linearizer.AddPoint(action(row));
      linearizer.Step(action(row));
    }
  }
  return linearizer.Finish(std::move(forecast.outside));
}

}  // namespace farstep
