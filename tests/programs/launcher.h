// Launches a kernel of module_kernels.co, so that a test program needs no device compiler.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstdint>

#include "check.h"

class Launcher {
 public:
  explicit Launcher(const char *code_object = std::getenv("CODE_OBJECT")) {
    EXPECT(code_object);
    CHECK(hipModuleLoad(&module_, code_object));
    CHECK(hipModuleGetFunction(&spin_, module_, "spin_ns"));
  }

  // The grid tags the launch, so that a test can tell it from every other.
  hipError_t try_launch(unsigned x = 1, unsigned y = 1, hipStream_t stream = nullptr, uint64_t ns = 0) const {
    void *params[] = {&ns};
    return hipModuleLaunchKernel(spin_, x, y, 1, 1, 1, 1, 0, stream, params, nullptr);
  }

  void launch(unsigned x = 1, unsigned y = 1, hipStream_t stream = nullptr, uint64_t ns = 0) const {
    CHECK(try_launch(x, y, stream, ns));
  }

 private:
  hipModule_t module_;
  hipFunction_t spin_;
};
