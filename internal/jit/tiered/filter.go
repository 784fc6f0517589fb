package tiered

import (
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/jit/passes"
)

// filter picks the compilations that are made, so that a wrong one can be found by halving.
type filter struct {
	only, exclude []string
	first, last   int
}

func words(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
}

func filterOf(o *flags.Options) (filter, error) {
	f := filter{only: words(o.OptimizeOnly), exclude: words(o.OptimizeExclude), last: math.MaxInt}
	if o.OptimizeRange == "" {
		return f, nil
	}
	first, last, _ := strings.Cut(o.OptimizeRange, "-")
	var err error
	if f.first, err = strconv.Atoi(first); err == nil {
		f.last, err = strconv.Atoi(last)
	}
	if err != nil || f.last < f.first {
		return f, fmt.Errorf("-XX:OptimizeRange=%s is not two rising numbers, as in 10-20", o.OptimizeRange)
	}
	return f, nil
}

func passOptions(o *flags.Options) (passes.Options, error) {
	p := passes.Options{Disabled: words(o.DisablePasses), DumpAfter: words(o.PrintIR), Dump: os.Stdout, Verify: o.VerifyOptimizer}
	for _, name := range slices.Concat(p.Disabled, p.DumpAfter) {
		if known := append(passes.Names(), "build", "final", "all"); !slices.Contains(known, name) {
			return p, fmt.Errorf("the optimizing compiler has no pass %q, only %s", name, strings.Join(known, ", "))
		}
	}
	return p, nil
}

func (f *filter) accepts(m *class.Method, number int) bool {
	named := func(pattern string) bool { return matches(pattern, nameOf(m)) }
	return number >= f.first && number <= f.last && !slices.ContainsFunc(f.exclude, named) &&
		(len(f.only) == 0 || slices.ContainsFunc(f.only, named))
}

// matches takes a * in the pattern for any text.
func matches(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(name, parts[0])
	if len(parts) == 1 {
		return name == pattern
	}
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
