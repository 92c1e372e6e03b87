#!/usr/bin/env bash
# Prints where a set of conda-forge packages is installed. Usage: prefix.sh rocm6|data|triton|spark|lint
set -eu
override=HIPTRACE_PREFIX_${1^^}
echo "${!override:-${HIPTRACE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/hiptrace}/$1}"
