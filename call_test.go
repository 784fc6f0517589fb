package lungo_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/lungo-vm/lungo"
)

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, want %#v", got, want)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestOverloads(t *testing.T) {
	ctx := t.Context()
	builder := need(class(t, "java.lang.StringBuilder").New(ctx))
	for _, c := range []struct {
		name string
		args []any
		want string
	}{
		{"pick", []any{1}, "int"}, {"pick", []any{1 << 40}, "long"}, {"pick", []any{int64(1)}, "long"}, {"pick", []any{byte(200)}, "int"},
		{"pick", []any{float32(1)}, "double"}, {"pick", []any{"s"}, "String"}, {"pick", []any{builder}, "CharSequence"},
		{"pick", []any{true}, "Object"}, {"pick", []any{fixture}, "Object"}, {"pick", []any{[]byte{1}}, "byte[]"},
		{"pick", []any{1, "a", 2.5}, "varargs 2"}, {"pick", []any{1, []string{"a", "b", "c"}}, "varargs 3"},
		{"pick(long)", []any{1}, "long"}, {"pick(java.lang.Object)", []any{1}, "Object"}, {"pick(int, Object...)", []any{1}, "varargs 0"},
	} {
		if got, err := lungo.Call[string](ctx, fixture, c.name, c.args...); got != c.want || err != nil {
			t.Errorf("%s%v = %q, %v; want %q", c.name, c.args, got, err, c.want)
		}
	}
	wantError(t, lungo.Do(ctx, fixture, "clash", 1, 2), "ambiguous")
	wantError(t, lungo.Do(ctx, fixture, "add", "a", 1), "(string, int) fits none of:\n\tstatic int Fixture.add(int, int)")
	wantError(t, lungo.Do(ctx, fixture, "add", 1<<40, 1), "fits none")
	wantError(t, lungo.Do(ctx, fixture, "same", map[int]int{}), "fits none")
	wantError(t, lungo.Do(ctx, fixture, "greet", "no receiver"), "fits none")
	wantError(t, lungo.Do(ctx, fixture, "missing"), "Fixture has no public method missing")
	wantError(t, lungo.Do(ctx, (*lungo.Object)(nil), "toString"), "nil")
	wantError(t, errorOf(class(t, "java.io.InputStream").New(ctx)), "InstantiationException")
	for _, name := range []string{"no.Such", "", "[", "java/lang/String", "a..b"} {
		wantError(t, errorOf(vm.Class(ctx, name)), "ClassNotFoundException")
	}
}

func TestConversions(t *testing.T) {
	ctx := t.Context()
	equal(t, need(lungo.Call[string](ctx, fixture, "all", true, byte(255), 'é', -3, 4, 5, 1.5, 7, "t", []int{8, 9}, 10)),
		"true -1 é -3 4 5 1.5 7.0 t [8, 9] 10")
	for _, value := range []any{
		nil, true, byte(200), uint16(65535), int16(-1), int32(-2), int64(math.MinInt64), float32(1.5), 2.5, "", "a\x00é€😀",
		[]byte{1, 255}, []float64{1, 2}, []bool{true}, []string{"a", "é"}, [][]int32{{1}, {}},
	} {
		equal(t, need(lungo.Call[any](ctx, fixture, "same", value)), value)
	}
	equal(t, need(lungo.Call[[]any](ctx, fixture, "same", []any{1, "a", nil})), []any{int32(1), "a", nil})
	equal(t, need(lungo.Call[[]int](ctx, fixture, "same", []int16{-1, 2})), []int{-1, 2})
	equal(t, need(lungo.Call[string](ctx, fixture, "same", "a\xffb")), "a\uFFFDb")
	equal(t, need(lungo.Call[*string](ctx, fixture, "same", nil)), nil)
	equal(t, *need(lungo.Call[*string](ctx, fixture, "same", "")), "")
	equal(t, need(lungo.As[int](ctx, need(lungo.Call[*lungo.Object](ctx, fixture, "add", 1, 2)))), 3)
	wantError(t, errorOf(lungo.Call[int8](ctx, fixture, "add", 100, 100)), "200 overflows int8")
	wantError(t, errorOf(lungo.Call[int](ctx, fixture, "same", nil)), "null is no int")
	wantError(t, errorOf(lungo.Call[string](ctx, fixture, "same", 1)), "int is no string")

	type nest []nest
	wantError(t, errorOf(lungo.Call[nest](ctx, fixture, "cycle")), "nested too deeply")
	loop := []any{nil}
	loop[0] = loop
	wantError(t, lungo.Do(ctx, fixture, "same", loop), "fits none")

	numbers, arrays := []int32{3, 1, 2}, class(t, "java.util.Arrays")
	must(lungo.Do(ctx, arrays, "sort", numbers))
	equal(t, numbers, []int32{3, 1, 2})
	must(lungo.Do(ctx, arrays, "sort", &numbers))
	equal(t, numbers, []int32{1, 2, 3})
}

func TestObjectsAndFields(t *testing.T) {
	ctx := t.Context()
	o := need(fixture.New(ctx))
	must(lungo.Set(ctx, o, "wide", 1<<40))
	must(lungo.Set(ctx, o, "words", []string{"a"}))
	equal(t, need(lungo.Get[int](ctx, o, "wide")), 1<<40)
	equal(t, need(lungo.Get[[]string](ctx, o, "words")), []string{"a"})
	equal(t, need(lungo.Get[string](ctx, fixture, "CONSTANT")), "constant")
	wantError(t, lungo.Set(ctx, fixture, "CONSTANT", "x"), "is final")
	wantError(t, lungo.Set(ctx, o, "wide", "x"), "this string to Java's long")
	wantError(t, errorOf(lungo.Get[int](ctx, fixture, "wide")), "not static")

	// The list's class is not public, and has isEmpty only by inheritance.
	list := need(lungo.Call[*lungo.Object](ctx, class(t, "java.util.List"), "of", "a", "b"))
	equal(t, need(lungo.Call[bool](ctx, list, "isEmpty")), false)
	equal(t, need(lungo.Call[int](ctx, need(lungo.Call[*lungo.Object](ctx, list, "stream")), "count")), 2)
	equal(t, need(need(lungo.Resolve[string](ctx, class(t, "java.util.List"), "get")).Call(ctx, list, 1)), "b")

	list.Release()
	list.Release()
	for _, err := range []error{lungo.Do(ctx, list, "size"), lungo.Do(ctx, fixture, "same", list)} {
		if !errors.Is(err, lungo.ErrReleased) {
			t.Errorf("after Release: %v", err)
		}
	}
}

func TestResolve(t *testing.T) {
	ctx := t.Context()
	wantError(t, errorOf(lungo.Resolve[string](ctx, fixture, "pick")), "ambiguous")
	wantError(t, errorOf(lungo.Resolve[string](ctx, fixture, "add")), "int is no string")
	add, length := need(lungo.Resolve[int](ctx, fixture, "add")), need(lungo.Resolve[int32](ctx, class(t, "java.lang.String"), "length"))
	equal(t, need(add.Call(ctx, -5, 2)), -3)
	equal(t, need(add.Call(ctx, int8(-5), int64(2))), -3)
	equal(t, need(need(lungo.Resolve[float64](ctx, class(t, "java.lang.Math"), "scalb(double, int)")).Call(ctx, 1.5, 2)), 6)
	wantError(t, errorOf(add.Call(ctx, 1<<31, 0)), "cannot convert this int to Java's int")
	equal(t, need(length.Call(ctx, "four")), 4)
	wantError(t, errorOf(add.Call(ctx, 1)), "1 arguments for int Fixture.add(int, int)")
	wantError(t, errorOf(add.Call(ctx, 1, nil)), "argument 2 of int Fixture.add(int, int): nil is no int")
	wantError(t, errorOf(length.Call(ctx, nil)), "receiver")
	wantError(t, errorOf(length.Call(ctx, fixture)), "to Java's java.lang.String")

	last, n, text, data := need(lungo.Resolve[int](ctx, fixture, "last")), 1000, strconv.Itoa(1000), []byte{1, 2}
	for _, ctx := range []context.Context{context.Background(), ctx} {
		if allocations := testing.AllocsPerRun(100, func() {
			n = need(add.Call(ctx, n, need(last.Call(ctx, data)))) + int(need(length.Call(ctx, text)))
		}); allocations != 0 {
			t.Errorf("%v allocations for three calls", allocations)
		}
	}
}

func TestManyGoroutines(t *testing.T) {
	ctx, threads := t.Context(), class(t, "java.lang.Thread")
	counts := need(class(t, "java.util.concurrent.ConcurrentHashMap").New(ctx))
	sum := need(class(t, "java.util.function.BiFunction").Implement(ctx, lungo.Methods{"apply": func(a, b int) int { return a + b }}))
	var all sync.WaitGroup
	for range 16 {
		all.Go(func() {
			for i := range 200 {
				must(lungo.Do(ctx, counts, "merge", i%4, 1, sum))
				must(lungo.Do(ctx, fixture, "allocate", 50_000))
			}
		})
	}
	all.Wait()
	equal(t, need(lungo.Call[string](ctx, counts, "toString")), "{0=800, 1=800, 2=800, 3=800}")

	for range 100 {
		all.Go(func() {
			runtime.LockOSThread() // so the thread ends with the goroutine
			must(lungo.Do(ctx, fixture, "add", 1, 2))
		})
		all.Wait()
	}
	if n := need(lungo.Call[int](ctx, threads, "activeCount")); n > 50 {
		t.Errorf("%d Java threads are left by OS threads that have ended", n)
	}
}
