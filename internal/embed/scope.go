package embed

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"weak"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Scope is a class loader, and the owner of the handles that calls into it make.
type Scope struct {
	e      *VM
	loader *Object // released when the scope is closed

	// classes holds the generated classes, by what they implement. It is used under classesLock.
	classesLock vm.Mutex
	classes     map[implementation]*class.Class
	// natives holds the Go function of each *class.Method that is bound to one.
	natives sync.Map
}

func (e *VM) newScope() *Scope {
	s, h := &Scope{e: e, classes: map[implementation]*class.Class{}}, &e.handles
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.objects == nil {
		h.objects, h.peers = map[*Scope]map[class.Root]weak.Pointer[Object]{}, map[int64]peer{}
	}
	h.objects[s] = map[class.Root]weak.Pointer[Object]{}
	return s
}

// OpenScope makes a class loader for a path. Its parent is the system class loader if shared is
// set, and otherwise the platform's.
func (e *VM) OpenScope(ctx context.Context, path ClassPath, shared bool) (s *Scope, err error) {
	files, err := path.files()
	if err != nil {
		return nil, fmt.Errorf("lungo: %w", err)
	}
	err = e.Root.do(ctx, func(g *guest) error {
		x := script{g: g}
		urls, parent := make([]*Object, len(files)), "getPlatformClassLoader"
		for i, name := range files {
			if name, err = filepath.Abs(name); err != nil {
				return err
			}
			urls[i] = x.call(x.call(x.static("java.io.File", "new", name), "toURI"), "toURL")
		}
		if shared {
			parent = "getSystemClassLoader"
		}
		object := x.static("java.net.URLClassLoader", "new(URL[], ClassLoader)", urls, x.static("java.lang.ClassLoader", parent))
		if x.err == nil {
			s = e.newScope()
			s.loader = s.keep(object.ref())
		}
		return x.end()
	})
	return s, err
}

// Close releases the scope's handles and closes its files.
func (s *Scope) Close() error {
	err := s.do(context.Background(), func(g *guest) error {
		g.forgetThreadLocals(loader.Of(g.Thread).LoaderOf(s.loader.ref()))
		x := script{g: g}
		x.call(s.loader, "close")
		return x.end()
	})
	s.e.handles.sweep(s.e.vm, s)
	s.natives.Clear()
	if errors.Is(err, ErrClosed) || errors.Is(err, ErrReleased) {
		return nil
	}
	return err
}

// forgetThreadLocals removes the thread-local values that would keep a loader alive for as long as
// the host's threads live: those whose variable or value is of one of its classes. An entry without
// a key is one that ThreadLocal expects, and cleans up.
func (g *guest) forgetThreadLocals(l *class.Loader) {
	owned := func(r heap.Ref) bool { return r != 0 && r.Class().Loader == l }
	g.StopTheWorld(g.Thread, func(all []*vm.Thread) {
		for _, t := range all {
			if t.Carrier == 0 || g.GetRef(t.Carrier, library.ThreadLocals) == 0 {
				continue
			}
			for _, entry := range heap.Elements[heap.Ref](g.GetRef(g.GetRef(t.Carrier, library.ThreadLocals), library.ThreadLocalEntries)) {
				if entry != 0 && (owned(g.GetRef(entry, library.ReferenceReferent)) || owned(g.GetRef(entry, library.ThreadLocalValue))) {
					g.SetRef(entry, library.ReferenceReferent, 0)
					g.SetRef(entry, library.ThreadLocalValue, 0)
				}
			}
		}
	})
}

// Class loads and initializes a class, and returns its mirror.
func (s *Scope) Class(ctx context.Context, name string) (mirror *Object, err error) {
	err = s.do(ctx, func(g *guest) error {
		c, err := g.initialized(name)
		if err == nil {
			mirror = s.keep(heap.MirrorOf(c))
		}
		return err
	})
	return mirror, err
}

// classLoader returns the loader of the call's scope.
func (g *guest) classLoader() (*class.Loader, error) {
	object, err := g.open(g.scope.loader)
	if err != nil {
		return nil, ErrClosed
	}
	return loader.Of(g.Thread).Admit(g.Thread, object)
}

// load returns the class that Class.forName would.
func (g *guest) load(name string) (*class.Class, error) {
	l, err := g.classLoader()
	if err != nil {
		return nil, err
	}
	internal := strings.ReplaceAll(modifiedUTF8(name), ".", "/")
	if strings.Contains(name, "/") || !classfile.IsClassName(internal) {
		return nil, g.Throw(library.ClassNotFoundException, name)
	}
	return loader.Of(g.Thread).ForName(g.Thread, l, internal)
}

func (g *guest) initialized(name string) (*class.Class, error) {
	c, err := g.load(name)
	if err != nil {
		return nil, err
	}
	return c, g.Initialize(c)
}

// script makes a series of Java calls for this package's own ends. After an error it does nothing.
type script struct {
	g    *guest
	made []*Object
	err  error
}

func (x *script) static(className, method string, args ...any) *Object {
	if x.err != nil {
		return nil
	}
	var c *class.Class
	if c, x.err = x.g.initialized(className); x.err != nil {
		return nil
	}
	return x.run(c, 0, method, args)
}

func (x *script) call(o *Object, method string, args ...any) *Object {
	if x.err != nil {
		return nil
	}
	var receiver vm.Handle
	if receiver, x.err = x.g.open(o); x.err != nil {
		return nil
	}
	return x.run(receiver.Class(), receiver, method, args)
}

func (x *script) run(c *class.Class, receiver vm.Handle, method string, args []any) (result *Object) {
	x.err = x.g.callNamed(c, receiver, method, args, &result)
	x.made = append(x.made, result)
	return result
}

// end releases the results.
func (x *script) end() error {
	for _, o := range x.made {
		o.Release()
	}
	return x.err
}
