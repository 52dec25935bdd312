// Memory as the kernels want it.
#ifndef FARSTEP_KERNELS_BUFFER_H_
#define FARSTEP_KERNELS_BUFFER_H_

#include <cstddef>
#include <new>
#include <vector>

// Compiles a function of plain loops for each x86 vector width, and picks one at load time.
#if !defined(__x86_64__) || !defined(__linux__) || __GNUC__ < 12 || defined(__SANITIZE_THREAD__)
#define FARSTEP_VECTORIZED
#elif defined(FARSTEP_NO_AVX512)
#define FARSTEP_VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define FARSTEP_VECTORIZED \
  __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#endif

namespace farstep::internal {

// Floats in the widest vector. Kernels work on whole multiples of it on every target.
inline constexpr std::size_t kVector = 16;

constexpr std::size_t CeilDivide(std::size_t count, std::size_t unit) {
  return (count + unit - 1) / unit;
}
constexpr std::size_t Padded(std::size_t count) { return CeilDivide(count, kVector) * kVector; }

// Rows that lie a multiple of 512 bytes apart would crowd into a few cache sets.
constexpr std::size_t RowStride(std::size_t columns) {
  return Padded(columns) % 128 == 0 ? Padded(columns) + kVector : Padded(columns);
}

template <class T>
struct CacheLineAllocator {
  // NOLINTBEGIN(readability-identifier-naming)
  using value_type = T;
  static constexpr std::align_val_t kLine{64};
  CacheLineAllocator() = default;
  template <class U>
  explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}
  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(Padded(count) * sizeof(T), kLine));
  }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, kLine); }
  // NOLINTEND(readability-identifier-naming)
  bool operator==(const CacheLineAllocator&) const = default;
};

using Floats = std::vector<float, CacheLineAllocator<float>>;
using Doubles = std::vector<double, CacheLineAllocator<double>>;

}  // namespace farstep::internal

#endif  // FARSTEP_KERNELS_BUFFER_H_
