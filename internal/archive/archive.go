// Package archive spares a run the building of the boot layer, the graph of the JDK's modules, by
// taking it from the cache. It also spares it the inflating of classes; see inflate.go.
//
// The library offers this through two holder classes: if they are set when System.initPhase2 runs,
// it uses their class loaders and modules instead of making its own. So the first run saves the
// objects that those reach, and what the linker was told about the modules. A later run rebuilds
// both and sets the holders. Everything else of start-up runs every time.
//
// The objects depend only on the JDK and on the module options. The class path is left out. An
// object that is a constant of a library class, such as an enum's, is saved as a reference to that
// constant, so that it keeps its identity.
package archive

import (
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/vm"
)

const addModulesProperty = "jdk.module.addmods."

// nameOf names the archive for this VM, unless its boot layer depends on more than a name can say.
func nameOf(v *vm.VM) (name cache.Key, ok bool) {
	o := v.Options
	// With assertions on, the library insists on HotSpot's narrower choice of options.
	if v.Cache == nil || o.Assertions.Enabled("jdk.internal.module.ModuleBootstrap", true) {
		return 0, false
	}
	parts := []string{"boot layer", strconv.Itoa(int(heap.Alignment()))}
	for _, p := range o.Properties {
		switch {
		case p.Key == "jdk.module.main" || strings.HasPrefix(p.Key, addModulesProperty):
			parts = append(parts, p.Key, p.Value)
		case strings.HasPrefix(p.Key, "jdk.module.") || strings.HasPrefix(p.Key, "jdk.system.module.") || p.Key == "jdk.boot.class.path.append":
			return 0, false
		}
	}
	return cache.KeyOf(parts...), true
}

// Around wraps the step of start-up that runs System.initPhase2.
func Around(startModules func(*vm.Thread) error) func(*vm.Thread) error {
	return func(t *vm.Thread) error {
		name, ok := nameOf(t.VM)
		if !ok {
			return startModules(t)
		}
		pack := t.Cache.Read(name)
		defer pack.Close()
		if content := pack.Find(name); content != nil {
			return resume(t, content, startModules)
		}
		if err := loader.Of(t).Saved.Without(func() error { return startModules(t) }); err != nil {
			return err
		}
		if content := save(t); content != nil {
			written := make(chan struct{})
			t.AtExit(func() { <-written })
			go func() {
				w := t.Cache.Write(name)
				w.End(w.Add(name, content))
				close(written)
			}()
		}
		return nil
	}
}

func resume(t *vm.Thread, content []byte, startModules func(*vm.Thread) error) error {
	in := &reader{rest: content}
	hashState := in.number()
	restored, err := restore(t, in)
	if err == nil {
		err = startModules(t)
	}
	if err != nil || !restored {
		return err
	}
	// Building the layer would have used up these properties, and so many identity hashes.
	for _, p := range t.Options.Properties {
		if strings.HasPrefix(p.Key, addModulesProperty) {
			name, err := t.Keep(t.NewString(p.Key))
			if err == nil {
				_, err = t.Call(library.SystemClearProperty, name)
			}
			if err != nil {
				return err
			}
		}
	}
	t.HashState = hashState
	return nil
}
