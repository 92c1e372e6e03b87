//go:build hiptrace_faults

package collector

import (
	"bytes"
	"os"
	"strconv"
	"sync"
)

// Go has an environment of its own in the library, so the program's is read from /proc.
var panicAfter = sync.OnceValue(func() int64 {
	environment, _ := os.ReadFile("/proc/self/environ")
	for variable := range bytes.SplitSeq(environment, []byte{0}) {
		if value, found := bytes.CutPrefix(variable, []byte("HIPTRACE_TEST_PANIC_AFTER=")); found {
			rows, _ := strconv.ParseInt(string(value), 10, 64)
			return rows
		}
	}
	return 0
})

// injectFault lets tests see that a panic in the collector does the program no harm.
func injectFault(rows int64) {
	if panicAfter() > 0 && rows >= panicAfter() {
		panic("injected fault")
	}
}
