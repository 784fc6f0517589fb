package machine

import _ "unsafe" // for go:linkname

// MonotonicNanos reads CLOCK_MONOTONIC. Package time hides the clock's origin, which Java code
// shares with C libraries and with other processes.
//
//go:linkname MonotonicNanos runtime.nanotime
func MonotonicNanos() int64
