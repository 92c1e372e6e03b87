// The callback runs after the work before it and holds up the work after it, but not the caller.
#include <unistd.h>

#include <atomic>

#include "launcher.h"

int main() {
  static std::atomic<bool> returned, called;
  const Launcher launcher;
  hipStream_t stream;
  CHECK(hipStreamCreate(&stream));
  launcher.launch(1, 1, stream, 1'000'000);
  const auto wait_for_caller = [](hipStream_t, hipError_t, void *) {
    while (!returned) usleep(100);
    called = true;
  };
  CHECK(hipStreamAddCallback(stream, wait_for_caller, nullptr, 0));
  launcher.launch(2, 1, stream);
  returned = true;
  CHECK(hipStreamSynchronize(stream));
  EXPECT(called);
}
