// Another profiler that starts and stops in the middle of a run, as roctracer does. Prints its count of records.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>

#include "launcher.h"

static std::atomic<int> records;

static int on_activity(uint32_t domain, uint32_t operation, void *data) {
  if (domain != 2 || operation != 0) return -1;
  if (reinterpret_cast<uintptr_t>(data) > 1) ++records;
  return 0;
}

int main(int, char **argv) {
  const Launcher launcher;
  const auto launch = [&](unsigned phase) {
    for (unsigned i = 1; i <= 10; ++i) launcher.launch(i, phase);
    CHECK(hipDeviceSynchronize());
    usleep(50'000);
  };
  void *found = dlsym(dlopen(argv[1], RTLD_NOW), "hipRegisterTracerCallback");
  const auto register_callback = reinterpret_cast<void (*)(decltype(&on_activity))>(found);
  launch(1);
  register_callback(on_activity);
  launch(2);
  register_callback(nullptr);
  launch(3);
  std::printf("%d\n", records.load());
}
