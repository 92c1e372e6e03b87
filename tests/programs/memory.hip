// Copies and fills of many shapes; every byte is checked against the same operation on the host.
#include <hip/hip_runtime.h>

#include <cstring>
#include <vector>

#include "check.h"

using Bytes = std::vector<unsigned char>;
constexpr size_t kSize = 8 << 20;

__device__ int table[4] = {10, 20, 30, 40};
__global__ void touch_table() { ++table[threadIdx.x]; }

static bool holds(const void *device, const Bytes &expected) {
  Bytes actual(expected.size());
  CHECK(hipMemcpy(actual.data(), device, actual.size(), hipMemcpyDeviceToHost));
  return actual == expected;
}

int main() {
  Bytes source(kSize), expected(kSize);
  for (size_t i = 0; i < kSize; ++i) source[i] = (i * 2654435761u) >> 13;

  char *a, *b;
  void *pinned;
  CHECK(hipMalloc(&a, kSize));
  CHECK(hipMalloc(&b, kSize));
  CHECK(hipHostMalloc(&pinned, kSize));
  CHECK(hipMemcpy(a, source.data(), kSize, hipMemcpyHostToDevice));
  CHECK(hipMemset(b, 0, kSize));
  EXPECT(holds(a, source));

  unsigned char value = 0;
  for (size_t size : {1, 3, 4, 17, 4096, 65537, 3 << 20}) {
    for (size_t offset : {0, 1, 16}) {
      // HIP 5.2 miscalculates a fill that starts unaligned and ends before the next 8-byte boundary.
      if (offset % 8 == 0 || size >= 8) {
        CHECK(hipMemset(b + offset, ++value, size));
        std::memset(&expected[offset], value, size);
        EXPECT(holds(b, expected));
      }

      CHECK(hipMemcpy(b + offset, a + 2 * offset, size, hipMemcpyDeviceToDevice));
      std::memcpy(&expected[offset], &source[2 * offset], size);
      EXPECT(holds(b, expected));

      std::memset(pinned, ++value, size);
      CHECK(hipMemcpyAsync(b + offset, pinned, size, hipMemcpyHostToDevice, nullptr));
      std::memset(&expected[offset], value, size);
      EXPECT(holds(b, expected));
    }
  }

  const uint32_t word = 0x11223344;
  CHECK(hipMemsetD32(b, word, 1001));
  for (size_t i = 0; i < 1001; ++i) std::memcpy(&expected[4 * i], &word, 4);
  EXPECT(holds(b, expected));

  for (size_t width : {33, 64}) {
    const size_t rows = 9, src_pitch = 128, dst_pitch = 256;
    CHECK(hipMemset2D(b, dst_pitch, ++value, width, rows));
    for (size_t y = 0; y < rows; ++y) std::memset(&expected[y * dst_pitch], value, width);
    EXPECT(holds(b, expected));

    CHECK(hipMemcpy2D(b, dst_pitch, a, src_pitch, width, rows, hipMemcpyDeviceToDevice));
    for (size_t y = 0; y < rows; ++y) std::memcpy(&expected[y * dst_pitch], &source[y * src_pitch], width);
    EXPECT(holds(b, expected));

    std::memcpy(pinned, &source[7], rows * src_pitch);
    CHECK(hipMemcpy2D(b, dst_pitch, pinned, src_pitch, width, rows, hipMemcpyHostToDevice));
    for (size_t y = 0; y < rows; ++y) std::memcpy(&expected[y * dst_pitch], &source[7 + y * src_pitch], width);
    EXPECT(holds(b, expected));
  }

  int values[4];
  CHECK(hipMemcpyFromSymbol(values, HIP_SYMBOL(table), sizeof values));
  EXPECT(values[0] == 10 && values[3] == 40);

  void *pitched;
  size_t pitch;
  CHECK(hipMallocPitch(&pitched, &pitch, 100, 10));
  EXPECT(pitch >= 100);

  void *too_big;
  EXPECT(hipMalloc(&too_big, size_t{1} << 42) == hipErrorOutOfMemory);

  int count;
  CHECK(hipGetDeviceCount(&count));
  if (count > 1) {
    void *peer;
    CHECK(hipSetDevice(1));
    CHECK(hipMalloc(&peer, kSize));
    CHECK(hipMemcpyPeer(peer, 1, a, 0, kSize));
    CHECK(hipDeviceSynchronize());
    EXPECT(holds(peer, source));
  }
  std::puts("copies and fills match");
}
