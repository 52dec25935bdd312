#include "farstep/model.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>

#include "bindings.h"
#include "farstep/options.h"
#include "farstep/report.h"
#include "farstep/tracker.h"

namespace farstep::python {
namespace {

// A forecast whose arrays NumPy owns, as [windows][horizon][columns].
struct ForecastArrays {
  Array states;
  Array outputs;
  std::optional<Array> low;
  std::optional<Array> high;
  std::map<std::size_t, std::string> outside;
};

ForecastArrays ToArrays(Forecast forecast, const Schema& schema) {
  const auto convert = [&](std::vector<double>& values, const std::vector<std::string>& columns) {
    return ToArray(std::move(values), {forecast.windows, forecast.horizon, columns.size()});
  };
  ForecastArrays arrays{convert(forecast.states, schema.state),
                        convert(forecast.outputs, schema.output)};
  if (!forecast.low.empty()) {
    arrays.low = convert(forecast.low, schema.state);
    arrays.high = convert(forecast.high, schema.state);
  }
  for (std::size_t window = 0; window < forecast.outside.size(); ++window) {
    if (const auto index = forecast.outside[window]) {
      arrays.outside[window] = InputName(schema, *index);
    }
  }
  return arrays;
}

ForecastArrays Predict(const Model& model, const InputArray<3>& past_states,
                       const InputArray<3>& actions, std::size_t horizon, const Options& options,
                       bool bands) {
  PredictOptions predict = options.ForPredict();
  predict.bands = bands;
  predict.poll = CheckSignals;
  const Query query = QueryOf(past_states, actions, horizon);
  return ToArrays(WithoutGil([&] { return model.Predict(query, predict); }), model.schema());
}

std::vector<ForecastArrays> PredictEpisodes(const Model& model, const Dataset& data,
                                            std::size_t start, const Options& options) {
  PredictOptions predict = options.ForPredict();
  predict.poll = CheckSignals;
  std::vector<Forecast> forecasts = WithoutGil([&] {
    return model.Predict(data, start, options.fit.horizon.value_or(model.horizon()), predict);
  });
  std::vector<ForecastArrays> arrays;
  arrays.reserve(forecasts.size());
  for (Forecast& one : forecasts) arrays.push_back(ToArrays(std::move(one), model.schema()));
  return arrays;
}

}  // namespace

void BindModel(nb::module_& module) {
  constexpr auto kOwned = nb::rv_policy::reference;
  constexpr auto kBorrowed = nb::rv_policy::reference_internal;
  module.attr("ALL_STEPS") = kAllSteps;
  nb::class_<ForecastArrays>(module, "Forecast")
      .def_ro("states", &ForecastArrays::states, kOwned)
      .def_ro("outputs", &ForecastArrays::outputs, kOwned)
      .def_ro("low", &ForecastArrays::low, kOwned)
      .def_ro("high", &ForecastArrays::high, kOwned)
      .def_ro("outside", &ForecastArrays::outside);
  nb::class_<Model>(module, "Model")
      .def_static("load", &Model::Load, ReleaseGil())
      .def_static(
          "from_bytes",
          [](const nb::bytes& bytes) { return Model::FromBytes({bytes.c_str(), bytes.size()}); })
      .def("save", &Model::Save, ReleaseGil())
      .def("to_bytes",
           [](const Model& self) {
             const std::string bytes = self.ToBytes();
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def_prop_ro("schema", &Model::schema)
      .def_prop_ro("description", &Model::description)
      .def_prop_ro("history", &Model::history)
      .def_prop_ro("horizon", &Model::horizon)
      .def("predict", &Predict)
      .def("predict_episodes", &PredictEpisodes);
  nb::class_<Tracker>(module, "Tracker")
      .def(nb::init<const Model&>())
      .def("reset", &Tracker::Reset)
      .def("observe", [](Tracker& self, const InputArray<1>& state) { self.Observe(Span(state)); })
      .def("step", [](Tracker& self, const InputArray<1>& action) { self.Step(Span(action)); })
      .def(
          "state", [](const Tracker& self) { return ViewOf(self.state()); }, kBorrowed)
      .def("outputs", [](const Tracker& self) { return ViewOf(self.outputs()); }, kBorrowed);
}

}  // namespace farstep::python
