// Any bytes are refused, or give a policy that acts within its bounds, exports, and can be saved
// and read again. The filter inside is a model file, which has a fuzzer of its own.
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/policy.h"
#include "model/archive.h"

namespace farstep {
namespace {

constexpr std::size_t kBodyAt = 16;
constexpr std::size_t kFilterAt = 24;

// Of the file that is `size` bytes from `first`, as far as the bytes go.
void RepairChecksum(std::string& bytes, std::size_t first, std::size_t size) {
  const std::string_view file = std::string_view(bytes).substr(first, size);
  if (file.size() < kBodyAt) return;
  const std::uint32_t sum = internal::Checksum(file.substr(kBodyAt));
  std::memcpy(&bytes[first + kBodyAt - sizeof(sum)], &sum, sizeof(sum));
}

void Use(const Policy& policy) {
  const std::string saved = policy.ToBytes();
  if (Policy::FromBytes(saved).ToBytes() != saved) std::abort();
  PolicyRunner runner(policy, 0);
  for (const double value : {0.5, -2.0, 1e30}) {
    const auto action = runner.Act(std::vector(policy.schema().state.size(), value));
    for (std::size_t k = 0; k < action.size(); ++k) {
      if (!(action[k] >= policy.action_low()[k] && action[k] <= policy.action_high()[k])) {
        std::abort();
      }
    }
  }
  if (Export(policy).size() != 2) std::abort();
}

}  // namespace
}  // namespace farstep

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(data, data + size);
  if (size >= farstep::kFilterAt) {
    std::uint64_t filter_size = 0;
    std::memcpy(&filter_size, &bytes[farstep::kBodyAt], sizeof(filter_size));
    farstep::RepairChecksum(bytes, farstep::kFilterAt, filter_size);
    farstep::RepairChecksum(bytes, 0, size);
  }
  try {
    farstep::Use(farstep::Policy::FromBytes(bytes));
  } catch (const std::runtime_error&) {
    return 0;
  }
  return 0;
}
