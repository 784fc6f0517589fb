package machine

import (
	"sync"

	"github.com/ebitengine/purego"
)

var libM = sync.OnceValues(func() (uintptr, error) { return purego.Dlopen("libm.so.6", purego.RTLD_LAZY) })

// MathFunction returns the address of a function of the C math library.
func MathFunction(name string) uintptr {
	address, err := libM()
	if err == nil {
		address, err = purego.Dlsym(address, name)
	}
	if err != nil {
		panic("the C math library has no " + name + ": " + err.Error())
	}
	return address
}

// BindMath returns a function that finds one of the C math library when it is first needed.
func BindMath[F func(float64) float64 | func(x, y float64) float64](name string) func() F {
	return sync.OnceValue(func() (f F) {
		purego.RegisterFunc(&f, MathFunction(name))
		return f
	})
}
