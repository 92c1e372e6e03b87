// Launches y += a * x five times, with a = 1 to 5, and prints the sum of y.
// Usage: snapshot ROUTE [CODE_OBJECT]
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>
#include <hip/hiprtc.h>

#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "check.h"
#include "snapshot_axpy.h"

template <class T>
__global__ void host_axpy(const T *x, Span y, T a) {
  AXPY_BODY
}

struct __attribute__((packed)) Packed {
  char tag;
  float *data;
};

__global__ void pointers(float *begin, float *end, Packed packed, float *pinned, float *null, float *pageable,
                         float *registered) {
  *packed.data = *pinned + (end - begin) + (null == pageable) + *registered;
}

constexpr int kSize = 1000, kMargin = 24, kBlock = 128, kBlocks = 8, kShared = 256;

static hipFunction_t compile() {
  const char *source =
      "struct Span { float *data; int size; };"
      "extern \"C\" __global__ void host_axpy(const float *x, Span y, float a) {"
      "  const int i = blockIdx.x * blockDim.x + threadIdx.x;"
      "  if (i < y.size) y.data[i] += a * x[i];"
      "}";
  hipDeviceProp_t properties;
  CHECK(hipGetDeviceProperties(&properties, 0));
  const std::string arch = std::string("--gpu-architecture=") + properties.gcnArchName;
  const char *options[] = {arch.c_str()};
  hiprtcProgram program;
  size_t size;
  CHECK(hiprtcCreateProgram(&program, source, "axpy.hip", 0, nullptr, nullptr));
  CHECK(hiprtcCompileProgram(program, 1, options));
  CHECK(hiprtcGetCodeSize(program, &size));
  std::string code(size, '\0');
  CHECK(hiprtcGetCode(program, code.data()));
  hipModule_t module;
  hipFunction_t function;
  CHECK(hipModuleLoadData(&module, code.data()));
  CHECK(hipModuleGetFunction(&function, module, "host_axpy"));
  code.assign(size, '\0');  // the runtime has its own copy by now, and so must the tracer
  return function;
}

static hipFunction_t load(const char *path) {
  hipModule_t module;
  hipFunction_t function;
  CHECK(hipModuleLoad(&module, path));
  CHECK(hipModuleGetFunction(&function, module, "host_axpy"));
  return function;
}

static void launch(const std::string &route, hipFunction_t function, hipStream_t stream, const float *x, Span y,
                   float a) {
  struct {
    const float *x;
    Span y;
    float a;
  } args{x, y, a};
  size_t size = sizeof args;
  void *params[] = {&args.x, &args.y, &args.a};
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &args, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  const auto *stub = reinterpret_cast<const void *>(host_axpy<float>);
  if (route == "extra")
    CHECK(hipExtModuleLaunchKernel(function, kSize, 2, 1, kBlock, 1, 1, kShared, stream, nullptr, extra));
  else if (function)
    CHECK(hipModuleLaunchKernel(function, kBlocks, 1, 1, kBlock, 1, 1, kShared, stream, params, nullptr));
  else if (route == "cooperative")
    CHECK(hipLaunchCooperativeKernel(stub, kBlocks, kBlock, params, kShared, stream));
  else
    CHECK(hipLaunchKernel(stub, kBlocks, kBlock, params, kShared, stream));
}

// Launches with a = 1 to 3 while another stream captures. The capture must survive.
static void launch_during_capture(hipStream_t stream, const float *x, Span y) {
  hipStream_t capturing;
  hipGraph_t graph;
  CHECK(hipStreamCreateWithFlags(&capturing, hipStreamNonBlocking));
  CHECK(hipStreamBeginCapture(capturing, hipStreamCaptureModeGlobal));
  launch("hipcc", nullptr, capturing, x, y, 100);
  std::thread([&] {
    for (float a = 1; a <= 3; ++a) launch("hipcc", nullptr, stream, x, y, a);
  }).join();
  CHECK(hipStreamEndCapture(capturing, &graph));
}

int main(int argc, char **argv) {
  EXPECT(argc >= 2);
  const std::string route = argv[1];
  const hipFunction_t function = route == "hiprtc" ? compile() : argc > 2 ? load(argv[2]) : nullptr;

  if (route == "other-device") CHECK(hipSetDevice(1));
  std::vector<float> values(kSize + kMargin);
  std::iota(values.begin(), values.end(), 1);
  const size_t bytes = values.size() * sizeof(float);
  float *x, *y;
  CHECK(hipMalloc(&x, route == "large" ? 9 << 20 : bytes));
  CHECK(hipMalloc(&y, bytes));
  CHECK(hipMemcpy(x, values.data(), bytes, hipMemcpyHostToDevice));
  CHECK(hipMemcpy(y, values.data(), bytes, hipMemcpyHostToDevice));
  hipStream_t stream = hipStreamPerThread;
  if (route != "hipcc") CHECK(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  const Span span{y + kMargin, kSize};

  float a = 1;
  if (route == "other-device") CHECK(hipSetDevice(0));
  if (route == "capture") launch_during_capture(stream, x, span), a = 4;
  if (route == "pointers") {
    float *pinned;
    CHECK(hipHostMalloc(&pinned, 64));
    alignas(4096) static float registered[2048];
    CHECK(hipHostRegister(registered, sizeof registered, 0));
    pointers<<<1, 1>>>(x, x + values.size(), {'p', y + 1}, pinned + 2, nullptr, values.data(), registered + 3);
  }
  if (route == "failing") {
    host_axpy<<<1, 2048, 0, stream>>>(x, span, a);
    std::printf("the launch gave %d\n", hipGetLastError());
  }
  for (; a <= 5; ++a) {
    EXPECT(hipSetDevice(-1) != hipSuccess);  // whether this outlasts the launch depends on the release
    launch(route, function, stream, x + 2, span, a);
    std::printf("last error %d\n", hipGetLastError());
  }
  CHECK(hipStreamSynchronize(stream));
  CHECK(hipMemcpy(values.data(), y, bytes, hipMemcpyDeviceToHost));
  std::printf("sum %.0f\n", std::accumulate(values.begin(), values.end(), 0.0));
}
