// Running a test on each SIMD target that this machine has.
#ifndef FARSTEP_TESTS_SUPPORT_TARGETS_H_
#define FARSTEP_TESTS_SUPPORT_TARGETS_H_

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cstdint>

namespace farstep::internal {

class OnEachTarget : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

#define FARSTEP_ON_EACH_TARGET(suite)                                                           \
  INSTANTIATE_TEST_SUITE_P(Simd, suite, testing::ValuesIn(hwy::SupportedAndGeneratedTargets()), \
                           [](const auto& target) { return hwy::TargetName(target.param); })

}  // namespace farstep::internal

#endif  // FARSTEP_TESTS_SUPPORT_TARGETS_H_
