// Stands in for what only HIP 7 has, since no such runtime can be installed: its new entry points, and
// the sentinel that announces an activity record. It logs its kernels as the simulator does.
// HIP7_VERSION sets its version; from 8 on, its API trace block is one that no tracer can know.
// link: -Wl,-soname,libamdhip64.so.7,-Bsymbolic
#include "hip7.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static int (*tracer)(uint32_t domain, uint32_t operation, void *data);
static int version(void) { return atoi(getenv("HIP7_VERSION")); }

void hipRegisterTracerCallback(__typeof__(tracer) callback) { tracer = callback; }
int hipRuntimeGetVersion(int *out) { return *out = version(), 0; }
int hipGetDeviceCount(int *count) { return *count = 1, 0; }
int hipGetDevice(int *device) { return *device = 0; }
int hipDeviceGetAttribute(int *value, int attribute, int) { return *value = attribute == 63 ? 256 : 64, 0; }
int hipDeviceSynchronize(void) { return 0; }
int hipStreamQuery(void *) { return 0; }
int hipThreadExchangeStreamCaptureMode(int *) { return 0; }

int hipGetDevicePropertiesR0600(char *properties, int) {
  memset(properties, 0, 1472);
  strcpy(properties, "stub");
  strcpy(properties + 1160, "gfx950:sramecc+:xnack-");
  return 0;
}

// A function's handle is its name, at an address that no caller has passed in.
const char *hipKernelNameRef(void *function) { return function; }
const char *hipKernelNameRefByPtr(const void *, void *) { return "by_stub"; }
int hipLibraryLoadData(void **library, const void *, void *, void *, unsigned, void *, void *, unsigned) {
  return *library = &tracer, 0;
}
int hipLibraryUnload(void *) { return 0; }
int hipLibraryGetKernel(void **kernel, void *, const char *name) { return *kernel = strdup(name), 0; }
int hipLibraryEnumerateKernels(void **kernels, unsigned, void *) { return *kernels = strdup("enumerated"), 0; }

static uint64_t enter_api(void) {
  struct {
    uint64_t correlation_id;
    char arguments[1528];
    void (*enter)(void), (*exit)(void);
  } block;
  memset(&block, 0xaa, sizeof block);
  if (!tracer || tracer(3, 400, &block)) return 0;
  if (version() >= 80000000 || block.enter || block.exit) abort();
  return block.correlation_id;
}

static int run(const char *name, const struct launch_config *config) {
  struct timespec now;
  const uint64_t id = enter_api();
  clock_gettime(CLOCK_BOOTTIME, &now);
  const uint64_t begin = now.tv_sec * 1000000000 + now.tv_nsec + 1000, end = begin + 100 * config->grid[0];
  const unsigned *g = config->grid, *b = config->block;
  FILE *log = fopen(getenv("SIMGPU_LOG"), "a");
  fprintf(log, "{\"pid\":%d,\"ordinal\":1,\"kernel\":\"%s\",\"grid\":[%u,%u,%u],\"workgroup\":[%u,%u,%u],", getpid(),
          name, g[0] * b[0], g[1] * b[1], g[2] * b[2], b[0], b[1], b[2]);
  fprintf(log, "\"start_ns\":%lu,\"end_ns\":%lu}\n", begin, end);
  fclose(log);
  if (!tracer || tracer(2, 0, NULL)) return 0;
  tracer(2, 0, (void *)1);
  struct {
    uint32_t domain, kind, operation;
    uint64_t correlation_id, begin_ns, end_ns;
    int device;
    uint64_t queue;
    const char *kernel;
  } record = {2, 0x11F0, 0, id, begin, end, 4, 0, name};
  tracer(2, 0, &record);
  return 0;
}

int hipDrvLaunchKernelEx(const struct launch_config *config, void *function, void **, void **) {
  return run(function, config);
}
int hipLaunchKernelExC(const struct launch_config *config, const void *, void **) { return run("by_stub", config); }

int hipGetDriverEntryPoint(const char *name, void **found, uint64_t, int *status) {
  *found = strcmp(name, "hipDrvLaunchKernelEx") ? NULL : hipDrvLaunchKernelEx;
  return *status = !*found;
}
