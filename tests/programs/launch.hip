// <<<>>> launches, templates, streams and events, on every device.
#include <hip/hip_runtime.h>

#include "check.h"

__global__ void spin_ns(uint64_t) {}

template <class T, int Tile>
__global__ void scale(T *data, T factor, int n) {
  __shared__ T tile[Tile];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[threadIdx.x % Tile] = data[i % n];
  __syncthreads();
  data[i % n] = tile[(threadIdx.x + 1) % Tile] * factor;
}

static void run_on(int device) {
  CHECK(hipSetDevice(device));
  hipDeviceProp_t properties;
  CHECK(hipGetDeviceProperties(&properties, device));

  void *data;
  CHECK(hipMalloc(&data, 1 << 20));
  hipStream_t first, second;
  CHECK(hipStreamCreate(&first));
  CHECK(hipStreamCreateWithFlags(&second, hipStreamNonBlocking));
  hipEvent_t start, stop;
  CHECK(hipEventCreate(&start));
  CHECK(hipEventCreate(&stop));

  scale<float, 64><<<dim3(4, 2, 1), dim3(64, 2, 1)>>>(static_cast<float *>(data), 2.0f, 1000);
  CHECK(hipGetLastError());
  CHECK(hipDeviceSynchronize());

  CHECK(hipEventRecord(start, first));
  spin_ns<<<1, 1, 0, first>>>(20'000'000);
  CHECK(hipEventRecord(stop, first));
  CHECK(hipStreamWaitEvent(second, stop, 0));
  scale<double, 32><<<8, 32, 512, second>>>(static_cast<double *>(data), 3.0, 77);

  CHECK(hipStreamSynchronize(second));

  float ms;
  CHECK(hipEventElapsedTime(&ms, start, stop));
  EXPECT(ms >= 20.0f);
  std::printf("device %d: %s (%s), 20 ms kernel timed at %.3f ms\n", device, properties.name, properties.gcnArchName,
              ms);

  CHECK(hipStreamDestroy(first));
  CHECK(hipStreamDestroy(second));
  CHECK(hipFree(data));
}

int main() {
  int version, count;
  CHECK(hipRuntimeGetVersion(&version));
  CHECK(hipGetDeviceCount(&count));
  std::printf("HIP runtime %d, %d device(s)\n", version, count);
  for (int device = 0; device < count; ++device) run_on(device);
}
