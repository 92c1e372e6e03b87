// Somebody else's preloaded library, which also wraps a launch. It dies inside a launch of 13 blocks.
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>

typedef int launch_fn(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void *, void **,
                      void **);

int hipModuleLaunchKernel(void *function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                          unsigned lds, void *stream, void **params, void **extra) {
  puts("interposer saw a launch");
  if (gx == 13) raise(SIGKILL);
  return ((launch_fn *)dlsym(RTLD_NEXT, "hipModuleLaunchKernel"))(function, gx, gy, gz, bx, by, bz, lds, stream, params,
                                                                  extra);
}
