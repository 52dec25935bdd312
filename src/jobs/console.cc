#include "jobs/console.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "report/text.h"

namespace farstep::internal {
namespace {

std::atomic<bool> interrupted = false;

}  // namespace

void Console::Result(std::string_view text) {
  if (!(*out_ << text << std::flush)) throw std::runtime_error("Cannot write to standard output.");
}

void Console::Say(std::string_view line) { Show(Printable(line) + '\n'); }

void Console::Show(std::string_view text) { *err_ << text << std::flush; }

std::size_t Console::Columns() const {
  const char* terminal = std::getenv("TERM");
  const bool dumb = terminal != nullptr && std::string_view(terminal) == "dumb";
  winsize size{};
  if (err_ != &std::cerr || dumb || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

InterruptGuard::InterruptGuard() {
  interrupted = false;
  struct sigaction action{};
  action.sa_handler = [](int /*signal*/) { interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, &previous_);
}

InterruptGuard::~InterruptGuard() { sigaction(SIGINT, &previous_, nullptr); }

bool InterruptGuard::Interrupted() { return interrupted; }

}  // namespace farstep::internal
