package lungo_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo"
)

func TestImplement(t *testing.T) {
	type key struct{}
	ctx := context.WithValue(t.Context(), key{}, "mine")
	var seen []any
	inspect := runnable(t, func(ctx context.Context) {
		seen = append(seen, ctx.Value(key{}), need(lungo.Call[bool](ctx, fixture, "holdsLock")))
	})
	must(lungo.Do(ctx, fixture, "locked", inspect))
	must(lungo.Do(ctx, fixture, "onThread", inspect))
	equal(t, seen, []any{"mine", true, nil, false})

	source := strings.NewReader("from Go")
	stream := need(class(t, "java.io.InputStream").Implement(ctx, lungo.Methods{"read": func(data *[]byte, start, length int) int {
		if n, err := source.Read((*data)[start : start+length]); err == nil {
			return n
		}
		return -1
	}}))
	equal(t, need(lungo.Call[[]byte](ctx, stream, "readAllBytes")), []byte("from Go"))
	wantError(t, lungo.Do(ctx, stream, "read"), "AbstractMethodError")

	supplier := class(t, "java.util.function.IntSupplier")
	wantError(t, errorOf(supplier.Implement(ctx, lungo.Methods{"get": func() int { return 1 }})), "no method get")
	wantError(t, errorOf(supplier.Implement(ctx, lungo.Methods{"getAsInt": func() {}})), "func() fits none")
	wantError(t, errorOf(supplier.Implement(ctx, lungo.Methods{"getAsInt": 3})), "needs a function")
	wantError(t, errorOf(class(t, "java.lang.String").Implement(ctx, nil)), "final class")
	wantError(t, lungo.Do(ctx, need(supplier.Implement(ctx, lungo.Methods{"getAsInt": func() string { return "" }})), "getAsInt"), "string to Java's int")
}

func TestBind(t *testing.T) {
	ctx := t.Context()
	must(fixture.Bind(ctx, "scale", func(n int64, by float64) float64 { return float64(n) * by }))
	equal(t, need(lungo.Call[float64](ctx, fixture, "scaleOften", 20_000)), 99_995_000)
	must(fixture.Bind(ctx, "greet", func(ctx context.Context, this *lungo.Object, name string) (string, error) {
		n, err := lungo.Get[int](ctx, this, "wide")
		return fmt.Sprint(name, n), err
	}))
	equal(t, need(lungo.Call[string](ctx, need(fixture.New(ctx)), "greet", "zero is ")), "zero is 0")
	wantError(t, fixture.Bind(ctx, "add", func(a, b int) int { return a }), "no method add that Go can implement")
}

func TestErrorsInCallbacks(t *testing.T) {
	ctx := t.Context()
	failing := runnable(t, func() error { return io.ErrNoProgress })
	equal(t, lungo.Do(ctx, failing, "run"), io.ErrNoProgress)
	if err := lungo.Do(ctx, fixture, "wrap", failing); !errors.Is(err, io.ErrNoProgress) || !strings.Contains(err.Error(), "wrapped") {
		t.Errorf("wrapped by Java: %v", err)
	}
	attempt := func(run any) string { return need(lungo.Call[string](ctx, fixture, "attempt", runnable(t, run))) }
	equal(t, attempt(func() error { return &lungo.Exception{Class: "java.io.EOFException", Message: "m"} }), "java.io.EOFException: m")
	equal(t, attempt(func() error { return lungo.Do(ctx, fixture, "fail") }), "java.lang.IllegalStateException: outer")
	equal(t, attempt(func() error { return &lungo.Exception{Class: "java.lang.String"} }), "java.lang.IllegalArgumentException: java.lang.String is not a Throwable")

	var nowhere *int
	err := lungo.Do(ctx, fixture, "locked", runnable(t, func() { *nowhere = 1 }))
	if p, ok := errors.AsType[*lungo.PanicError](err); !ok || !strings.Contains(string(p.Stack), "TestErrorsInCallbacks") {
		t.Errorf("panic: %v", err)
	}

	var again *lungo.Object
	again = runnable(t, func(ctx context.Context) error { return lungo.Do(ctx, again, "run") })
	wantError(t, lungo.Do(ctx, again, "run"), "StackOverflowError")
}

func TestGoexitInCallback(t *testing.T) {
	ctx, quit, ended := t.Context(), runnable(t, runtime.Goexit), make(chan struct{})
	must(lungo.Do(ctx, fixture, "onThread", quit))
	go func() {
		defer close(ended)
		t.Error("returned", lungo.Do(ctx, fixture, "locked", quit))
	}()
	<-ended
	must(lungo.Do(ctx, class(t, "java.lang.System"), "gc"))
	must(lungo.Do(ctx, fixture, "locked", runnable(t, func() {})))
}
