#include "train/reference_loss.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "kernels/activation.h"

namespace farstep::internal {
namespace {

using Row = std::vector<double>;
using Kind = StateSpace::Kind;

Row Join(Row first, const Row& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

double Nonlinear(Activation activation, double x) {
  if (activation == Activation::kRelu) return std::max(x, 0.0);
  if (activation == Activation::kSilu) return x / (1 + std::exp(-x));
  return activation == Activation::kTanh ? std::tanh(x) : x * x * x / 6;
}

Row Perceptron(const Network& network, const double* weights, const Row& input) {
  Row x = Join(input, {1});
  Row y;
  for (std::size_t k = 0; k < network.layers().size(); ++k) {
    const Layer& layer = network.layers()[k];
    y.assign(layer.outputs, 0);
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t o = 0; o < y.size(); ++o)
        y[o] += x[i] * weights[layer.offset + i * layer.stride + o];
    }
    const bool skip = k + 2 == network.layers().size() && network.shape().linear_path;
    x = Join(skip ? input : Row(), {1});
    for (const double value : y) x.push_back(Nonlinear(network.shape().activation, value));
  }
  return y;
}

double Variance(double raw) {
  const double range = kMostLogVariance - kLeastLogVariance;
  const double at_zero = -kLeastLogVariance / range;
  const double logit = raw / (range * at_zero * (1 - at_zero)) + std::log(at_zero / (1 - at_zero));
  return std::exp(kLeastLogVariance + range / (1 + std::exp(-logit)));
}

Eigen::Quaterniond Rotation(const StateSpace::Block& block, const Row& s) {
  const auto& c = block.columns;
  return Eigen::Quaterniond(s[c[0]], s[c[1]], s[c[2]], s[c[3]]).normalized();
}

struct Reference {
  [[nodiscard]] Row StateInputs() const {
    Row features;
    for (const auto& block : model.space.blocks()) {
      const double value = s[block.columns[0]];
      if (block.kind == Kind::kReal) features.push_back(value);
      if (block.kind == Kind::kAngle) {
        const double radians = value * 2 * std::numbers::pi / block.period;
        features = Join(features, {std::cos(radians), std::sin(radians)});
      }
      for (int k = 0; k < 9 && block.kind == Kind::kQuaternion; ++k) {
        features.push_back(Rotation(block, s).toRotationMatrix()(k / 3, k % 3));
      }
    }
    for (std::size_t f = 0; f < features.size(); ++f) {
      features[f] = (features[f] - model.scaling.feature_center[f]) * model.scaling.feature_gain[f];
    }
    return Join(features, z);
  }

  void Move(const Row& change) {
    for (const auto& block : model.space.blocks()) {
      if (block.kind != Kind::kQuaternion) {
        s[block.columns[0]] += change[block.channel];
        continue;
      }
      const Eigen::Vector3d v(&change[block.channel]);
      const Eigen::Quaterniond q = Rotation(block, s) * Eigen::AngleAxisd(v.norm(), v.normalized());
      for (std::size_t k = 0; k < 4; ++k) s[block.columns[k]] = q.coeffs()[(k + 3) % 4];
    }
    for (double& value : z) value = std::clamp<double>(value, -kHiddenBound, kHiddenBound);
  }

  [[nodiscard]] Row Error(const double* logged) const {
    const Row y(logged, logged + s.size());
    Row error;
    for (const auto& block : model.space.blocks()) {
      const double difference = y[block.columns[0]] - s[block.columns[0]];
      if (block.kind == Kind::kReal) error.push_back(difference);
      if (block.kind == Kind::kAngle) error.push_back(std::remainder(difference, block.period));
      if (block.kind != Kind::kQuaternion) continue;
      const Eigen::AngleAxisd turn(Rotation(block, s).conjugate() * Rotation(block, y));
      for (int k = 0; k < 3; ++k) error.push_back(turn.angle() * turn.axis()[k]);
    }
    return error;
  }

  // Returns the head, with its targets in the user's units.
  Row Step(const double* action) {
    const Scaling& scaling = model.scaling;
    Row input = StateInputs();
    for (std::size_t c = 0; c < model.actions; ++c) {
      input.push_back((action[c] - scaling.action_center[c]) * scaling.action_gain[c]);
    }
    Row head = Perceptron(model.step, parameters, input);
    for (std::size_t k = 0; k < model.targets(); ++k) {
      head[k] = scaling.target_center[k] + scaling.target_scale[k] * head[k];
    }
    for (const auto& [channel, source, gain] : model.form.integrals) {
      head[channel] += gain * (s[model.space.BlockOfChannel(source).columns[0]] + head[source] / 2);
    }
    for (std::size_t k = 0; k < z.size(); ++k)
      z[k] += scaling.hidden_rate[k] * head[model.targets() + k];
    if (!model.form.delta) s = scaling.origin;
    Move(head);
    return head;
  }

  void Correct(const double* logged, std::size_t earlier_rows) {
    Row error = Error(logged);
    for (std::size_t c = 0; c < error.size(); ++c) error[c] /= model.scaling.innovation_scale[c];
    Row input = Join(model.form.corrector_hidden.empty() ? Row() : StateInputs(), error);
    for (const double value : error) input.push_back(value / static_cast<double>(earlier_rows + 1));
    Row gain = Perceptron(model.corrector, parameters + model.step.weights().size(), input);
    for (std::size_t c = 0; c < error.size(); ++c) gain[c] *= model.scaling.innovation_scale[c];
    for (std::size_t k = 0; k < z.size(); ++k) z[k] += gain[error.size() + k];
    Move(gain);
  }

  const Dynamics& model;
  const double* parameters;
  Row s;
  Row z;
};

double WindowLoss(const Dynamics& shape, const Row& parameters, const Window& window,
                  std::size_t past_rows, const LossWeights& weights) {
  const std::size_t n = shape.space.size();
  const std::size_t channels = shape.space.tangent_size();
  const auto noise = [&](std::size_t kind, std::size_t c) {
    return c < channels ? std::exp(parameters[parameters.size() - (3 - kind) * channels + c]) : 0;
  };
  Reference run{shape, parameters.data(), Row(window.states, window.states + n),
                Row(shape.form.hidden_state)};
  for (std::size_t row = 1; row < past_rows; ++row) {
    run.Step(window.actions + (row - 1) * shape.actions);
    run.Correct(window.states + row * n, row);
  }
  Row process;
  for (std::size_t c = 0; c < shape.targets(); ++c) process.push_back(noise(2, c) * noise(0, c));
  double loss = 0;
  for (std::size_t j = 0; j < window.steps; ++j) {
    const std::size_t row = past_rows - 1 + j;
    const Row head = run.Step(window.actions + row * shape.actions);
    Row error = run.Error(window.states + (row + 1) * n);
    for (std::size_t c = 0; c < shape.outputs; ++c) {
      error.push_back(window.outputs[row * shape.outputs + c] - head[channels + c]);
    }
    for (std::size_t c = 0; c < error.size(); ++c) {
      double term = std::pow(weights.gains()[c] * error[c], 2);
      if (shape.form.gaussian) {
        process[c] = noise(1, c) * process[c] + Variance(head[shape.variance_row() + c]);
        const double variance = process[c] + noise(0, c);
        term = term / variance + std::log(variance);
      } else if (const double k = std::pow(weights.softness()[c], 2); k > 0) {
        term = 2 * (std::sqrt(1 + k * term) - 1) / k;
      }
      loss += weights.steps()[j] * term / static_cast<double>(error.size());
    }
  }
  return loss;
}

}  // namespace

double ReferenceLoss(const Dynamics& shape, const Row& parameters, std::span<const Window> windows,
                     std::size_t past_rows, const LossWeights& weights) {
  double sum = 0;
  for (const Window& window : windows)
    sum += WindowLoss(shape, parameters, window, past_rows, weights);
  return sum / static_cast<double>(windows.size());
}

}  // namespace farstep::internal
