// For programs that show that a running collector does not disturb them.
#pragma once

#include <unistd.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "launcher.h"

inline std::string status_field(const std::filesystem::path &task, const std::string &field) {
  std::ifstream status(task / "status");
  for (std::string line; std::getline(status, line);)
    if (line.rfind(field + ":\t", 0) == 0) return line.substr(field.size() + 2);
  return "";
}

inline std::vector<std::filesystem::path> collector_threads() {
  std::vector<std::filesystem::path> threads;
  for (const auto &task : std::filesystem::directory_iterator("/proc/self/task"))
    if (status_field(task, "Name").rfind("hiptrace", 0) == 0) threads.push_back(task);
  return threads;
}

// Launches one kernel and, if traced, waits until Go has threads of its own.
inline void start_collector() {
  Launcher().launch();
  CHECK(hipDeviceSynchronize());
  if (!std::strstr(std::getenv("LD_PRELOAD"), "libhiptrace.so")) return;
  while (collector_threads().size() < 3) usleep(1000);
  usleep(50'000);
}
