// StateSpace as operations. It is the only part of the lowering that knows what an angle or a
// quaternion is, and tests hold each function to its namesake there.
#ifndef FARSTEP_EXPORT_LOWERED_SPACE_H_
#define FARSTEP_EXPORT_LOWERED_SPACE_H_

#include <span>
#include <string>
#include <vector>

#include "data/state_space.h"
#include "export/program.h"

namespace farstep::internal {

class LoweredSpace {
 public:
  explicit LoweredSpace(const StateSpace& space);

  [[nodiscard]] Value Normalize(Value state) const;
  [[nodiscard]] Value WrapLike(std::span<const double> lowest, std::span<const double> highest,
                               Value state) const;
  // Neither centred nor scaled.
  [[nodiscard]] Value Features(Value state) const;
  [[nodiscard]] Value Plus(Value state, Value change) const;
  [[nodiscard]] Value Minus(Value to, Value from) const;
  [[nodiscard]] Value Mean(const std::vector<Value>& states) const;

  [[nodiscard]] std::vector<std::string> ChannelNames() const;

 private:
  // Where the blocks of one kind lie. All of them go through each operation together, so a list
  // has the first element of every block, then the second of every block, and so on.
  struct Group {
    Indices columns;
    Indices channels;
    Indices features;
  };

  const StateSpace* space_;
  Group reals_;
  Group angles_;
  Group quaternions_;
  std::vector<double> periods_;
  std::vector<double> radians_;  // In one unit of each angle.
};

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_LOWERED_SPACE_H_
