// For a program that does one of several things, chosen by its first argument.
#pragma once

#include <unistd.h>

#include <functional>
#include <map>
#include <string>

#include "check.h"

// The arguments after the scenario's name.
inline char **arguments;

inline int run_scenario(int argc, char **argv, const std::map<std::string, std::function<void()>> &scenarios) {
  EXPECT(argc >= 2 && scenarios.count(argv[1]));
  setvbuf(stdout, nullptr, _IOLBF, 0);
  arguments = argv + 2;
  scenarios.at(argv[1])();
  return 0;
}

// Says where the program is, and waits until the test creates a file of that name.
inline void checkpoint(const char *name) {
  std::puts(name);
  while (access(name, F_OK)) usleep(1000);
}
