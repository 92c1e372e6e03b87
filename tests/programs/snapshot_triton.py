"""Launches y += a * x from Triton, with the arguments that the simulated GPU expects of host_axpy."""

import ctypes

import triton
import triton.language as tl
from triton_kernels import Buffer, hip


@triton.jit
def host_axpy(x, y, n, padding, a, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(y + i, tl.load(y + i, mask=i < n) + a * tl.load(x + i, mask=i < n), mask=i < n)


n = 1000
x, y = Buffer(n, tl.float32), Buffer(n, tl.float32)
for buffer in x, y:
    assert hip.hipMemcpyHtoD(buffer.pointer, (ctypes.c_float * n)(*range(n)), ctypes.c_size_t(4 * n)) == 0
for a in range(1, 6):
    host_axpy[(triton.cdiv(n, 256),)](x, y, n, 0, float(a), BLOCK=256)
assert hip.hipDeviceSynchronize() == 0
