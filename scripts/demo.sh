#!/usr/bin/env bash
# Builds hiptrace, traces tests/programs/demo.hip and prints the summary.
set -euo pipefail
cd "$(dirname "$0")/.."
PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin
library=$PWD/build/lib/libhiptrace.so

if [[ -r /dev/kfd && -w /dev/kfd ]]; then
  scripts/setup.sh hip
  program=build/tests/hardware/demo
  device="this machine's GPU"
  simulator=
else
  scripts/setup.sh simgpu
  program=build/tests/hip5/demo
  [[ ! -e $(scripts/prefix.sh rocm6)/lib/libamdhip64.so ]] || program=build/tests/hip6/demo
  device="a simulated GPU, as no AMD GPU can be opened here. The HIP runtime is real; all GPU times are simulated"
  simulator=build/tests/simgpu/libhsa-runtime64.so.1
  # Roughly what these kernels' memory traffic would cost on an MI210.
  export SIMGPU_KERNEL_NS=3000 SIMGPU_WORK_ITEM_PS=diffuse=48,add_heat=9,reduce=22,set_edges=100
fi

echo "Building hiptrace and tests/programs/demo.hip..."
make --silent -j "$(nproc)" -f tests/Makefile build/bin/hiptrace build/lib/libhiptrace.so "$program" ${simulator:+"$simulator"}

rm -rf build/demo
mkdir build/demo
printf '\nTracing it on %s.\n\n' "$device"
echo "\$ LD_PRELOAD=libhiptrace.so ./demo"
HIPTRACE_OUTPUT=build/demo/trace.parquet LD_PRELOAD=$library${simulator:+:$PWD/$simulator} "$program"
printf '\n$ build/bin/hiptrace summarize build/demo/trace.parquet\n'
build/bin/hiptrace summarize build/demo/trace.parquet
