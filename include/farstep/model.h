// A fitted model: saving, loading and forecasting.
#ifndef FARSTEP_MODEL_H_
#define FARSTEP_MODEL_H_

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/data.h"

namespace farstep {
namespace internal {
struct Ensemble;
}  // namespace internal

// As a horizon: a free run to the end of each episode.
inline constexpr int kAllSteps = std::numeric_limits<int>::max();

enum class Propagation {
  kExpectation,  // The mean forecast.
  kTs1,          // A sample that takes a member at random at every step.
  kTsInfinity,   // A sample that stays with one member.
};

struct PredictOptions {
  Propagation propagation = Propagation::kExpectation;
  std::uint64_t seed = 0;  // Decides the samples. Each window gets a different one.
  bool bands = true;
  int threads = 0;  // 0 uses every core.
  // Called on the calling thread, several times a second. An exception from it ends the call.
  std::function<void()> poll;
};

// Windows of equal shape to forecast, row-major. The last past row is the current one.
struct Query {
  std::size_t windows = 1;
  std::size_t past_rows = 1;
  std::size_t horizon = 1;
  std::span<const double> past_states;  // [windows][past_rows][states]
  // [windows][past_rows - 1 + horizon][actions], starting at the first past row.
  std::span<const double> actions;
};

struct Forecast {
  std::size_t windows = 0;
  std::size_t horizon = 0;
  std::vector<double> states;  // [windows][horizon][states], from one step ahead.
  // [windows][horizon][outputs]. Entry j belongs to the row of future action j, as a reward does.
  std::vector<double> outputs;
  // 90% bands for the logged states, shaped like `states`. Empty for a model without bands, and
  // NaN past the last calibrated step.
  std::vector<double> low;
  std::vector<double> high;
  // For each window, the index into Schema::state followed by Schema::action of a given value
  // that lies outside the training data.
  std::vector<std::optional<std::size_t>> outside;
};

// Immutable, cheap to copy, and safe to share between threads.
class Model {
 public:
  explicit Model(std::shared_ptr<const internal::Ensemble> ensemble);

  // A damaged, cut-off or newer file throws std::runtime_error. `name` is used in messages.
  [[nodiscard]] static Model Load(const std::filesystem::path& path);
  [[nodiscard]] static Model FromBytes(std::string_view bytes, const std::string& name = "model");
  // Replaces `path` atomically.
  void Save(const std::filesystem::path& path) const;
  [[nodiscard]] std::string ToBytes() const;

  [[nodiscard]] const Schema& schema() const;
  [[nodiscard]] const std::string& description() const;
  // The most rows before the current one that a forecast uses.
  [[nodiscard]] int history() const;
  // The horizon that it was fitted for, or kAllSteps.
  [[nodiscard]] int horizon() const;

  // A forecast that diverges holds non-finite values.
  [[nodiscard]] Forecast Predict(const Query& query, const PredictOptions& options = {}) const;

  // Forecasts each episode from row `start` (from 0), for `horizon` steps or kAllSteps, as one
  // window each. States after that row are never read. Here entry j of the outputs belongs to the
  // same row as entry j of the states, and is NaN where that row has no action.
  [[nodiscard]] std::vector<Forecast> Predict(const Dataset& data, std::size_t start, int horizon,
                                              const PredictOptions& options = {}) const;

  [[nodiscard]] const internal::Ensemble& ensemble() const { return *ensemble_; }

 private:
  std::shared_ptr<const internal::Ensemble> ensemble_;
};

}  // namespace farstep

#endif  // FARSTEP_MODEL_H_
