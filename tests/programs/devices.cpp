// Prints each device as the runtime describes it.
#include <hip/hip_runtime_api.h>

#include "check.h"

int main() {
  int count;
  CHECK(hipGetDeviceCount(&count));
  for (int device = 0; device < count; ++device) {
    hipDeviceProp_t p;
    void *memory;
    CHECK(hipSetDevice(device));
    CHECK(hipGetDeviceProperties(&p, device));
    CHECK(hipMalloc(&memory, 1));
    std::printf("%s|%s|%d|%d|%d|%d|%d|%zu|%04x:%02x:%02x.0|%d\n", p.name, p.gcnArchName, p.multiProcessorCount,
                p.warpSize, p.clockRate, p.memoryClockRate, p.memoryBusWidth, p.totalGlobalMem, p.pciDomainID,
                p.pciBusID, p.pciDeviceID, p.asicRevision);
  }
}
