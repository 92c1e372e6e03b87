// Compiles kernels with hiprtc.
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <sys/wait.h>

#include <thread>

#include "newer_hip.h"
#include "scenario.h"

static const char kSource[] = "extern \"C\" __global__ void put(int *out, int value) { *out = value + OFFSET; }";

static hiprtcProgram compile(const char *name, const char *source, const char *option,
                             hiprtcResult expected = HIPRTC_SUCCESS) {
  const char *options[] = {"--gpu-architecture=gfx90a", "-DOFFSET=1", option};
  hiprtcProgram program;
  CHECK(hiprtcCreateProgram(&program, source, name, 0, nullptr, nullptr));
  EXPECT(hiprtcCompileProgram(program, 3, options) == expected);
  return program;
}

static void launch(const void *code) {
  hipModule_t module;
  hipFunction_t put;
  int *out, value = 42;
  CHECK(hipModuleLoadData(&module, code));
  CHECK(hipModuleGetFunction(&put, module, "put"));
  CHECK(hipMalloc(&out, sizeof(int)));
  void *params[] = {&out, &value};
  CHECK(hipModuleLaunchKernel(put, 1, 1, 1, 64, 1, 1, 0, nullptr, params, nullptr));
  CHECK(hipDeviceSynchronize());
}

static void compile_and_run() {
  compile("broken.hip", "__global__ void f() { not_declared(); }", "-O1", HIPRTC_ERROR_COMPILATION);
  std::string code;
  std::thread([&] {
    hiprtcProgram program = compile("put.hip", kSource, "-O2");
    size_t size;
    CHECK(hiprtcGetCodeSize(program, &size));
    code.resize(size);
    CHECK(hiprtcGetCode(program, code.data()));
    CHECK(hiprtcDestroyProgram(&program));
  }).join();
  launch(code.data());
  std::printf("%zu\n", code.size());
}

static void link_and_run() {
  const hiprtcProgram program = compile("put.hip", kSource, "-fgpu-rdc");
  size_t size;
  CHECK(rtc_get_bitcode_size(program, &size));
  std::string bitcode(size, '\0');
  CHECK(rtc_get_bitcode(program, bitcode.data()));
  constexpr int kLlvmBitcode = 100;
  void *state, *code;
  CHECK(rtc_link_create(0, nullptr, nullptr, &state));
  CHECK(rtc_link_add_data(state, kLlvmBitcode, bitcode.data(), size, "put.bc", 0, nullptr, nullptr));
  CHECK(rtc_link_complete(state, &code, &size));
  launch(code);
}

static void compile_in_child() {
  if (fork() == 0) execl("/proc/self/exe", "rtc", "compile_only", nullptr);
  int status;
  EXPECT(wait(&status) > 0 && status == 0);
}

int main(int argc, char **argv) {
  return run_scenario(argc, argv,
                      {{"run", compile_and_run},
                       {"link", link_and_run},
                       {"child", compile_in_child},
                       {"compile_only", [] { compile("child.hip", kSource, "-O1"); }}});
}
