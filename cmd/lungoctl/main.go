// Command lungoctl says what a running Java VM is doing, and what fills a heap dump.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/lungo-vm/lungo/internal/ctl"
)

func main() {
	// The first signal lets a command remove its temporary files. A second ends the process.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	os.Exit(ctl.Run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}
