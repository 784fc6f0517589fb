//go:build !race

package machine

// Synchronize matters only to Go's race detector.
func Synchronize() {}
