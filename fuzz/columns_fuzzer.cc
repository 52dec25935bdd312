// Drives the logic of time, joins and episodes with numbers that text would seldom reach.
#include <algorithm>
#include <array>
#include <limits>
#include <vector>

#include "harness.h"

namespace {

double NumberFor(std::uint8_t byte) {
  using Limits = std::numeric_limits<double>;
  constexpr std::array kExtremes = {Limits::quiet_NaN(),
                                    Limits::infinity(),
                                    Limits::max(),
                                    Limits::lowest(),
                                    Limits::denorm_min(),
                                    1e-200,
                                    1.7e18,
                                    1e9};
  return byte < 248 ? 0.01 * byte : kExtremes[byte - 248];
}

}  // namespace

// The first byte chooses the options, and each further four are a row.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size < 5) return 0;
  std::vector<double> cells((size - 1) / 4 * 4);
  std::ranges::transform(std::span(data + 1, cells.size()), cells.begin(), NumberFor);
  const auto column = [&](const char* name, std::size_t index) {
    return farstep::Column{.name = name, .numbers = std::span(cells).subspan(index), .stride = 4};
  };
  const auto chosen = [&](int bit) { return ((data[0] >> bit) & 1) != 0; };
  std::vector<farstep::NamedColumns> tables = {{.columns = {column("t", 0), column("x", 1)}}};
  if (chosen(0)) {
    tables.push_back({.columns = {column("t", 3), column("u", 2)}});
  } else {
    constexpr std::array kMarkers = {"episode", "done", "next_x", "unused"};
    tables[0].columns.push_back(column("u", 2));
    tables[0].columns.push_back(column(kMarkers[data[0] >> 6], 3));
  }
  farstep::LoadOptions options;
  if (chosen(1)) options.step = chosen(2) ? 0.01 : 0.035;
  const std::optional<std::size_t> known_rows =
      chosen(3) ? std::optional<std::size_t>(2) : std::nullopt;
  farstep::ExpectSoundOrRefused(
      [&] {
        return farstep::LoadColumnsMatching(tables, {.state = {"x"}, .action = {"u"}}, options,
                                            known_rows);
      },
      known_rows);
  return 0;
}
