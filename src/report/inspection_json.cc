#include "farstep/report.h"
#include "report/inspection.h"

namespace farstep {
namespace internal {
namespace {

template <class T>
Json OrNull(const std::optional<T>& value) {
  return value ? Json(*value) : Json();
}

Json PolesJson(const std::vector<std::complex<double>>& poles) {
  Json json = Json::array();
  for (const std::complex<double> pole : poles) json.push_back({pole.real(), pole.imag()});
  return json;
}

Json GrowthJson(const Growth& growth) {
  return {{"trend", Name(growth.trend)},
          {"rate", growth.rate},
          {"low_rate", growth.low_rate},
          {"high_rate", growth.high_rate}};
}

Json MeasurementsJson(const Measurements& measured) {
  Json json = {{"poles", PolesJson(measured.poles)},
               {"one_step_poles", PolesJson(measured.one_step_poles)},
               {"growth", GrowthJson(measured.growth)},
               {"error", measured.error},
               {"sensor_floor", measured.sensor_floor},
               {"process_floor", measured.process_floor},
               {"snr", measured.snr},
               {"better_stride", OrNull(measured.better_stride)},
               {"channels", Json::array()},
               {"actions", Json::array()}};
  for (const ChannelNoise& channel : measured.channels) {
    json["channels"].push_back({{"name", channel.name},
                                {"spread", channel.spread},
                                {"sensor_noise", channel.sensor_noise},
                                {"process_noise", channel.process_noise},
                                {"snr", channel.snr}});
  }
  for (const ActionEffect& action : measured.actions) {
    json["actions"].push_back(
        {{"name", action.name}, {"shift", action.shift}, {"free_share", action.free_share}});
  }
  return json;
}

}  // namespace

Json ToJson(const Inspection& inspection) {
  Json json = {
      {"findings", Json::array()},
      {"rows", inspection.rows},
      {"logs", inspection.logs},
      {"horizon", inspection.horizon},
      {"step", OrNull(inspection.step)},
      {"uncovered_share", inspection.uncovered_share},
      {"measurements",
       inspection.measurements ? MeasurementsJson(*inspection.measurements) : Json()},
      {"model_growth", inspection.model_growth ? GrowthJson(*inspection.model_growth) : Json()}};
  for (const Finding& finding : inspection.findings) {
    json["findings"].push_back({{"cause", Name(finding.cause)},
                                {"alarm", finding.alarm},
                                {"error", OrNull(finding.error)},
                                {"title", finding.title},
                                {"evidence", finding.evidence},
                                {"remedy", finding.remedy},
                                {"subjects", finding.subjects}});
  }
  return json;
}

}  // namespace internal

std::string InspectionJson(const Inspection& inspection) {
  internal::Json json = internal::ToJson(inspection);
  json["notes"] = inspection.notes;
  return internal::Dump(json, 1) + '\n';
}

}  // namespace farstep
