// Command lungo is a Java virtual machine that takes the command line of java.
// Run lungo --help, or see docs/usage.md.
package main

import (
	"os"

	"github.com/lungo-vm/lungo/internal/boot"
	"github.com/lungo-vm/lungo/internal/launcher"
)

func main() { os.Exit(launcher.Main(os.Args[1:], boot.Run)) }
