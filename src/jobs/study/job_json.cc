#include "jobs/study/job_json.h"

#include <cmath>
#include <cstdlib>
#include <new>

#include "farstep/cli.h"
#include "jobs/study/context.h"
#include "report/json.h"

namespace farstep {
namespace internal {
namespace {

// JSON has no infinity, which here means a divergence, so such numbers go as text.
Json NumbersJson(const std::vector<double>& values) {
  Json json = Json::array();
  for (const double value : values) {
    json.push_back(std::isfinite(value) ? Json(value) : Json(fmt::format("{}", value)));
  }
  return json;
}

std::vector<double> ReadNumbers(const Json& json) {
  std::vector<double> values;
  for (const Json& item : json) {
    values.push_back(item.is_string() ? std::strtod(item.get<std::string>().c_str(), nullptr)
                                      : item.get<double>());
  }
  return values;
}

Json ResultJson(const Json& job, JobContext& context) {
  if (job.at("farstep") != Version()) {
    throw std::runtime_error(
        fmt::format("The worker has farstep {}, and the study {}. Install the same on both.",
                    Version(), job.at("farstep").get<std::string>()));
  }
  Json result = {{"job", job}, {"metrics", Json::array()}};
  const JobKind& kind = FindKind(job.at("kind").get<std::string>());
  auto settings = job.at("settings").get<Settings>();
  settings[kInputsKey] = {job.at("inputs").get<std::string>()};
  for (const Metric& metric : kind.run(settings, context)) {
    result["metrics"].push_back({{"name", metric.name},
                                 {"channel", metric.channel},
                                 {"x", NumbersJson(metric.x)},
                                 {"y", NumbersJson(metric.y)}});
  }
  return result;
}

std::string ErrorJson(const char* message) { return Dump({{"error", message}}); }

}  // namespace

std::string JobJson(const JobKind& kind, const Settings& settings, const std::string& inputs) {
  return Dump(
      {{"farstep", Version()}, {"kind", kind.name}, {"settings", settings}, {"inputs", inputs}});
}

std::string RunJob(const std::string& job, JobContext& context) {
  try {
    return Dump(ResultJson(Json::parse(job), context));
  } catch (const std::bad_alloc&) {
    return ErrorJson("Out of memory. Use less data, a smaller model or fewer threads.");
  } catch (const Json::exception& error) {
    return ErrorJson(error.what());
  } catch (const std::invalid_argument& error) {
    return ErrorJson(error.what());
  } catch (const std::runtime_error& error) {
    return ErrorJson(error.what());
  }
}

Metrics ReadResult(const std::string& result, const std::string& job) {
  try {
    const Json json = Json::parse(result);
    if (json.contains("error")) throw std::runtime_error(json.at("error").get<std::string>());
    if (Dump(json.at("job")) != job) throw std::runtime_error("The result is of another job.");
    Metrics metrics;
    for (const Json& item : json.at("metrics")) {
      Metric& metric = metrics.emplace_back();
      item.at("name").get_to(metric.name);
      item.at("channel").get_to(metric.channel);
      metric.x = ReadNumbers(item.at("x"));
      metric.y = ReadNumbers(item.at("y"));
      if (metric.y.size() != std::max<std::size_t>(metric.x.size(), 1)) {
        throw std::runtime_error("The result has a curve of the wrong length.");
      }
    }
    return metrics;
  } catch (const Json::exception& error) {
    throw std::runtime_error(fmt::format("The result is damaged: {}.", error.what()));
  }
}

}  // namespace internal

StudyWorker::StudyWorker(const Extensions& extensions)
    : context_(std::make_shared<internal::JobContext>(extensions)) {}

std::string StudyWorker::Run(const std::string& job) const {
  return internal::RunJob(job, *context_);
}

std::string StudyJson(const StudyResult& result) {
  using internal::Json;
  Json json = {{"jobs", result.jobs},     {"reused", result.reused},
               {"ran", result.ran},       {"failures", result.failures},
               {"notes", result.notes},   {"interrupted", result.interrupted},
               {"report", result.report}, {"parts", Json::array()}};
  for (const StudyPart& part : result.parts) {
    Json tables = Json::array();
    for (const ResultTable& table : part.tables) {
      tables.push_back({{"title", table.title}, {"cells", table.cells}});
    }
    json["parts"].push_back(
        {{"name", part.name}, {"title", part.title}, {"csv", part.csv}, {"tables", tables}});
  }
  return internal::Dump(json, 2) + '\n';
}

}  // namespace farstep
