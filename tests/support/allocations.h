// Counts allocations. One file of a test program may include it.
#ifndef FARSTEP_TESTS_SUPPORT_ALLOCATIONS_H_
#define FARSTEP_TESTS_SUPPORT_ALLOCATIONS_H_

#include <atomic>
#include <cstdlib>
#include <new>

inline std::atomic<std::size_t> allocations = 0;

// NOLINTBEGIN(misc-definitions-in-headers)
// The other forms of new call these two.
[[gnu::noinline]] void* operator new(std::size_t size) {
  ++allocations;
  return std::malloc(size);
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  return std::aligned_alloc(static_cast<std::size_t>(alignment), size);
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/,
                                       std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}
// NOLINTEND(misc-definitions-in-headers)

#endif  // FARSTEP_TESTS_SUPPORT_ALLOCATIONS_H_
