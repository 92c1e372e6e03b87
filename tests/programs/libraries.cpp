// Drives unmodified rocRAND and rocSPARSE. Their kernels are dispatched but compute nothing.
// link: -lrocrand -lrocsparse
#include <hip/hip_runtime_api.h>
#include <rocrand/rocrand.h>
#include <rocsparse/rocsparse.h>

#include "check.h"

template <class T, size_t N>
static T *upload(const T (&values)[N]) {
  T *device;
  CHECK(hipMalloc(&device, sizeof values));
  CHECK(hipMemcpy(device, values, sizeof values, hipMemcpyHostToDevice));
  return device;
}

int main() {
  float *x = upload<float>({0, 0, 0});
  float *y = upload<float>({0, 0, 0});

  rocrand_generator generator;
  CHECK(rocrand_create_generator(&generator, ROCRAND_RNG_PSEUDO_XORWOW));
  CHECK(rocrand_generate_uniform(generator, x, 3));

  rocsparse_handle handle;
  rocsparse_mat_descr matrix;
  CHECK(rocsparse_create_handle(&handle));
  CHECK(rocsparse_create_mat_descr(&matrix));
  const float one = 1, zero = 0;
  CHECK(rocsparse_scsrmv(handle, rocsparse_operation_none, 3, 3, 3, &one, matrix, upload<float>({1, 2, 3}),
                         upload<int>({0, 1, 2, 3}), upload<int>({0, 1, 2}), nullptr, x, &zero, y));
  CHECK(hipDeviceSynchronize());

  CHECK(rocsparse_destroy_mat_descr(matrix));
  CHECK(rocsparse_destroy_handle(handle));
  CHECK(rocrand_destroy_generator(generator));
  std::puts("rocRAND and rocSPARSE ran");
}
