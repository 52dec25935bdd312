// The command line, shared by the native program and the Python package's script.
#ifndef FARSTEP_CLI_H_
#define FARSTEP_CLI_H_

#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "farstep/options.h"

namespace farstep {

[[nodiscard]] std::string_view Version();

// Runs `words`, which leave out the program's name. Results go to `out`; progress, warnings and
// errors go to `err`. It handles SIGINT while fitting. Returns the exit status: 0, 1 for a failure,
// 2 for a mistake in the command, or 130 for a fit that was interrupted and saved.
[[nodiscard]] int RunCommandLine(const std::vector<std::string>& words, std::ostream& out,
                                 std::ostream& err, const Extensions& extensions = {});

}  // namespace farstep

#endif  // FARSTEP_CLI_H_
