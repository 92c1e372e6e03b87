// Entry points that the HIP 5.2 headers lack. They have names of their own so as not to clash with
// later headers, and are weak so that one object links against either runtime.
#pragma once

#include <hip/hip_runtime_api.h>

#include "check.h"

#define NEWER(name, symbol, ...) extern "C" int name(__VA_ARGS__) asm(#symbol) __attribute__((weak))
#define SHAPE hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned

struct FunctionLaunch {
  hipFunction_t function;
  dim3 grid, block;
  unsigned shared_bytes;
  hipStream_t stream;
  void **params;
};

NEWER(module_launch_cooperative, hipModuleLaunchCooperativeKernel, SHAPE, unsigned, hipStream_t, void **);
NEWER(module_launch_multi_device, hipModuleLaunchCooperativeKernelMultiDevice, FunctionLaunch *, unsigned, unsigned);
NEWER(ext_module_launch, hipExtModuleLaunchKernel, SHAPE, size_t, hipStream_t, void **, void **, hipEvent_t, hipEvent_t,
      unsigned);
NEWER(hcc_module_launch, hipHccModuleLaunchKernel, SHAPE, size_t, hipStream_t, void **, void **, hipEvent_t,
      hipEvent_t);
NEWER(get_function_by_symbol, hipGetFuncBySymbol, hipFunction_t *, const void *);
NEWER(graph_launch_spt, hipGraphLaunch_spt, hipGraphExec_t, hipStream_t);
NEWER(rtc_link_create, hiprtcLinkCreate, unsigned, void *, void **, void **);
NEWER(rtc_link_add_data, hiprtcLinkAddData, void *, int, void *, size_t, const char *, unsigned, void *, void **);
NEWER(rtc_link_complete, hiprtcLinkComplete, void *, void **, size_t *);
NEWER(rtc_get_bitcode, hiprtcGetBitcode, void *, char *);
NEWER(rtc_get_bitcode_size, hiprtcGetBitcodeSize, void *, size_t *);

inline bool has_hip6() {
  int version;
  CHECK(hipRuntimeGetVersion(&version));
  return version >= 60000000;
}
