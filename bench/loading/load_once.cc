// Loads the columns s* and a* of one log, and prints the bytes of numbers that it then holds.
#include <fmt/core.h>

#include <cstddef>
#include <cstdio>
#include <exception>

#include "farstep/load.h"

int main(int argc, char** argv) try {
  const farstep::Dataset data =
      farstep::Load({argv + 1, argv + argc}, {.state = {"s*"}, .action = {"a*"}});
  std::size_t values = 0;
  for (const farstep::Episode& episode : data.episodes)
    values += episode.states.size() + episode.actions.size();
  fmt::print("{}\n", values * sizeof(double));
  return 0;
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
