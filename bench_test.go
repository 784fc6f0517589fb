package lungo_test

import (
	"context"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo"
)

// benchmarks/jni has the same calls into HotSpot.

func BenchmarkStatic(b *testing.B) {
	ctx, add := context.Background(), need(lungo.Resolve[int32](b.Context(), fixture, "add"))
	for n := int32(0); b.Loop(); {
		n = need(add.Call(ctx, n, int32(1)))
	}
}

func BenchmarkStaticCancellable(b *testing.B) {
	ctx, add := b.Context(), need(lungo.Resolve[int32](b.Context(), fixture, "add"))
	for n := int32(0); b.Loop(); {
		n = need(add.Call(ctx, n, int32(1)))
	}
}

func BenchmarkStaticParallel(b *testing.B) {
	ctx, add := context.Background(), need(lungo.Resolve[int32](b.Context(), fixture, "add"))
	b.RunParallel(func(pb *testing.PB) {
		for n := int32(0); pb.Next(); {
			n = need(add.Call(ctx, n, int32(1)))
		}
	})
}

func BenchmarkByName(b *testing.B) {
	for n := int32(0); b.Loop(); {
		n = need(lungo.Call[int32](context.Background(), fixture, "add", n, int32(1)))
	}
}

func BenchmarkString(b *testing.B) {
	ctx, echo, text := context.Background(), need(lungo.Resolve[string](b.Context(), fixture, "echo")), strings.Repeat("a", 32)
	for b.Loop() {
		text = need(echo.Call(ctx, text))
	}
}

func BenchmarkMegabyte(b *testing.B) {
	ctx, last, data := context.Background(), need(lungo.Resolve[int32](b.Context(), fixture, "last")), []byte(strings.Repeat("a", 1<<20))
	for b.Loop() {
		need(last.Call(ctx, data))
	}
}

func BenchmarkCallback(b *testing.B) {
	must(fixture.Bind(b.Context(), "scale", func(n int64, by float64) float64 { return float64(n) * by }))
	must(lungo.Do(b.Context(), fixture, "scaleOften", b.N))
}
