package threads

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/vm"
)

// sitesOf lists the visible frames of a stopped thread. It keeps their classes loaded for as long
// as t's handles last. Of a carrier it lists either the virtual thread's frames or its own.
func sitesOf(t, stopped *vm.Thread, virtual bool) []vm.Site {
	sites, inVirtual := []vm.Site{}, stopped.CarriesVirtualThread()
	for f := range stopped.Frames() {
		if m := f.Method(); inVirtual && vm.EndsVirtualThread(m) {
			inVirtual = false
		} else if inVirtual == virtual && !t.IsHidden(m) {
			t.Handle(*heap.Root(m.Class.Loader.Object))
			if sites = append(sites, vm.SiteOf(&f)); len(sites) == t.Options.MaxJavaStackTraceDepth {
				break
			}
		}
	}
	return sites
}

// traces returns the stacks of Threads at one moment. That of one that is not alive is nil.
func traces(t *vm.Thread, threads []heap.Ref) [][]vm.Site {
	peers, byPeer := make([]*vm.Peer, len(threads)), map[*vm.Peer][]vm.Site{}
	for i, thread := range threads {
		if thread == 0 {
			continue
		}
		if r := recordOf(t, thread); r != nil {
			peers[i], byPeer[&r.Peer] = &r.Peer, []vm.Site{} // it may have yet to attach
		}
	}
	t.Handshake(t, func(other *vm.Thread) bool { return byPeer[other.Peer] != nil }, func(stopped []*vm.Thread) {
		for _, other := range stopped {
			byPeer[other.Peer] = sitesOf(t, other, false)
		}
	})
	all := make([][]vm.Site, len(peers))
	for i, peer := range peers {
		all[i] = byPeer[peer]
	}
	return all
}

func elements(t *vm.Thread, sites []vm.Site) (heap.Ref, error) {
	if sites == nil {
		return 0, nil
	}
	return lang.StackTraceElements(t, sites)
}

func getStackTrace(t *vm.Thread, thread heap.Ref) (heap.Ref, error) {
	if !t.IsA(thread, library.VirtualThread) {
		return elements(t, traces(t, []heap.Ref{thread})[0])
	}
	// The answer for a virtual thread is null unless it is mounted.
	var sites []vm.Site
	virtual, carrier := t.Handle(thread), t.Handle(t.GetRef(thread, library.VirtualThreadCarrier))
	t.Handshake(t, func(other *vm.Thread) bool { return other.Carrier == carrier.Ref() }, func(stopped []*vm.Thread) {
		if len(stopped) == 1 && stopped[0].Object == virtual.Ref() && stopped[0].CarriesVirtualThread() {
			sites = sitesOf(t, stopped[0], true)
		}
	})
	return elements(t, sites)
}

func dumpThreads(t *vm.Thread, threads heap.Ref) (heap.Ref, error) {
	all := traces(t, heap.Elements[heap.Ref](threads))
	return t.MakeArray(library.StackTrace, len(all), func(i int) (heap.Ref, error) { return elements(t, all[i]) })
}
