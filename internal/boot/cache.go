package boot

import (
	"os"
	"strings"
	"time"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/vm"
)

// savingTime is when a program that has not ended adds to the cache. A server may only ever be killed.
const savingTime = time.Minute

// openCache returns nil if the VM is to do without.
func openCache(j *jdk.JDK, o *flags.Options) *cache.Store {
	if !o.UseCache {
		return nil
	}
	store := cache.Open(cache.Default(), "/proc/self/exe", j.ImagePath())
	if store != nil {
		path, _ := o.Property("java.class.path")
		command, _ := o.Property("sun.java.command")
		main, _, _ := strings.Cut(command, " ")
		store.Program, store.Preparing = cache.KeyOf(path, main), o.PrepareCache
	}
	return store
}

// saveLater is the last step of start-up.
func saveLater(t *vm.Thread) error {
	if t.Cache == nil {
		return nil
	}
	if t.Options.PrintCacheUse {
		t.AtExit(func() { t.Cache.PrintUse(os.Stderr) })
	}
	saved := loader.Of(t).Saved
	saved.EndStartUp()
	t.Cache.OnSave(saved.Save)
	if t.AtExit(t.Cache.Save); !t.Cache.Preparing {
		time.AfterFunc(savingTime, t.Cache.Save)
	}
	return nil
}
