package randprog

import (
	"strings"
	"testing"
)

func TestSeedDecidesProgram(t *testing.T) {
	for seed := range uint64(50) {
		source := Generate(seed).Source("P")
		if again := Generate(seed).Source("P"); again != source {
			t.Fatalf("seed %d made two different programs", seed)
		}
		if strings.ContainsAny(source, "$@#") || strings.Contains(source, "<[") || strings.Count(source, "{") != strings.Count(source, "}") {
			t.Fatalf("seed %d left a template unfinished:\n%s", seed, source)
		}
	}
}

func TestShrinkKeepsOnlyWhatFails(t *testing.T) {
	const culprit = "} finally {"
	fails := func(p *Program) bool { return strings.Contains(p.Source("P"), culprit) }
	p := Generate(0)
	for seed := uint64(1); !fails(p); seed++ {
		p = Generate(seed)
	}
	small := p.Shrink(func(programs []*Program) (verdicts []bool) {
		for _, q := range programs {
			verdicts = append(verdicts, fails(q))
		}
		return verdicts
	})
	source := small.Source("P")
	if strings.Count(source, culprit) != 1 || strings.Count(source, "\n") > strings.Count(classes, "\n")+30 {
		t.Errorf("shrank to:\n%s", source)
	}
}
