// Any bytes are refused, or give a model that forecasts and can be saved and read again.
#include <zlib.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/model.h"

namespace farstep {
namespace {

constexpr std::size_t kChecksumAt = 12;
constexpr std::size_t kBodyAt = 16;
constexpr std::size_t kHeaderAt = 24;
constexpr std::size_t kMostPadding = 4096;

void RepairChecksum(std::string& bytes) {
  const std::uint32_t sum =
      crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data() + kBodyAt), bytes.size() - kBodyAt);
  std::memcpy(&bytes[kChecksumAt], &sum, sizeof(sum));
}

// Ends the header at its closing brace.
void RepairHeaderSize(std::string& bytes) {
  std::uint64_t size = 0;
  for (int depth = 0; kHeaderAt + size < bytes.size();) {
    const char letter = bytes[kHeaderAt + size++];
    if (letter == '{') ++depth;
    if (letter == '}' && --depth == 0) break;
  }
  std::memcpy(&bytes[kBodyAt], &size, sizeof(size));
}

// With `resize`, it looks for the length that the header asks for, so that changed shapes load too.
std::optional<Model> Load(const std::string& bytes, bool resize) {
  std::size_t low = kHeaderAt;
  std::size_t high = bytes.size() + kMostPadding;
  for (std::size_t size = bytes.size(); low <= high; size = (low + high) / 2) {
    std::string resized = bytes;
    resized.resize(size, '?');  // As a float or a double, a number below 1.
    RepairChecksum(resized);
    try {
      return Model::FromBytes(resized);
    } catch (const std::runtime_error& error) {
      const std::string_view message = error.what();
      const bool too_long = message.find("after its end") != std::string_view::npos;
      if (!resize || (!too_long && message.find("ends early") == std::string_view::npos)) break;
      (too_long ? high : low) = too_long ? size - 1 : size + 1;
    }
  }
  return {};
}

void Use(const Model& model) {
  constexpr std::size_t kWindows = 5;
  constexpr std::size_t kRows = 3;
  const std::vector<double> states(kWindows * kRows * model.schema().state.size(), 0.5);
  const std::vector<double> actions(kWindows * (2 * kRows - 1) * model.schema().action.size(), -1);
  for (const auto propagation : {Propagation::kExpectation, Propagation::kTs1}) {
    const Forecast forecast = model.Predict({kWindows, kRows, kRows, states, actions},
                                            {.propagation = propagation, .threads = 1});
    if (forecast.states.size() != states.size()) std::abort();
  }
  const std::string saved = model.ToBytes();
  if (Model::FromBytes(saved).ToBytes() != saved) std::abort();
}

}  // namespace
}  // namespace farstep

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string bytes(data, data + size);
  if (size < farstep::kHeaderAt) bytes.resize(farstep::kHeaderAt);
  // The checksum is overwritten, so its bits are free to choose the repairs.
  const auto choices = static_cast<unsigned char>(bytes[farstep::kChecksumAt]);
  if ((choices & 7U) != 0) farstep::RepairHeaderSize(bytes);
  if (const auto model = farstep::Load(bytes, (choices & 0x18U) != 0)) farstep::Use(*model);
  return 0;
}
