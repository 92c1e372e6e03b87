// A stand-alone code object, for the programs that use the module API.
#include <hip/hip_runtime.h>

extern "C" __global__ void spin_ns(uint64_t) {}

extern "C" __global__ void axpy(float *y, const float *x, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

extern "C" __global__ void first() {}
extern "C" __global__ void second() {}
