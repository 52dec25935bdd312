// The geometry of the logged state. No other file knows what an angle or a quaternion is.
#ifndef FARSTEP_DATA_STATE_SPACE_H_
#define FARSTEP_DATA_STATE_SPACE_H_

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "farstep/data.h"

namespace farstep::internal {

// A state is `size()` columns in the user's units. A change of state is `tangent_size()` channels:
// one for a real or an angle, and a body-frame rotation vector for a quaternion. Gradients with
// respect to a state are in those channels too.
//
// Arrays are [rows][lanes], a state to a lane. Results must not overlap inputs unless stated.
class StateSpace {
 public:
  enum class Kind { kReal, kAngle, kQuaternion };
  struct Block {
    Kind kind = Kind::kReal;
    std::string name;
    std::array<std::size_t, 4> columns{};
    std::size_t channel = 0;  // Its first.
    std::size_t feature = 0;  // Its first.
    double period = 0;        // Of an angle.

    [[nodiscard]] bool real() const { return kind == Kind::kReal; }
    [[nodiscard]] std::size_t size() const { return kind == Kind::kQuaternion ? 4 : 1; }
    [[nodiscard]] std::size_t channels() const { return kind == Kind::kQuaternion ? 3 : 1; }
    [[nodiscard]] std::size_t features() const {
      return kind == Kind::kQuaternion ? 9 : 1 + static_cast<std::size_t>(kind == Kind::kAngle);
    }
  };

  // Throws std::invalid_argument if an angle or quaternion is not made of distinct state columns.
  explicit StateSpace(const Schema& schema);

  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  [[nodiscard]] const Block& BlockOfChannel(std::size_t channel) const;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t tangent_size() const { return tangent_size_; }
  [[nodiscard]] std::size_t feature_size() const { return feature_size_; }
  // All zeros, with the identity for each rotation.
  [[nodiscard]] std::vector<double> Zero() const;

  // Gives each quaternion unit norm.
  void Normalize(double* state, std::size_t lanes) const;
  // Moves the angles of one state by whole turns into the range that the logs use, which `lowest`
  // and `highest` give by column. Angles logged without wrapping are left alone.
  void WrapLike(std::span<const double> lowest, std::span<const double> highest,
                double* state) const;

  // (f - center) * gain, where f is a real, an angle's cosine and sine, or a rotation matrix.
  template <class Real>
  void Features(const double* state, const double* center, const double* gain, Real* features,
                std::size_t lanes) const;
  // Adds to `state_gradient`.
  void FeaturesAdjoint(const double* state, const double* gain, const float* feature_gradient,
                       float* state_gradient, std::size_t lanes) const;

  // sum = state ⊞ change. `sum` may be `state`.
  void Plus(const double* state, const double* change, double* sum, std::size_t lanes) const;
  // Turns `gradient` from the sum's into the state's, and writes the change's.
  void PlusAdjoint(const double* change, float* gradient, float* change_gradient,
                   std::size_t lanes) const;

  // change = to ⊟ from, the short way round.
  void Minus(const double* to, const double* from, double* change, std::size_t lanes) const;
  // Adds to `from_gradient`.
  void MinusAdjoint(const double* change, const float* change_gradient, float* from_gradient,
                    std::size_t lanes) const;

  // to - from by column, with angles wrapped and the quaternion `to` given the nearer sign.
  void Difference(const double* to, const double* from, double* difference,
                  std::size_t lanes) const;
  // The size of a block's Difference in one lane. For a quaternion it is the angle in radians.
  [[nodiscard]] static double Distance(const Block& block, const double* difference,
                                       std::size_t lane, std::size_t lanes);

  // Adds weight * distance^2 from the one state `target`. For quaternions an angle t apart, the
  // distance is 4 sin(t / 4), which is within 3% of t up to a quarter turn.
  static void AddSquaredDistance(const Block& block, const double* state, const double* target,
                                 double weight, double* sums, std::size_t lanes);

  // The arithmetic, circular or chordal mean of each block.
  void Mean(std::span<const double* const> states, double* mean, std::size_t lanes) const;

 private:
  std::vector<Block> blocks_;
  std::size_t size_;
  std::size_t tangent_size_ = 0;
  std::size_t feature_size_ = 0;
};

}  // namespace farstep::internal

#endif  // FARSTEP_DATA_STATE_SPACE_H_
