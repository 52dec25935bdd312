// How far to trust a model, from data that took no part in fitting it.
#ifndef FARSTEP_EVALUATE_CALIBRATION_H_
#define FARSTEP_EVALUATE_CALIBRATION_H_

#include <cstddef>
#include <vector>

#include "base/team.h"
#include "data/windows.h"
#include "farstep/fit.h"
#include "model/ensemble.h"

namespace farstep::internal {

// A 90% band needs nine independent errors (Vovk et al., 2005).
inline constexpr std::size_t kLeastIndependentWindows = 9;

// Split conformal bands for the ensemble's horizon, for several lengths of history. They stop at
// the last step for which `segments` hold enough windows that do not overlap.
[[nodiscard]] std::vector<BandTable> CalibrateBands(const Ensemble& ensemble,
                                                    const Segments& segments, Team& team);

// `channels` come with their tolerances, in the order of ChannelNames. Those with a tolerance of 0
// are left out.
[[nodiscard]] Trust MeasureTrust(const Ensemble& ensemble, const Segments& segments,
                                 std::vector<ChannelTrust> channels, Team& team);

}  // namespace farstep::internal

#endif  // FARSTEP_EVALUATE_CALIBRATION_H_
