farstep_library(
  diagnose
  SOURCES actions.cc bad_logs.cc coverage.cc duplicates.cc dynamics_checks.cc findings.cc
          forecaster.cc gaps.cc gauge.cc growth.cc hidden_state.cc inspect.cc noise.cc outliers.cc
          rotations.cc sample.cc sampling_rate.cc shifts.cc strays.cc surrogate.cc terms.cc
          test_range.cc
  USES train)
