// The learner whose error decides how large a planted cause is.
#ifndef FARSTEP_BENCH_DIAGNOSIS_REFERENCE_H_
#define FARSTEP_BENCH_DIAGNOSIS_REFERENCE_H_

#include <cstddef>

#include "diagnosis/plants.h"
#include "farstep/data.h"

namespace farstep::bench {

// Fits a cubic polynomial to single steps of `training` by least squares. Returns its RMS error
// after `steps` on `test`, in the clean plant's spreads.
[[nodiscard]] double ReferenceError(const Plant& plant, const Dataset& training,
                                    const Dataset& test, std::size_t steps);

}  // namespace farstep::bench

#endif  // FARSTEP_BENCH_DIAGNOSIS_REFERENCE_H_
