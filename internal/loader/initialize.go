package loader

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Link verifies and prepares c and its supertypes (JVMS §5.4). Doing so changes nothing but the
// state, so threads need not exclude each other, and a class that fails is simply tried again.
func (l *Linker) Link(t *vm.Thread, c *class.Class) error {
	if c.State.Load() != class.Loaded {
		return nil
	}
	if c.Super != nil {
		if err := l.Link(t, c.Super); err != nil {
			return err
		}
	}
	for _, i := range c.Interfaces {
		if err := l.Link(t, i); err != nil {
			return err
		}
	}
	if c.Flags&class.Trusted == 0 {
		if err := l.verify(t, c); err != nil {
			return err
		}
	}
	if err := l.constrainOverrides(t, c); err != nil {
		return err
	}
	if t.Optimizer != nil {
		t.Optimizer.Admit(t, c)
	}
	if agents := t.Agents(); c.State.CompareAndSwap(class.Loaded, class.Linked) && agents != nil {
		agents.ClassPrepared(t, c)
	}
	return nil
}

// Initialize implements vm.Resolver. The steps are those of JVMS §5.5.
func (l *Linker) Initialize(t *vm.Thread, c *class.Class) error {
	self := uintptr(mem.AddrOf(t.Local))
	if c.IsInitialized() || c.Initializer.Load() == self { // steps 3 and 4
		return nil
	}
	if err := l.Link(t, c); err != nil {
		return err
	}
	l.initLock.Lock(t)                         // step 1
	for c.State.Load() == class.Initializing { // step 2
		l.initDone.Wait(t, &l.initLock)
	}
	state := c.State.Load()
	if state == class.Linked { // step 6
		c.Initializer.Store(self)
		c.State.Store(class.Initializing)
	}
	l.initLock.Unlock()
	switch state {
	case class.Initialized:
		return nil
	case class.Erroneous: // step 5
		return l.throwErroneous(t, c)
	}

	defer t.Release(t.Mark())
	err := setConstantFields(t, c)
	if err == nil {
		err = l.initializeSupertypes(t, c) // step 7
	}
	if err != nil {
		return t.ThrowObject(l.abandon(t, c).Ref())
	}
	if m := l.declaredMethod(c, "<clinit>", "()V"); m != nil && m.IsStatic() {
		if _, err := t.Invoke(m); err != nil { // step 9
			return throwFromInitializer(t, l.abandon(t, c)) // steps 11 and 12
		}
	}
	if !c.Access.Is(classfile.Abstract|classfile.Interface) && c.Flags&class.HasFinalizer == 0 && c.Shape != class.MirrorObject {
		c.QuickSize.Store(c.InstanceSize)
	}
	l.endInitialization(t, c, class.Initialized) // step 10
	return nil
}

func (l *Linker) endInitialization(t *vm.Thread, c *class.Class, state class.State) {
	l.initLock.Lock(t)
	defer l.initLock.Unlock()
	c.State.Store(state)
	c.Initializer.Store(0)
	l.initDone.Broadcast()
}

// setConstantFields gives the static fields their ConstantValue attributes.
func setConstantFields(t *vm.Thread, c *class.Class) error {
	for i := range c.Fields {
		f := &c.Fields[i]
		if !f.IsStatic() {
			continue
		}
		if index := f.Attributes.ConstantValue(&c.Pool.Pool); index != 0 {
			value, err := literal(t, c.Pool, index)
			if err != nil {
				return err
			}
			heap.MirrorOf(c).Store(mem.Size(f.Offset), f.Kind, value)
		}
	}
	return nil
}

func (l *Linker) initializeSupertypes(t *vm.Thread, c *class.Class) error {
	if c.IsInterface() || c.Super == nil {
		return nil
	}
	if err := l.Initialize(t, c.Super); err != nil {
		return err
	}
	var seen map[*class.Class]bool
	return l.initializeInterfaces(t, c, &seen)
}

// initializeInterfaces initializes the superinterfaces of c that have default methods, each after
// its own. Without seen, a lattice of interfaces would take exponential time.
func (l *Linker) initializeInterfaces(t *vm.Thread, c *class.Class, seen *map[*class.Class]bool) error {
	for _, i := range c.Interfaces {
		if i.Flags&class.HasDefaults == 0 || (*seen)[i] {
			continue
		}
		if len(i.Interfaces) > 1 {
			put(seen, i, true)
		}
		err := l.initializeInterfaces(t, i, seen)
		if err == nil && !i.IsInitialized() && declaresDefaults(i) {
			err = l.Initialize(t, i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// abandon makes c erroneous because of the pending exception, which it returns.
func (l *Linker) abandon(t *vm.Thread, c *class.Class) vm.Handle {
	thrown := t.Catch()
	if summary := summarize(t, thrown); !summary.IsNull() {
		ns := l.namespaceOf(c.Home())
		if l.update(t, func() { put(&ns.initErrors, c, ns.Roots.Add(summary.Ref())) }) != nil {
			t.Exception = 0 // later errors go without a cause
		}
	}
	l.endInitialization(t, c, class.Erroneous)
	return thrown
}

// summarize makes the cause for later attempts to initialize a class: an error with the text and
// the trace of the first failure, but none of the objects that it may hold. The result is null if
// there is no stack or memory for one.
func summarize(t *vm.Thread, thrown vm.Handle) vm.Handle {
	text := "Exception " + t.Describe(thrown.Ref())
	if t.Object != 0 {
		if name := t.GetRef(t.Object, library.ThreadName); name != 0 {
			text += ` [in thread "` + t.GoString(name) + `"]`
		}
	}
	_ = t.Throw(library.ExceptionInInitializerError, text) // caught on the next line
	summary := t.Catch()
	if !t.IsA(summary.Ref(), library.ExceptionInInitializerError) {
		return 0
	}
	t.SetRef(summary.Ref(), library.ThrowableBacktrace, t.GetRef(thrown.Ref(), library.ThrowableBacktrace))
	t.SetInt(summary.Ref(), library.ThrowableDepth, t.GetInt(thrown.Ref(), library.ThrowableDepth))
	return summary
}

func throwFromInitializer(t *vm.Thread, thrown vm.Handle) error {
	if !t.IsA(thrown.Ref(), library.Error) {
		var err error
		if thrown, err = t.New(library.NewInitializerError, thrown); err != nil {
			return err
		}
	}
	return t.ThrowObject(thrown.Ref())
}

func (l *Linker) throwErroneous(t *vm.Thread, c *class.Class) error {
	l.mu.Lock()
	cause := l.namespaceOf(c.Home()).initErrors[c]
	l.mu.Unlock()
	return t.ThrowWithCause(library.NoClassDefFoundError, "Could not initialize class "+c.ExternalName(), vm.RootHandle(cause))
}
