// Kernel launches of every sort.
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <cerrno>
#include <cstring>
#include <thread>
#include <vector>

#include "launcher.h"
#include "newer_hip.h"
#include "scenario.h"

namespace shapes {
template <class T, int N>
__global__ void tagged(T) {}
}  // namespace shapes

struct Triple {
  uint64_t a, b, c;
};

__global__ void many_types(void *, int, unsigned, float, double, int64_t, short, Triple) {}

static const void *const kStub = reinterpret_cast<const void *>(shapes::tagged<int, 1>);

static hipFunction_t function(const char *name) {
  hipModule_t module;
  hipFunction_t found;
  CHECK(hipModuleLoad(&module, std::getenv("CODE_OBJECT")));
  CHECK(hipModuleGetFunction(&found, module, name));
  return found;
}

// Prints the function that each kernel row should name.
#define LAUNCH_AS(api, call)       \
  do {                             \
    CHECK(call);                   \
    std::puts(api);                \
    CHECK(hipDeviceSynchronize()); \
  } while (0)
#define LAUNCH(api, ...) LAUNCH_AS(#api, api(__VA_ARGS__))

static void entry_points() {
  uint64_t value = 0;
  void *params[] = {&value};
  const hipFunction_t spin = function("spin_ns");
  const dim3 block(8, 4, 2);
  LAUNCH(hipLaunchKernel, kStub, dim3(1, 2, 3), block, params, 128, nullptr);
  LAUNCH(hipLaunchKernel_spt, kStub, 2, block, params, 0, nullptr);
  LAUNCH(hipExtLaunchKernel, kStub, 3, block, params, 256, nullptr, nullptr, nullptr, 0);
  LAUNCH(hipLaunchCooperativeKernel, kStub, 4, block, params, 512, nullptr);
  LAUNCH(hipLaunchCooperativeKernel_spt, kStub, 5, block, params, 0, nullptr);
  LAUNCH(hipModuleLaunchKernel, spin, 6, 2, 3, 8, 4, 2, 64, nullptr, params, nullptr);
  LAUNCH(hipExtModuleLaunchKernel, spin, 100, 8, 2, 64, 4, 2, 0, nullptr, params, nullptr, nullptr, nullptr, 0);
  LAUNCH(hipExtModuleLaunchKernel, spin, 10, 1, 1, 64, 1, 1, 0, nullptr, params, nullptr, nullptr, nullptr, 0);
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
  LAUNCH(hipHccModuleLaunchKernel, spin, 128, 1, 1, 64, 1, 1, 0, nullptr, params, nullptr, nullptr, nullptr);
  CHECK(hipConfigureCall(7, block, 32, nullptr));
  CHECK(hipSetupArgument(&value, sizeof(int), 0));
  LAUNCH(hipLaunchByPtr, kStub);
  if (!has_hip6()) return;
  LAUNCH_AS("hipModuleLaunchCooperativeKernel", module_launch_cooperative(spin, 8, 1, 1, 64, 1, 1, 0, nullptr, params));
  LAUNCH_AS("hipExtModuleLaunchKernel",
            ext_module_launch(spin, 64, 7, 1, 32, 4, 1, 0, nullptr, params, nullptr, nullptr, nullptr, 0));
  LAUNCH_AS("hipHccModuleLaunchKernel",
            hcc_module_launch(spin, 192, 1, 1, 64, 1, 1, 0, nullptr, params, nullptr, nullptr, nullptr));
  hipFunction_t by_symbol;
  CHECK(get_function_by_symbol(&by_symbol, kStub));
  LAUNCH(hipModuleLaunchKernel, by_symbol, 9, 1, 1, 1, 1, 1, 0, nullptr, params, nullptr);
}

static void multi_device() {
  uint64_t value = 0;
  void *params[] = {&value};
  hipLaunchParams by_stub[2];
  FunctionLaunch by_function[2];
  for (int device : {0, 1}) {
    CHECK(hipSetDevice(device));
    hipStream_t stream;
    CHECK(hipStreamCreate(&stream));
    by_stub[device] = {const_cast<void *>(kStub), 2, 64, params, 0, stream};
    by_function[device] = {function("spin_ns"), 3, 64, 0, stream, params};
  }
  CHECK(hipExtLaunchMultiKernelMultiDevice(by_stub, 2, 0));
  CHECK(hipLaunchCooperativeKernelMultiDevice(by_stub, 2, 0));
  if (has_hip6()) CHECK(module_launch_multi_device(by_function, 2, 0));
  for (const hipLaunchParams &launch : by_stub) CHECK(hipStreamSynchronize(launch.stream));
}

// Eight threads share the devices. Each has a stream, and all launch the same two kernels.
static void threads() {
  int devices;
  CHECK(hipGetDeviceCount(&devices));
  std::vector<std::thread> all;
  for (unsigned thread = 0; thread < 8; ++thread) {
    all.emplace_back([=] {
      CHECK(hipSetDevice(thread % devices));
      hipStream_t stream = hipStreamPerThread;
      if (thread < 6 || !has_hip6()) CHECK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
      const Launcher launcher;
      for (unsigned i = 1; i <= 600; ++i) {
        launcher.launch(i, thread + 1, stream, i % 7 * 100);
        shapes::tagged<float, 2><<<dim3(i, thread + 1), 64, 0, stream>>>(1.0f);
      }
      CHECK(hipStreamSynchronize(stream));
    });
  }
  for (std::thread &thread : all) thread.join();
}

// A new function often gets the handle of one that was unloaded, and its name does not outlive the call.
static void reused_handles() {
  for (unsigned i = 1; i <= 30; ++i) {
    hipModule_t module;
    hipFunction_t kernel;
    static char name[16];
    std::strcpy(name, i % 2 ? "first" : "second");
    CHECK(hipModuleLoad(&module, std::getenv("CODE_OBJECT")));
    CHECK(hipModuleGetFunction(&kernel, module, name));
    std::strcpy(name, "overwritten");
    CHECK(hipModuleLaunchKernel(kernel, i, 1, 1, 1, 1, 1, 0, nullptr, nullptr, nullptr));
    CHECK(hipDeviceSynchronize());
    CHECK(hipModuleUnload(module));
  }
}

// Prints all that a program can see of a call's outcome.
#define OBSERVE(call)                                                                             \
  do {                                                                                            \
    errno = EDOM;                                                                                 \
    const int status = (call), error = errno;                                                     \
    std::printf("%s: %d, errno %d, last error %d\n", #call, status, error, hipPeekAtLastError()); \
  } while (0)

static void failures() {
  int value = 0;
  void *params[] = {&value}, *memory;
  CHECK(hipLaunchKernel(kStub, 1, 1, params, 0, nullptr));
  CHECK(hipDeviceSynchronize());
  OBSERVE(hipLaunchKernel(kStub, 2, 5000, params, 0, nullptr));
  OBSERVE(hipGetLastError());
  OBSERVE(hipLaunchKernel(kStub, 3, 1, params, 0, nullptr));
  OBSERVE(hipModuleLaunchKernel(nullptr, 4, 1, 1, 1, 1, 1, 0, nullptr, params, nullptr));
  OBSERVE(hipMalloc(&memory, size_t{1} << 50));
  OBSERVE(hipMalloc(nullptr, 16));
  OBSERVE(hipFree(&value));
  OBSERVE(hipMemcpy(nullptr, &value, 4, hipMemcpyHostToDevice));
  OBSERVE(hipMemcpy3D(nullptr));
  OBSERVE(hipStreamCreate(nullptr));
  OBSERVE(hipSetDevice(99));
  hipModule_t module;
  OBSERVE(hipModuleLoad(&module, "no such file"));
  OBSERVE(hipModuleLoad(&module, nullptr));
  OBSERVE(hipModuleLoadData(&module, nullptr));
  OBSERVE(hipGraphLaunch(nullptr, nullptr));
  CHECK(hipDeviceSynchronize());
  std::exit(3);
}

// No pointer here is valid, and no kernel uses one.
static void argument_values() {
  many_types<<<1, 1>>>(reinterpret_cast<void *>(0xdead0000), -5, 4000000000u, 1.5f, -0.25, -(int64_t{1} << 40), -7,
                       Triple{1, 2, 3});
  struct {
    uint64_t y = 0x1111, x = 0x2222;
    float a = 2;
    int n = -7;
  } packed;
  const hipFunction_t axpy = function("axpy");
  void *params[] = {&packed.y, &packed.x, &packed.a, &packed.n};
  CHECK(hipModuleLaunchKernel(axpy, 1, 1, 1, 1, 1, 1, 0, nullptr, params, nullptr));
  size_t size = sizeof packed;
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  packed.n = -8;
  CHECK(hipModuleLaunchKernel(axpy, 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  packed = {};
  CHECK(hipDeviceSynchronize());
}

int main(int argc, char **argv) {
  return run_scenario(argc, argv,
                      {{"entry_points", entry_points},
                       {"multi_device", multi_device},
                       {"threads", threads},
                       {"reused_handles", reused_handles},
                       {"failures", failures},
                       {"arguments", argument_values}});
}
