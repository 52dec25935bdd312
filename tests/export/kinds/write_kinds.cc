// Writes NAME.farstep for every kind of model, and NAME.json with a query and its forecast in C++.
#include <iostream>
#include <nlohmann/json.hpp>

#include "base/files.h"
#include "export/kinds/kinds.h"
#include "support/logs.h"

int main() try {
  namespace internal = farstep::internal;
  for (const auto& [name, logs, model] : internal::EveryKind()) {
    const farstep::Query query = internal::FirstWindow(logs, model.history() + 1, 50);
    const farstep::Forecast forecast = model.Predict(query);
    const nlohmann::json record = {{"past_states", query.past_states},
                                   {"actions", query.actions},
                                   {"logged_states", logs.episodes.front().states},
                                   {"logged_outputs", logs.episodes.front().outputs},
                                   {"states", forecast.states},
                                   {"outputs", forecast.outputs}};
    model.Save(name + ".farstep");
    internal::WriteFileAtomically(name + ".json", record.dump());
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
