package lang

import (
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func containerNatives() []native.Method {
	return []native.Method{
		native.Func0("isUseContainerSupport", "()Z", func(t *vm.Thread) (bool, error) { return t.Options.UseContainerSupport, nil }),
		native.Func0("isContainerized0", "()Z", func(*vm.Thread) (bool, error) { return host.IsLimited(), nil }),
	}
}

func supportNatives() []native.Method {
	return []native.Method{
		// Tools look for a VM's files there, whatever java.io.tmpdir says.
		native.Func0("getVMTemporaryDirectory", "()Ljava/lang/String;", func(t *vm.Thread) (heap.Ref, error) { return t.NewString("/tmp") }),
		native.Func1("initAgentProperties", "(Ljava/util/Properties;)Ljava/util/Properties;", initAgentProperties),
	}
}

func initAgentProperties(t *vm.Thread, properties vm.Handle) (vm.Handle, error) {
	command, _ := t.Options.Property("sun.java.command")
	for _, pair := range [][2]string{
		{"sun.java.command", command},
		{"sun.jvm.flags", ""},
		{"sun.jvm.args", strings.Join(t.Options.Args, " ")},
	} {
		key, err := t.Keep(t.NewString(pair[0]))
		if err != nil {
			return 0, err
		}
		value, err := t.Keep(t.NewString(pair[1]))
		if err != nil {
			return 0, err
		}
		if _, err := t.Call(library.PropertiesPut, properties, key, value); err != nil {
			return 0, err
		}
	}
	return properties, nil
}

func remoteCollectorNatives() []native.Method {
	return []native.Method{native.Func0("maxObjectInspectionAge", "()J", sinceFullCollection)}
}

// sinceFullCollection returns the milliseconds for which an object may have been garbage unnoticed.
func sinceFullCollection(t *vm.Thread) (int64, error) {
	since, managers := t.Started, t.Collector.Managers()
	if old := managers[1]; old.Count > 0 {
		since = old.Last.End
	}
	return time.Since(since).Milliseconds(), nil
}
