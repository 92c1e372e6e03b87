//go:build !hiptrace_faults

package collector

func injectFault(int64) {}
