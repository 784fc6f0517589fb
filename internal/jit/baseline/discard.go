package baseline

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
)

// Discard implements vm.Compiler.
func (c *Compiler) Discard(redefined map[*class.Class]bool) {
	for body := range c.Stale(redefined) {
		code.Abandon(body)
		body.Budget = c.Budget(body)
	}
}

// Stale returns the bodies whose code is that of a redefined class, or may have inlined some. It
// works that out from their calls, so that compiling need record nothing. The threads are stopped.
func (c *Compiler) Stale(redefined map[*class.Class]bool) map[*class.Body]bool {
	type search struct {
		body  *class.Body
		depth int
	}
	known := map[search]bool{}
	var reaches func(s search) bool
	reaches = func(s search) bool {
		found, seen := known[s]
		for bci, text := 0, s.body.Bytes; !seen && !found && bci < len(text); bci += bytecode.Length(text, bci) {
			if op := bytecode.Op(text[bci]); !op.Is(bytecode.Invokes) || op == bytecode.Invokedynamic {
				continue
			}
			if e := s.body.Pool.Entry(bytecode.Decode(text, bci).Index); uint32(e) != 0 && e.Mode() != class.BySite {
				callee := e.Method().Body.Load()
				found = redefined[e.Method().Class] ||
					s.depth < maxInlineDepth && callee != nil && len(callee.Bytes) <= maxInlineLength && reaches(search{callee, s.depth + 1})
			}
		}
		known[s] = found
		return found
	}
	stale := map[*class.Body]bool{}
	for m := range c.cache.Methods {
		if body := m.Body.Get(); m == code.Of(body) && (body.Obsolete && redefined[body.Method.Class] || reaches(search{body, 1})) {
			stale[body] = true
		}
	}
	return stale
}
