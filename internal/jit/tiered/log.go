package tiered

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/arch/x86/x86asm"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

func nameOf(m *class.Method) string { return m.Class.ExternalName() + "::" + m.Name }

// logf writes a line about a compilation in the columns that HotSpot uses: time, number, a mark for
// code that is entered at a loop, tier and method.
func (c *Compiler) logf(p *compilation, format string, args ...any) {
	if !c.vm.Options.PrintCompilation {
		return
	}
	body, mark, place := p.method.body, ' ', ""
	if p.entryBCI != ir.NormalEntry {
		mark, place = '%', fmt.Sprintf(" @ %d", p.entryBCI)
	}
	fmt.Printf("%7d %4d %c     %d       %s%s (%d bytes)   %s\n", time.Since(c.vm.Started).Milliseconds(), p.number, mark, code.Optimizing,
		nameOf(body.Method), place, len(body.Bytes), fmt.Sprintf(format, args...))
}

func (c *Compiler) logTrap(p *compilation, trap ir.Trap) {
	if c.vm.Options.PrintCompilation {
		c.logf(p, "made not entrant: %s at %s @ %d", trap.Reason, nameOf(trap.Body.Method), trap.BCI)
	}
}

func (c *Compiler) logInstalled(x *context, took time.Duration) {
	c.logf(x.compilation, "%d bytes of code in %d us", len(x.Bytes()), took.Microseconds())
	if c.vm.Options.PrintAssembly {
		fmt.Printf("compilation %d of %s, with a frame of %d bytes:\n%s\n", x.number, x.method.body.Method, x.FrameSize, disassemble(x.Optimized))
	}
}

func (c *Compiler) printTotals() {
	usage, baselineTime := c.Compiler.Costs()
	c.mu.Lock()
	defer c.mu.Unlock()
	retirements := 0
	for _, m := range c.methods {
		retirements += m.retirements
	}
	fmt.Printf("Baseline compiler: %d ms\nOptimizing compiler: %d ms, %d warm methods, %d compilations, %d retired\nCode cache: %d KiB\n",
		baselineTime.Milliseconds(), time.Duration(c.spent.Load()).Milliseconds(), len(c.methods), c.numbered, retirements, usage.Used>>10)
}

// disassemble lists code, with the scopes of each point beside the instruction that it follows or is in.
func disassemble(o *code.Optimized) string {
	var out strings.Builder
	for pc, rest := o.Start(), o.Bytes(); len(rest) > 0; {
		length, text := 1, fmt.Sprintf("db %#02x", rest[0])
		if in, err := x86asm.Decode(rest, 64); err == nil {
			length, text = in.Len, x86asm.IntelSyntax(in, uint64(pc), nil)
		}
		fmt.Fprintf(&out, "  %#x  %s", pc, text)
		for range length {
			pc++
			if p, ok := o.FindPoint(pc); ok {
				out.WriteString(strings.Repeat(" ", max(1, 48-len(text))) + ";")
				for s := range p.Scopes() {
					fmt.Fprintf(&out, " %s@%d", s.Body.Method.Name, s.BCI)
				}
			}
		}
		out.WriteByte('\n')
		rest = rest[length:]
	}
	return out.String()
}
