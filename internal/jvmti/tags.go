package jvmti

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// tagTable holds an environment's tags by identity hash. Service.mu guards it.
type tagTable map[uint32][]tagged

type tagged struct {
	object class.Root // one of the WeakGlobals
	tag    int64
}

func (table tagTable) find(object heap.Ref) (hash uint32, index int) {
	hash = object.HashWord().Load()
	return hash, slices.IndexFunc(table[hash], func(t tagged) bool { return *heap.Root(t.object) == object })
}

// remove deletes the entries with a hash that drop accepts.
func (table tagTable) remove(v *vm.VM, hash uint32, drop func(tagged) bool) {
	table[hash] = slices.DeleteFunc(table[hash], func(t tagged) bool {
		dropped := drop(t)
		if dropped {
			v.WeakGlobals.Remove(t.object)
		}
		return dropped
	})
	if len(table[hash]) == 0 {
		delete(table, hash)
	}
}

func (c *call) tagOf(object heap.Ref) int64 {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	if hash, i := c.env.tags.find(object); i >= 0 {
		return c.env.tags[hash][i].tag
	}
	return 0
}

func (c *call) putTag(object heap.Ref, tag int64) {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	table := c.env.tags
	switch hash, i := table.find(object); {
	case tag == 0:
		table.remove(c.VM, hash, func(t tagged) bool { return *heap.Root(t.object) == object })
	case i >= 0:
		table[hash][i].tag = tag
	default:
		hash = uint32(c.IdentityHash(object))
		table[hash] = append(table[hash], tagged{c.WeakGlobals.Add(object), tag})
		if c.s.collected == nil {
			c.s.collected = make(chan struct{}, 1)
			c.Go(c.Options.ThreadStackSize, c.s.sweepTags, func(error) {}) // without it, dead objects only keep their entries
		}
	}
}

func getTag(c *call) status { return give(c, 2, c.tagOf(c.ref(1))) }

func setTag(c *call) status {
	c.putTag(c.ref(1), int64(c.args.Integers[2]))
	return ok
}

func getObjectsWithTags(c *call) status {
	if c.int(1) < 0 {
		return errIllegalArgument
	}
	wanted := map[int64]bool{}
	for _, tag := range mem.Slice[int64](c.addr(2), int(c.int(1))) {
		wanted[tag] = true
	}
	if wanted[0] {
		return errIllegalArgument
	}
	var objects []vm.Handle
	var tags []int64
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	for _, list := range c.env.tags {
		for _, t := range list {
			if r := *heap.Root(t.object); r != 0 && wanted[t.tag] {
				objects, tags = append(objects, c.Handle(r)), append(tags, t.tag)
			}
		}
	}
	if c.addr(4) != 0 && c.giveMemory(4, cArray(c.s, objects)) != ok || c.addr(5) != 0 && c.giveMemory(5, cArray(c.s, tags)) != ok {
		return errOutOfMemory
	}
	return give(c, 3, int32(len(tags)))
}

// Collecting implements vm.Agents. A pause that the collector itself has asked for has no events,
// since it has no thread to run C on.
func (s *Service) Collecting(t *vm.Thread, finished bool) {
	kind := collectionStart
	if finished {
		kind = collectionFinish
		s.mu.Lock()
		select {
		case s.collected <- struct{}{}:
		default:
		}
		s.mu.Unlock()
	}
	if t != nil && s.isWanted(kind) {
		defer func(was bool) { t.Unsuspendable = was }(t.Unsuspendable)
		t.Unsuspendable = true
		s.postBare(t, kind)
	}
}

// sweepTags is a thread that drops the tags of dead objects after each collection, and tells of them.
// It has no Thread, so agents cannot suspend it.
func (s *Service) sweepTags(t *vm.Thread) {
	for {
		t.Blocking(func() { <-s.collected })
		for _, e := range s.all() {
			var freed []int64
			s.mu.Lock()
			for hash := range e.tags {
				e.tags.remove(t.VM, hash, func(entry tagged) bool {
					dead := *heap.Root(entry.object) == 0
					if dead {
						freed = append(freed, entry.tag)
					}
					return dead
				})
			}
			s.mu.Unlock()
			for _, tag := range freed {
				s.sendBare(t, e, objectFree, uint64(tag))
			}
		}
	}
}
