package ctl

import "github.com/lungo-vm/lungo/internal/ctl/console"

type consoleCommand struct {
	Source string `arg:"" optional:"" name:"pid|file" help:"A running VM or an HPROF file. Without one, the page lists the VMs."`
	Port   uint16 `short:"p" help:"The port on 127.0.0.1. The default is any free one."`
}

func (*consoleCommand) Help() string {
	return "Whoever has the printed address can read the VM's memory. To look from another machine, forward the port with ssh -L."
}

func (c *consoleCommand) Run(s *session) error {
	server, err := console.Listen(s.ctx, c.Source, c.Port, s.progress)
	if err != nil {
		return err
	}
	defer server.Close()
	err = s.print(map[string]string{"url": server.URL}, func(p *page) { p.printf("Open %s\nPress Ctrl-C to stop.", server.URL) })
	if err != nil {
		return err
	}
	return server.Serve(s.ctx)
}
