// The terminal or log that a command talks to.
#ifndef FARSTEP_JOBS_CONSOLE_H_
#define FARSTEP_JOBS_CONSOLE_H_

#include <csignal>
#include <cstddef>
#include <iosfwd>
#include <string_view>

namespace farstep::internal {

class Console {
 public:
  Console(std::ostream& out, std::ostream& err) : out_(&out), err_(&err) {}

  // Throws std::runtime_error if it could not be written, as on a full disk.
  void Result(std::string_view text);
  // A line beside the result, made safe for a terminal.
  void Say(std::string_view line);
  // Text beside the result, as it is.
  void Show(std::string_view text);
  // The width of the terminal that Show writes to, or 0 if it is none.
  [[nodiscard]] std::size_t Columns() const;

 private:
  std::ostream* out_;
  std::ostream* err_;
};

// While it lives, a first Ctrl-C is only recorded, and a second ends the process.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  [[nodiscard]] static bool Interrupted();

 private:
  struct sigaction previous_{};
};

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_CONSOLE_H_
