// The module API. Usage: module CODE_OBJECT
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <fstream>
#include <iterator>
#include <string>

#include "check.h"

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  std::ifstream file(argv[1], std::ios::binary);
  const std::string image(std::istreambuf_iterator<char>(file), {});
  EXPECT(!image.empty());

  hipModule_t module;
  hipFunction_t axpy, spin;
  CHECK(hipModuleLoadData(&module, image.data()));
  CHECK(hipModuleGetFunction(&axpy, module, "axpy"));
  CHECK(hipModuleGetFunction(&spin, module, "spin_ns"));

  // Recognisable values; they are never dereferenced.
  struct {
    uint64_t y = 0x1111, x = 0x2222;
    float a = 2.0f;
    int n = 7;
  } args;
  void *params[] = {&args.y, &args.x, &args.a, &args.n};
  CHECK(hipModuleLaunchKernel(axpy, 3, 2, 1, 64, 1, 1, 128, nullptr, params, nullptr));

  size_t size = sizeof args;
  void *extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &args, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size, HIP_LAUNCH_PARAM_END};
  args.n = 8;
  CHECK(hipModuleLaunchKernel(axpy, 5, 1, 1, 32, 1, 1, 0, nullptr, nullptr, extra));

  // This call counts work-items, not blocks.
  uint64_t ns = 5'000'000;
  extra[1] = &ns;
  size = sizeof ns;
  hipEvent_t start, stop;
  CHECK(hipEventCreate(&start));
  CHECK(hipEventCreate(&stop));
  CHECK(hipExtModuleLaunchKernel(spin, 256, 1, 1, 64, 1, 1, 0, nullptr, nullptr, extra, start, stop, 0));
  CHECK(hipEventSynchronize(stop));

  float ms;
  CHECK(hipEventElapsedTime(&ms, start, stop));
  EXPECT(ms > 4.999f);
  std::printf("5 ms kernel timed at %.6f ms\n", ms);
  CHECK(hipModuleUnload(module));
}
