package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// longestUnpolled bounds, in values executed, how long a loop without a poll may keep a safepoint waiting.
const longestUnpolled = 100_000

// dropPolls removes the poll from innermost loops that are known to end soon. Unrolling makes the
// polls of other small loops rare.
func dropPolls(u *unit) {
	var k *facts
	for _, l := range u.Loops {
		s, innermost := shapeOf(l)
		c, counted := l.Counted()
		if !innermost || !counted {
			continue
		}
		if k == nil {
			k = u.collectFacts()
		}
		k.at = l.Preheader()
		start, limit := k.span(c.Start), k.span(c.Limit)
		turns := (float64(limit.high) - float64(start.low)) / float64(c.Step)
		if c.Step < 0 {
			turns = (float64(limit.low) - float64(start.high)) / float64(c.Step)
		}
		// A Long so large that a float64 rounds it much does not count.
		if k.neverWraps(c) && turns*float64(s.size) <= longestUnpolled && start.fitsBits(53) {
			removePoll(l)
		}
	}
}

func isPoll(v *ir.Value) bool { return v.Op == ir.Poll }

func removePoll(l *ir.Loop) { l.Header.Values = slices.DeleteFunc(l.Header.Values, isPoll) }
