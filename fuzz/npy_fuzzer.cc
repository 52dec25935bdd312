#include "harness.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  farstep::LoadAsFile({data, size}, "x.npy");
  return 0;
}
