// A system that changes another.
#ifndef FARSTEP_SYSTEMS_WRAPPER_H_
#define FARSTEP_SYSTEMS_WRAPPER_H_

#include <memory>
#include <utility>

#include "farstep/system.h"

namespace farstep::internal {

class SystemWrapper : public System {
 public:
  explicit SystemWrapper(std::unique_ptr<System> inner)
      : inner_(std::move(inner)), info_(inner_->info()) {}

  [[nodiscard]] const SystemInfo& info() const override { return info_; }
  [[nodiscard]] Feedback OwnController(std::uint64_t seed) const override {
    return inner_->OwnController(seed);
  }
  [[nodiscard]] bool Settled() const override { return inner_->Settled(); }

 protected:
  System& inner() const { return *inner_; }
  SystemInfo& changed_info() { return info_; }

 private:
  std::unique_ptr<System> inner_;
  SystemInfo info_;
};

// Reaches the options' sample rate by holding each action for a whole number of steps.
[[nodiscard]] std::unique_ptr<System> HoldActions(std::unique_ptr<System> system,
                                                  const SystemOptions& options);

}  // namespace farstep::internal

#endif  // FARSTEP_SYSTEMS_WRAPPER_H_
