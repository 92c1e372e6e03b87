// The kernel that the simulated GPU carries out. One pointer is inside a struct.
#pragma once

struct Span {
  float *data;
  int size;
};

#define AXPY_BODY                                      \
  const int i = blockIdx.x * blockDim.x + threadIdx.x; \
  if (i < y.size) y.data[i] += a * x[i];
