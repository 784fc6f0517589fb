package build

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

const (
	// enoughSamples is how often an instruction must have run for what it never did to mean anything.
	enoughSamples = 30
	// neverFrequency is that of a block which is not expected to run.
	neverFrequency = 1e-6
	maxTurns       = 1000
)

// oddsOf returns the probability of each way out of a block. It is 0 only for a way that the code
// may leave out.
func (b *builder) oddsOf(body *class.Body, c *codeBlock) []float64 {
	odds, bci := make([]float64, len(c.succs)), c.last()
	op := bytecode.Op(body.Bytes[bci])
	if op.Is(bytecode.Switches) {
		for i := range odds {
			odds[i] = float64(b.ctx.Case(body, bci, i-1))
		}
	} else if len(odds) == 2 {
		taken, notTaken := b.ctx.Branch(body, bci)
		odds[0], odds[1] = float64(taken), float64(notTaken)
	}
	total := 0.0
	for _, n := range odds {
		total += n
	}
	// Unrelated method handles share a lambda form, and so its profile.
	if total < enoughSamples || body.Method.Flags&class.LambdaForm != 0 || b.ctx.HasFailed(ir.Trap{Body: body, BCI: bci, Reason: ir.Unreached}) {
		for i := range odds {
			odds[i] += 0.5
			total += 0.5
		}
	}
	for i := range odds {
		odds[i] /= total
	}
	return odds
}

// estimateTurns returns how often a loop goes round for each entry, from the odds of getting back
// to its header.
func estimateTurns(header *codeBlock) float64 {
	reached := map[*codeBlock]float64{header: 1}
	again := 0.0
	for _, c := range header.loop {
		often := reached[c]
		if c != header && c.loop != nil {
			often *= c.turns
		}
		for i, s := range c.succs {
			if s == header {
				again += often * c.odds[i]
			} else if s.index > c.index {
				reached[s] += often * c.odds[i]
			}
		}
	}
	return 1 / max(1-again, 1.0/maxTurns)
}
