// Unit quaternions (w, x, y, z) and rotation vectors.
#ifndef FARSTEP_DATA_ROTATION_H_
#define FARSTEP_DATA_ROTATION_H_

#include <array>
#include <cmath>

#include "kernels/elementary.h"

namespace farstep::internal {

using Vector3 = std::array<double, 3>;
using Vector4 = std::array<double, 4>;

inline double Dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
inline double Dot(const Vector4& a, const Vector4& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}
inline Vector3 Cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
inline Vector4 Scaled(const Vector4& q, double by) {
  return {q[0] * by, q[1] * by, q[2] * by, q[3] * by};
}
inline Vector4 Normalized(const Vector4& q) { return Scaled(q, 1 / std::sqrt(Dot(q, q))); }
inline Vector4 Conjugate(const Vector4& q) { return {q[0], -q[1], -q[2], -q[3]}; }
// The one of q and -q, which are the same rotation, that is nearer to `near`.
inline Vector4 Aligned(const Vector4& q, const Vector4& near) {
  return Scaled(q, std::copysign(1.0, Dot(q, near)));
}

inline Vector4 Compose(const Vector4& a, const Vector4& b) {
  return {a[0] * b[0] - a[1] * b[1] - a[2] * b[2] - a[3] * b[3],
          a[0] * b[1] + a[1] * b[0] + a[2] * b[3] - a[3] * b[2],
          a[0] * b[2] - a[1] * b[3] + a[2] * b[0] + a[3] * b[1],
          a[0] * b[3] + a[1] * b[2] - a[2] * b[1] + a[3] * b[0]};
}

// The rows of the rotation matrix.
inline std::array<Vector3, 3> Matrix(const Vector4& q) {
  const auto [w, x, y, z] = q;
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)},
           {2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)},
           {2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)}}};
}

// g + a (v x g) + b (v x (v x g)), the form of a rotation and of each of its Jacobians.
inline Vector3 Rodrigues(const Vector3& v, double a, double b, const Vector3& g) {
  const Vector3 once = Cross(v, g);
  const Vector3 twice = Cross(v, once);
  return {g[0] + a * once[0] + b * twice[0], g[1] + a * once[1] + b * twice[1],
          g[2] + a * once[2] + b * twice[2]};
}

// The functions of t = |v| in Rodrigues' formulas. Their series avoid 0 / 0, and are exact to
// rounding for the small turns of one step.
struct Turn {
  explicit Turn(double square) {
    const bool small = square < 0.01;
    const double t = std::sqrt(square);
    const double inverse = 1 / (small ? 1 : t);
    const SineAndCosine wave = SinCos(t);
    sine = small ? TaylorSum<1, 2, 5>(-square) : wave.sine * inverse;
    versine = small ? TaylorSum<2, 2, 5>(-square) : (1 - wave.cosine) * inverse * inverse;
    remainder = small ? TaylorSum<3, 2, 4>(-square) : (1 - sine) * inverse * inverse;
  }
  double sine;       // sin t / t
  double versine;    // (1 - cos t) / t^2
  double remainder;  // (t - sin t) / t^3
};

inline Vector4 Exp(const Vector3& v) {
  const double half_square = Dot(v, v) / 4;
  const Turn half(half_square);
  const double k = half.sine / 2;
  return {1 - half.versine * half_square, k * v[0], k * v[1], k * v[2]};
}

// The shorter rotation vector. `q` need not have unit norm.
inline Vector3 Log(const Vector4& q) {
  const double sine = std::sqrt(q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
  const double k = sine < 1e-12 ? 2 / q[0] : 2 * std::atan(sine / q[0]) / sine;
  return {k * q[1], k * q[2], k * q[3]};
}

}  // namespace farstep::internal

#endif  // FARSTEP_DATA_ROTATION_H_
