package lungo_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"github.com/lungo-vm/lungo"
)

// The other examples use a VM that has been started like this.
func ExampleStart() {
	vm, err := lungo.Start(lungo.Config{ClassPath: []string{"lib/*"}, MaxHeap: 256 << 20, Stdout: os.Stdout, Stderr: os.Stderr})
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()
	if err := vm.Main(context.Background(), "com.example.Tool", "--help"); err != nil {
		log.Print(err)
	}
}

func ExampleCall() {
	ctx := context.Background()
	bigInteger, err := vm.Class(ctx, "java.math.BigInteger")
	if err != nil {
		log.Fatal(err)
	}
	two, _ := bigInteger.New(ctx, "2")
	power, _ := lungo.Call[*lungo.Object](ctx, two, "pow", 100)
	fmt.Println(lungo.Call[string](ctx, power, "toString"))
	// Output: 1267650600228229401496703205376 <nil>
}

func ExampleResolve() {
	ctx := context.Background()
	math, _ := vm.Class(ctx, "java.lang.Math")
	floorMod, err := lungo.Resolve[int](ctx, math, "floorMod(int, int)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(floorMod.Call(ctx, -7, 3))
	fmt.Println(floorMod.Call(ctx, 1, 0))
	// Output:
	// 2 <nil>
	// 0 java.lang.ArithmeticException: / by zero
}

func ExampleClass_Implement() {
	ctx := context.Background()
	comparator, _ := vm.Class(ctx, "java.util.Comparator")
	byLength, err := comparator.Implement(ctx, lungo.Methods{"compare": func(a, b string) int { return len(a) - len(b) }})
	if err != nil {
		log.Fatal(err)
	}
	collections, _ := vm.Class(ctx, "java.util.Collections")
	list, _ := vm.Class(ctx, "java.util.List")
	words, _ := lungo.Call[*lungo.Object](ctx, list, "of", "lungo", "espresso", "moka")
	fmt.Println(lungo.Call[string](ctx, collections, "max", words, byLength))
	// Output: espresso <nil>
}

func ExampleException() {
	ctx := context.Background()
	uri, _ := vm.Class(ctx, "java.net.URI")
	_, err := uri.New(ctx, "a b")
	if e, ok := errors.AsType[*lungo.Exception](err); ok {
		index, _ := lungo.Call[int](ctx, lungo.Throwable(e), "getIndex")
		fmt.Println(e.Class, index)
	}
	// Output: java.net.URISyntaxException 1
}

func ExampleDo_timeout() {
	thread, _ := vm.Class(context.Background(), "java.lang.Thread")
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	err := lungo.Do(ctx, thread, "sleep", 60_000)
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

func ExampleVM_OpenScope() {
	ctx := context.Background()
	for range 2 {
		scope, err := vm.OpenScope(ctx, lungo.ScopeConfig{ClassPath: []string{classes}})
		if err != nil {
			log.Fatal(err)
		}
		counter, _ := scope.Class(ctx, "Fixture")
		n, _ := lungo.Call[int](ctx, counter, "next") // each scope has its own static fields
		fmt.Println(n, scope.Close())
	}
	// Output:
	// 1 <nil>
	// 1 <nil>
}
