//go:build race

package machine

import "sync/atomic"

var order atomic.Uint32

// Synchronize tells Go's race detector that all calls of it are ordered. The detector ignores
// atomics outside the Go heap, which is where the VM's safepoints and Java's locks have theirs.
func Synchronize() { order.Add(1) }
