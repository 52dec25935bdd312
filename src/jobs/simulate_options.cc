#include "jobs/option_table.h"

namespace farstep::internal {

Table SystemTable() { return {}; }

Table SimulateTable() {
  using enum Option::Form;
  constexpr auto kSimulate = &Options::simulate;
  Table table;
  Add(table, "Files", {Out("FILE", "Gets the CSV (default: standard output)")});
  Add(table, "Simulation",
      {{"episodes", "N", kOne, Set(kSimulate, &SimulateOptions::episodes),
        "How many to run (default: 10)"},
       {"steps", "N", kOne, Set(kSimulate, &SimulateOptions::steps),
        "The most steps in each (default: 200)"}});
  Add(table, "Running", {Seed(), Quiet()});
  return table;
}

}  // namespace farstep::internal
