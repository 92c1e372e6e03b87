// A library that brings HIP in with it, as a Python extension does.
#include <dlfcn.h>
#include <hip/hip_runtime.h>

#include "check.h"

__global__ void in_plugin(int) {}

extern "C" void plugin_launch() {
  in_plugin<<<3, 64>>>(1);
  CHECK(hipDeviceSynchronize());
}

// What dlsym finds depends on who calls it, so this must not become a tail call.
extern "C" void plugin_lookup(void *handle, const char *name, void **found) { *found = dlsym(handle, name); }
