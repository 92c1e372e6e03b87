// Uses the entry points of hip7.so. Usage: hip7_client LIBRARY
#include <dlfcn.h>
#include <stdlib.h>

#include "hip7.h"

#define CALL(name, ...) \
  if (((int (*)())dlsym(hip, #name))(__VA_ARGS__)) abort()

int main(int, char **argv) {
  void *hip = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL), *library, *named, *enumerated;
  static const char unreadable_image[64] = "KPAK";
  CALL(hipLibraryLoadData, &library, unreadable_image, NULL, NULL, 0, NULL, NULL, 0);
  CALL(hipLibraryGetKernel, &named, library, "named");
  CALL(hipLibraryEnumerateKernels, &enumerated, 1, library);

  struct launch_attribute attributes[] = {{8, -1, {5, 5, 5}}, {4, -1, {2, 3, 1, 99}}};
  struct launch_config config = {{4, 6, 1}, {64, 1, 1}, 0xffffffff00000100, NULL, attributes, 2};
  CALL(hipDrvLaunchKernelEx, &config, named, NULL, NULL);
  config.shared_bytes = 512;
  CALL(hipLaunchKernelExC, &config, main, NULL);

  int (*launch)(), status;
  void *absent;
  CALL(hipGetDriverEntryPoint, "hipDrvLaunchKernelEx", &launch, 0L, &status);
  config = (struct launch_config){{5, 1, 1}, {32, 1, 1}, 0, NULL, (void *)8, 0};
  if (launch(&config, enumerated, NULL, NULL)) abort();
  if (((int (*)())dlsym(hip, "hipGetDriverEntryPoint"))("hipMalloc", &absent, 0L, &status) != 1 || absent) abort();
  CALL(hipDeviceSynchronize);
  CALL(hipLibraryUnload, library);
}
