// Stands in for rocprofiler-sdk's ROCTx.
// link: -Wl,-soname,librocprofiler-sdk-roctx.so.1
#define LIBRARY "roctx_sdk"
#include "roctx_stub.h"

int roctxProfilerPause(uint64_t) { return 0; }
int roctxProfilerResume(uint64_t) { return 0; }
