// Calibrated error bands, as a model stores and applies them.
#ifndef FARSTEP_MODEL_BANDS_H_
#define FARSTEP_MODEL_BANDS_H_

#include <cstddef>
#include <span>
#include <vector>

namespace farstep::internal {

inline constexpr double kBandLevel = 0.9;

// Half-widths for forecasts that start from at least `past_rows` rows.
struct BandTable {
  std::size_t past_rows = 1;
  std::size_t steps = 0;
  std::vector<double> widths;  // [steps][states]
};

// The table for the longest past that `past_rows` covers, or null. Tables are by rising past.
[[nodiscard]] const BandTable* FindBands(const std::vector<BandTable>& tables,
                                         std::size_t past_rows);

// Writes the band around one window's forecast, and NaN past the table's last step.
void ApplyBands(const BandTable& table, std::span<const double> states, double* low, double* high);

}  // namespace farstep::internal

#endif  // FARSTEP_MODEL_BANDS_H_
