package reflection

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func callerNatives() []native.Method {
	return []native.Method{
		native.Func0("getCallerClass", "()Ljava/lang/Class;", callerClass),
		property("getClassAccessFlags", "(Ljava/lang/Class;)I", accessFlags),
		native.Func2("areNestMates", "(Ljava/lang/Class;Ljava/lang/Class;)Z", areNestMates),
	}
}

func securityManagerNatives() []native.Method {
	return []native.Method{native.Func1("getClassContext", "()[Ljava/lang/Class;", classContext)}
}

func accessControllerNatives() []native.Method {
	const context = "()Ljava/security/AccessControlContext;"
	return []native.Method{
		native.Func1("getProtectionDomain", "(Ljava/lang/Class;)Ljava/security/ProtectionDomain;", protectionDomain),
		// The call itself is the point: it keeps its argument live in the caller's frame.
		native.Nothing("ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V"),
		native.Func0("getStackAccessControlContext", context, stackContext),
		native.Func0("getInheritedAccessControlContext", context, func(t *vm.Thread) (heap.Ref, error) {
			return t.GetRef(t.Object, library.ThreadInheritedAccessControl), nil
		}),
	}
}

// callerClass looks past its own frame and that of the caller-sensitive method that asks.
func callerClass(t *vm.Thread) (*class.Class, error) {
	depth := 0
	for f := range t.Frames() {
		switch m := f.Method(); {
		case depth == 1 && m.Flags&class.CallerSensitive == 0:
			return nil, t.Throw(library.InternalError, "CallerSensitive annotation expected at frame 1")
		case depth > 1 && !vm.OnlyForwards(m):
			return m.Class, nil
		}
		depth++
	}
	return nil, nil
}

func classContext(t *vm.Thread, _ heap.Ref) (heap.Ref, error) {
	var classes []*class.Class
	for f := range t.Frames() {
		if m := f.Method(); !m.IsNative() && !vm.OnlyForwards(m) {
			classes = append(classes, m.Class)
		}
	}
	return t.NewMirrorArray(classes)
}

// stackContext collects the protection domains on the stack, down to the caller of the newest
// doPrivileged. Null stands for privileged code of the boot loader alone.
func stackContext(t *vm.Thread) (heap.Ref, error) {
	var (
		domains    []vm.Handle
		previous   heap.Ref
		privileged bool
		granted    vm.Handle
	)
	for f := range t.Frames() {
		c := f.Method().Class
		if privileged = c.Loader.ID == 0 && f.Method().Name == "executePrivileged" && c.Name == "java/security/AccessController"; privileged {
			const context, caller = 1, 2 // among the arguments
			if granted = t.Handle(f.LocalRef(context)); f.LocalRef(caller) != 0 {
				c = f.LocalRef(caller).Described()
			}
		}
		if domain := domainOf(t, c); domain != 0 && domain != previous {
			domains, previous = append(domains, t.Handle(domain)), domain
		}
		if privileged {
			break
		}
	}
	if len(domains) == 0 && privileged && granted.IsNull() {
		return 0, nil
	}
	b := build(t, library.AccessControlContext)
	if len(domains) > 0 {
		b.set(library.AccessControlDomains, func() (heap.Ref, error) {
			return t.MakeArray(library.ProtectionDomain, len(domains), func(i int) (heap.Ref, error) { return domains[i].Ref(), nil })
		})
	}
	context, err := b.result()
	if err == nil {
		t.SetRef(context, library.AccessControlPrivilegedContext, granted.Ref())
		t.SetBool(context, library.AccessControlPrivileged, privileged)
		t.SetBool(context, library.AccessControlAuthorized, true)
	}
	return context, err
}
