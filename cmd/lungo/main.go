// Command lungo is a Java virtual machine that takes the command line of java.
// Run lungo --help, or see docs/usage.md.
package main

import (
	"os"
	"syscall"

	"github.com/lungo-vm/lungo/internal/boot"
	"github.com/lungo-vm/lungo/internal/launcher"
	"github.com/lungo-vm/lungo/internal/mem"
)

func main() {
	if mem.GoHeapIsInTheWay() {
		if self, err := os.Executable(); err == nil {
			syscall.Exec(self, os.Args, os.Environ()) //nolint:errcheck,gosec // It draws again. If it cannot, most heaps still fit.
		}
	}
	os.Exit(launcher.Main(os.Args[1:], boot.Run))
}
