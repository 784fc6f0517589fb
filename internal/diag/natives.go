package diag

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/lungo-vm/lungo/internal/diag/perfdata"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Natives lists the package's native methods.
func Natives() []native.Class {
	return []native.Class{
		{Name: "jdk/internal/perf/Perf", Methods: perfNatives},
		{Name: "com/sun/management/internal/HotSpotDiagnostic", Methods: dumpNatives},
		{Name: "com/sun/management/internal/DiagnosticCommandImpl", Methods: commandNatives},
	}
}

func perfNatives() []native.Method {
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Func5("createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", createLong),
		native.Func6("createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", createText),
		native.Func1("highResCounter", "()J", func(t *vm.Thread, _ heap.Ref) (int64, error) { return int64(time.Since(t.Started)), nil }),
		native.Constant("highResFrequency", "()J", int64(time.Second)),
		native.Func2("attach0", "(I)Ljava/nio/ByteBuffer;", mapCounters),
		native.Func4("attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;", func(t *vm.Thread, perf, _ heap.Ref, pid, mode int32) (vm.Handle, error) {
			if mode != 0 && pid != 0 && int(pid) != os.Getpid() {
				return 0, t.Throw(library.IllegalArgumentException, "Unsupported access mode")
			}
			return mapCounters(t, perf, pid)
		}),
		native.Proc2("detach", "(Ljava/nio/ByteBuffer;)V", unmapCounters),
	}
}

func createLong(t *vm.Thread, _, name heap.Ref, variability, units int32, value int64) (vm.Handle, error) {
	if units < int32(perfdata.None) || units > int32(perfdata.Hertz) {
		return 0, t.Throw(library.IllegalArgumentException, "")
	}
	if units == int32(perfdata.String) {
		units = int32(perfdata.None)
	}
	return createCounter(t, name, variability, perfdata.Units(units), mem.BytesOf([]int64{value}))
}

func createText(t *vm.Thread, _, name heap.Ref, variability, units int32, value heap.Ref, longest int32) (vm.Handle, error) {
	if value == 0 {
		return 0, t.Throw(library.NullPointerException, "")
	}
	if units != int32(perfdata.String) || variability == int32(perfdata.Monotonic) {
		return 0, t.Throw(library.IllegalArgumentException, "")
	}
	if variability == int32(perfdata.Constant) {
		longest = value.Len()
	}
	content := make([]byte, min(max(longest, 0), int32(perfdata.Size))+1)
	copy(content[:len(content)-1], heap.Elements[byte](value))
	return createCounter(t, name, variability, perfdata.String, content)
}

func createCounter(t *vm.Thread, name heap.Ref, variability int32, units perfdata.Units, content []byte) (vm.Handle, error) {
	if name == 0 {
		return 0, t.Throw(library.NullPointerException, "")
	}
	if variability < int32(perfdata.Constant) || variability > int32(perfdata.Variable) {
		return 0, t.Throw(library.IllegalArgumentException, "")
	}
	p := &serviceOf(t).sampler
	c, err := p.table.Add(t.GoString(name), units, perfdata.Variability(variability), len(content))
	switch {
	case errors.Is(err, perfdata.ErrExists) && units == perfdata.String:
		return 0, t.Throw(library.IllegalArgumentException, "PerfByteArray name already exists")
	case errors.Is(err, perfdata.ErrExists):
		return 0, t.Throw(library.IllegalArgumentException, "PerfLong name already exists")
	case err != nil: // the counter works, but no tool sees it
		if err := t.CheckMetaspace(); err != nil {
			return 0, err
		}
		c.Data = mem.Make[byte](t.Boot.Arena, len(content))
	}
	copy(c.Data, content)
	p.rouse()
	return bufferFor(t, c.Data)
}

func bufferFor(t *vm.Thread, data []byte) (vm.Handle, error) {
	return t.NewDirectBuffer(mem.StartOf(data), int64(len(data)))
}

func mapCounters(t *vm.Thread, _ heap.Ref, pid int32) (vm.Handle, error) {
	s := serviceOf(t)
	var data []byte
	var err error
	t.Blocking(func() {
		if pid == 0 || int(pid) == os.Getpid() {
			data, err = s.ownCounters()
		} else if data, err = mapFile(int(pid)); err == nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.mapped = append(s.mapped, data)
		}
	})
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
		return 0, t.Throw(library.IllegalArgumentException, "Could not map vmid to user Name")
	case err != nil:
		return 0, t.Throw(library.IOException, err.Error())
	}
	return bufferFor(t, data)
}

func (s *Service) ownCounters() ([]byte, error) {
	if !s.vm.Options.UsePerfData {
		return nil, fs.ErrNotExist
	}
	s.sampler.mu.Lock()
	defer s.sampler.mu.Unlock()
	s.sample()
	return s.sampler.table.Memory(), nil
}

func mapFile(pid int) ([]byte, error) {
	file, err := perfdata.Open(pid)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
}

func unmapCounters(t *vm.Thread, _, buffer heap.Ref) error {
	s, start := serviceOf(t), mem.Addr(t.GetLong(buffer, library.BufferAddress))
	t.Blocking(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.mapped = slices.DeleteFunc(s.mapped, func(data []byte) bool { return mem.StartOf(data) == start && syscall.Munmap(data) == nil })
	})
	return nil
}

func dumpNatives() []native.Method {
	return []native.Method{native.Proc3("dumpHeap0", "(Ljava/lang/String;Z)V", func(t *vm.Thread, _, path heap.Ref, live bool) error {
		if path == 0 {
			return t.Throw(library.NullPointerException, "Output file name cannot be null.")
		}
		if _, err := dumpHeap(t, t.GoString(path), live, 0); err != nil {
			return t.Throw(library.IOException, reasonOf(err))
		}
		return nil
	})}
}

func commandNatives() []native.Method {
	return []native.Method{
		native.Nothing("setNotificationEnabled", "(Z)V"), // the commands never change
		native.Func1("getDiagnosticCommands", "()[Ljava/lang/String;", func(t *vm.Thread, _ heap.Ref) (heap.Ref, error) {
			all := (&call{t: t}).available()
			return t.MakeArray(library.String, len(all), func(i int) (heap.Ref, error) { return t.NewString(all[i].name) })
		}),
		native.Func2("getDiagnosticCommandInfo", "([Ljava/lang/String;)[Lcom/sun/management/internal/DiagnosticCommandInfo;",
			func(t *vm.Thread, _ heap.Ref, names vm.Handle) (heap.Ref, error) {
				return t.MakeArray(library.NewCommandInfo.Class, int(names.Len()), func(i int) (heap.Ref, error) {
					found, _ := (&call{t: t}).find(t.GoString(names.Ref().Element(int32(i)))) // the library asks about those that it was given
					return commandInfo(t, &found)
				})
			}),
		native.Func2("executeDiagnosticCommand", "(Ljava/lang/String;)Ljava/lang/String;", executeForBean),
	}
}

func executeForBean(t *vm.Thread, _, line heap.Ref) (heap.Ref, error) {
	c := &call{t: t}
	err := c.execute(t.GoString(line))
	if mistake, ok := errors.AsType[usageError](err); ok {
		return 0, t.Throw(library.IllegalArgumentException, string(mistake))
	} else if t.Exception != 0 {
		return 0, err
	} else if err != nil {
		return 0, t.Throw(library.InternalError, err.Error())
	}
	return t.NewString(c.out.String())
}

// construct is Thread.New for arguments among which are Go strings. An empty one is null.
func construct(t *vm.Thread, constructor *library.Method, args ...any) (heap.Ref, error) {
	for i, arg := range args {
		if s, ok := arg.(string); ok && s == "" {
			args[i] = nil
		} else if ok {
			var err error
			if args[i], err = t.Keep(t.NewString(s)); err != nil {
				return 0, err
			}
		}
	}
	object, err := t.New(constructor, args...)
	return object.Ref(), err
}

func commandInfo(t *vm.Thread, x *command) (heap.Ref, error) {
	positions := 0
	array, err := t.Keep(t.MakeArray(library.NewArgumentInfo.Class, len(x.parameters), func(i int) (heap.Ref, error) {
		const multiple = false
		p, position := &x.parameters[i], -1
		if p.positional {
			position, positions = positions, positions+1
		}
		return construct(t, library.NewArgumentInfo, p.name, p.help, string(p.kind), p.value, p.mandatory, !p.positional, multiple, position)
	}))
	if err != nil {
		return 0, err
	}
	list, err := t.CallObject(library.ArraysAsList, array)
	if err != nil {
		return 0, err
	}
	const enabled = true
	impact := cmp.Or(x.impact, "Low")
	if t.HasMethod(library.NewCommandInfo) {
		return construct(t, library.NewCommandInfo, x.name, x.help, impact, enabled, list)
	}
	action := "monitor"
	if x.name == "VM.set_flag" {
		action = "control"
	}
	return construct(t, library.NewGuardedCommandInfo, x.name, x.help, impact, "java.lang.management.ManagementPermission", action, nil, enabled, list)
}
