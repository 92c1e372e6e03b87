// Has kernels, which are registered at load, but never calls HIP. Prints what a tracer might have added.
#include <hip/hip_runtime.h>

#include "collector.h"

__global__ void never_launched() {}

int main() {
  for (const char *field : {"Threads", "SigCgt", "SigIgn", "SigBlk"})
    std::printf("%s %s\n", field, status_field("/proc/self", field).c_str());
  for (const auto &descriptor : std::filesystem::directory_iterator("/proc/self/fd"))
    std::puts(descriptor.path().c_str());
}
