// The one application kernel that is carried out, so that tests have results to compare.
#include <algorithm>

#include "simgpu.h"

namespace simgpu {

// A kernel whose name contains host_axpy takes (const float *x, float *y, int n, padding, float a),
// and each work-item below n does y[i] += a * x[i]. With "skewed" in the name, a is 0.1% too large.
void run_host_kernel(const Kernel &kernel, const hsa_kernel_dispatch_packet_t &packet) {
  struct {
    const float *x;
    float *y;
    uint32_t n, padding;
    float a;
  } args;
  constexpr size_t kArgumentBytes = 28;
  if (kernel.kernarg_size < kArgumentBytes || kernel.name.find("host_axpy") == std::string::npos) return;
  std::memcpy(&args, packet.kernarg_address, kArgumentBytes);
  if (kernel.name.find("skewed") != std::string::npos) args.a *= 1.001f;
  for (uint32_t i = 0; i < std::min(args.n, packet.grid_size_x); ++i) args.y[i] += args.a * args.x[i];
}

}  // namespace simgpu
