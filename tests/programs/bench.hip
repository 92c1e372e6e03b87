// Host cost of one kernel launch. Usage: bench CODE_OBJECT MODE [ROUNDS]
//   module  hipModuleLaunchKernel
//   launch  hipLaunchKernel
//   events  hipModuleLaunchKernel between two hipEventRecord calls
//   ext     hipExtModuleLaunchKernel with start and stop events
// Prints medians over the rounds, in ns per launch: time to enqueue, time until the stream has
// drained and any events are read, and the launching thread's CPU time for all of that.
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <algorithm>
#include <ctime>
#include <string>
#include <vector>

#include "check.h"

constexpr int kLaunches = 1000, kWarmUpRounds = 3;

__global__ void linked_axpy(float *y, const float *x, float a, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

static double now(clockid_t clock) {
  timespec t;
  clock_gettime(clock, &t);
  return t.tv_sec * 1e9 + t.tv_nsec;
}

static double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

int main(int argc, char **argv) {
  EXPECT(argc >= 3);
  const std::string mode = argv[2];
  const int rounds = argc > 3 ? std::atoi(argv[3]) : 100;
  const bool linked = mode == "launch", events = mode == "events", ext = mode == "ext";
  EXPECT(rounds > 0 && (linked || events || ext || mode == "module"));

  hipModule_t module;
  hipFunction_t axpy;
  hipStream_t stream;
  CHECK(hipModuleLoad(&module, argv[1]));
  CHECK(hipModuleGetFunction(&axpy, module, "axpy"));
  CHECK(hipStreamCreate(&stream));
  float *x, *y, a = 2;
  int n = 256;
  CHECK(hipMalloc(&x, n * sizeof(float)));
  CHECK(hipMalloc(&y, n * sizeof(float)));
  void *params[] = {&y, &x, &a, &n};
  std::vector<hipEvent_t> start(kLaunches), stop(kLaunches);
  for (int i = 0; i < kLaunches && (events || ext); ++i) {
    CHECK(hipEventCreate(&start[i]));
    CHECK(hipEventCreate(&stop[i]));
  }

  std::vector<double> enqueue, total, cpu;
  for (int round = -kWarmUpRounds; round < rounds; ++round) {
    const double cpu_begin = now(CLOCK_THREAD_CPUTIME_ID), begin = now(CLOCK_MONOTONIC);
    for (int i = 0; i < kLaunches; ++i) {
      if (events) CHECK(hipEventRecord(start[i], stream));
      if (linked)
        CHECK(hipLaunchKernel(reinterpret_cast<const void *>(linked_axpy), 4, 64, params, 0, stream));
      else if (ext)
        CHECK(hipExtModuleLaunchKernel(axpy, n, 1, 1, 64, 1, 1, 0, stream, params, nullptr, start[i], stop[i], 0));
      else
        CHECK(hipModuleLaunchKernel(axpy, 4, 1, 1, 64, 1, 1, 0, stream, params, nullptr));
      if (events) CHECK(hipEventRecord(stop[i], stream));
    }
    const double enqueued = now(CLOCK_MONOTONIC);
    CHECK(hipStreamSynchronize(stream));
    float ms;
    for (int i = 0; i < kLaunches && (events || ext); ++i) CHECK(hipEventElapsedTime(&ms, start[i], stop[i]));
    if (round < 0) continue;
    enqueue.push_back((enqueued - begin) / kLaunches);
    total.push_back((now(CLOCK_MONOTONIC) - begin) / kLaunches);
    cpu.push_back((now(CLOCK_THREAD_CPUTIME_ID) - cpu_begin) / kLaunches);
  }
  std::printf("%s enqueue %.0f total %.0f cpu %.0f\n", mode.c_str(), median(enqueue), median(total), median(cpu));
}
