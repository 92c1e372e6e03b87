// Stands in for roctracer's ROCTx, whose symbols have a version.
// link: -Wl,-soname,libroctx64.so.4,--version-script=tests/programs/roctx64.map
#define LIBRARY "roctx64"
#include "roctx_stub.h"
