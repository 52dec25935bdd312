#include <iostream>

#include "farstep/cli.h"

int main(int argc, char** argv) {
  return farstep::RunCommandLine({argv + 1, argv + argc}, std::cout, std::cerr);
}
