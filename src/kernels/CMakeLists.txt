farstep_library(kernels PRIVATE hwy::hwy)
# Tiles need vectors of a known size, which rules out SVE. SSSE3 would only add build time.
set(unused "HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128")
if(NOT FARSTEP_AVX512)
  string(APPEND unused "|HWY_AVX3|HWY_AVX3_DL")
endif()
target_compile_definitions(farstep_kernels
                           PUBLIC "$<BUILD_INTERFACE:HWY_DISABLED_TARGETS=(${unused})>")
