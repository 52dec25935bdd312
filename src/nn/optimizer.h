// Turning a batch's backward passes into a change of weights.
#ifndef FARSTEP_NN_OPTIMIZER_H_
#define FARSTEP_NN_OPTIMIZER_H_

#include <cstddef>
#include <span>
#include <vector>

#include "base/team.h"
#include "farstep/settings.h"
#include "nn/backward.h"
#include "nn/network.h"
#include "nn/soap.h"

namespace farstep::internal {

// `passes` are the blocks of one batch. They are summed in order, whatever the team.
class NetworkOptimizer {
 public:
  using Passes = std::span<const BackwardPass* const>;

  NetworkOptimizer(Network& network, Optimizer kind);

  // Stores the gradient, laid out like the weights, and returns its squared norm.
  double Gather(Passes passes, Team& team);
  [[nodiscard]] const Floats& gradient() const { return gradient_; }
  Floats& gradient() { return gradient_; }
  // Steps along the gathered gradient times `scale`.
  void Apply(double rate, double decay, float scale, Team& team);

  // Adam alone: forms the gradient piece by piece and uses it from the cache, never storing it.
  void GatherAndApply(Passes passes, double rate, double decay, Team& team);

  // Adam alone: each update also moves `average`, of the same shape, by `share` of the way to the
  // new weights. That network is for forward passes only.
  void KeepAverage(Network& average, double share);

  // Adam alone: saves or restores what it has learned.
  template <class Archive>
  void Transfer(Archive& archive) {
    archive.Plain(updates_);
    for (Floats* moment : {&mean_, &square_}) archive.Plain(moment->data(), moment->size());
  }

 private:
  struct Piece {
    std::size_t layer;
    std::size_t first_row;
    std::size_t rows;
    std::size_t offset;
    std::size_t size;
  };

  template <class Visit>
  void ForPieces(Team& team, const Visit& visit);
  void ApplyAdamTo(const Piece& piece, const AdamStep& step, const float* gradient);

  Network* network_;
  Network* average_ = nullptr;
  float average_share_ = 0;
  std::size_t updates_ = 0;
  std::vector<Piece> pieces_;
  Floats gradient_;
  Floats mean_;
  Floats square_;
  std::vector<Soap> soap_;  // By layer.
};

}  // namespace farstep::internal

#endif  // FARSTEP_NN_OPTIMIZER_H_
