package lang

import (
	"math"

	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// substitutedMath serves the methods that library.IsSubstituted names.
func substitutedMath() []native.Method {
	pow := machine.BindMath[func(x, y float64) float64]("pow")
	methods := []native.Method{native.Func2("pow", "(DD)D", func(_ *vm.Thread, x, y float64) (float64, error) {
		switch {
		case y == 2:
			return x * x, nil
		case y == 0.5 && x > 0: // as HotSpot has it, and correctly rounded
			return math.Sqrt(x), nil
		case math.IsNaN(y), math.Abs(x) == 1 && math.IsInf(y, 0): // C makes these 1 if x is
			return y - y, nil
		}
		return pow()(x, y), nil
	})}
	for _, name := range [...]string{"sin", "cos", "tan", "exp", "log"} {
		f, strict := machine.BindMath[func(float64) float64](name), library.StrictTrigonometry[name]
		methods = append(methods, native.Func1(name, "(D)D", func(t *vm.Thread, x float64) (float64, error) {
			if result := f()(x); strict == nil || !library.LosesPrecision(x, result) {
				return result, nil
			}
			bits, err := t.Call(strict, x)
			return math.Float64frombits(uint64(bits)), err
		}))
	}
	return methods
}
