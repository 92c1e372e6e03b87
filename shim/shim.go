// Package shim is the C half of libhiptrace.so: it interposes on HIP, forwards each call and
// appends a record to the spool. It exists as a Go package only so that cgo compiles it.
package shim

// #cgo CFLAGS: -std=gnu11 -O2 -D_GNU_SOURCE -Wall -Wextra -fvisibility=hidden -ftls-model=initial-exec
// #cgo LDFLAGS: -ldl -lpthread
import "C"
