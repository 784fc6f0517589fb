package gc

import (
	"cmp"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	allocationFailure = "Allocation Failure"
	noCause           = "No GC" // HotSpot's word for the cause of a cycle's own work
	// stressOldEvery is how many of GCALot's collections go to one of the old generation.
	stressOldEvery = 16
	// idleFullShare is the inverse of the share of the time that full collections of an idle heap may take.
	idleFullShare = 1000
	// idleDelay is how long the heap goes without a collection before its spare memory is given back.
	idleDelay = 10 * time.Second
)

// CollectFor implements heap.Collector. It tries ever costlier collections: of the young generation,
// of everything, and of everything with no mercy for soft references.
func (c *core) CollectFor(b *heap.Buffer, size mem.Size) mem.Addr {
	c.suspend()
	defer c.resume()
	c.pressed, c.policy.thrashing = true, false
	defer func() { c.pressed = false }()

	stress := c.options.GCALot != 0 && c.log.ids%stressOldEvery == stressOldEvery-1
	if c.cycle.plan != nil || !stress && !c.promotionWouldOverrun() {
		c.collectYoung(c.names.allocation, size, stress)
		for c.plan.oldSize() > c.oldLimit() && c.cycle.plan != nil && c.cycle.plan.isMixing() {
			c.collectYoung(c.names.allocation, size, false)
		}
		if c.plan.oldSize() <= c.oldLimit() {
			if a := c.allocate(b, size); a != 0 {
				return a
			}
		}
	}
	for favourSoft := true; ; favourSoft = false {
		c.collectFull(allocationFailure, favourSoft)
		if !c.policy.thrashing && c.policy.makeRoom(c.plan.oldSize(), size) {
			c.resize(false)
			if a := c.allocate(b, size); a != 0 {
				return a
			}
		}
		if !c.references.softKept.Load() {
			if c.policy.thrashing {
				c.policy.strikes = 0 // so that the program may recover
			}
			return 0
		}
	}
}

// promotionWouldOverrun reports whether a young collection like the last would need a full one at once.
// Going straight to that saves a copy of the survivors, and the memory for it.
func (c *core) promotionWouldOverrun() bool {
	last := &c.evacuation.last
	if c.plan.oldSize()+bytesOf(last.promoted) <= c.oldLimit() {
		return false
	}
	last.promoted /= 2 // only a young collection renews the estimate, so one has to come again
	return true
}

// Thrashing implements heap.Collector.
func (c *core) Thrashing() bool { return c.policy.thrashing }

// Collect implements heap.Collector.
func (c *core) Collect(cause string) {
	c.suspend()
	defer c.resume()
	if c.cycle.plan != nil && (cause == heap.MetadataCause || cause == heap.ExplicitCause && c.options.ExplicitGCInvokesConcurrent) {
		c.collectYoung(cause, 0, true)
	} else {
		c.collectFull(cause, cause != heap.MetadataFullCause)
		c.policy.thrashing, c.policy.strikes = false, 0
	}
}

// oldLimit returns the size of the old generation beyond which the program stops for a full collection.
func (c *core) oldLimit() mem.Size {
	if c.cycle.plan == nil {
		return c.policy.oldLimit
	}
	return c.policy.ceiling()
}

// admitsOld reports whether an object may go straight to the old generation without a collection first.
func (c *core) admitsOld(size mem.Size) bool {
	return c.pressed || !c.cycleIsDue(size)
}

// collectYoung also starts a concurrent cycle, if one is due once size bytes are allocated or if forced.
func (c *core) collectYoung(cause string, size mem.Size, force bool) {
	force = force && c.cycle.phase == idlePhase
	starting := force || c.cycleIsDue(size+bytesOf(c.evacuation.last.promoted))
	joined := starting && c.cycle.plan.startsWithinYoung()
	c.pause(c.log.nextID(), youngManager, c.plan.youngTitle(starting), cause, func(start time.Time) {
		allocated := c.pools()[edenPool].Used
		survived := c.plan.collectYoung()
		c.policy.afterYoung(start, allocated, c.plan.oldSize(), &survived)
		// What the collection freed may have made the cycle needless.
		if starting = force || starting && c.cycleIsDue(size+bytesOf(survived.promoted)); starting && joined {
			c.startCycle()
		}
		idle := cause == c.names.idle
		if c.resize(idle); !idle && c.options.GCALot == 0 {
			c.pageAhead()
		}
	})
	if starting && !joined {
		c.pause(c.log.ids, cycleManager, "Initial Mark", "", func(time.Time) { c.startCycle() })
	} else if !starting {
		c.assist(time.Since(c.log.phaseStart))
	}
}

func (c *core) collectFull(cause string, favourSoft bool) {
	c.pause(c.log.nextID(), oldManager, "Full", cause, func(start time.Time) {
		c.abandonCycle()
		c.beginMarking(favourSoft)
		c.plan.collectFull()
		if c.options.UseStringDeduplication {
			c.deduplicateAll()
		}
		c.policy.afterFull(start, c.plan.oldSize())
		c.resize(cause == c.names.idle)
	})
}

func (c *core) resize(idle bool) {
	if idle {
		c.policy.wantEden(0)
	}
	c.policy.fit(c.plan.oldSize(), c.pools()[survivorPool].Used)
	c.plan.resize(idle)
	if !idle && c.log.ids > 0 {
		c.idle.restart(c)
	}
}

// pause does the work of one pause, with the checks, the log and the statistics around it.
func (c *core) pause(id, manager int, title, cause string, work func(start time.Time)) {
	if manager != cycleManager {
		c.retireBuffers()
	}
	c.verify("before")
	logging := c.log.on.Load()
	kind := title
	var user, system time.Duration
	if c.log.id = id; logging {
		if cause != "" {
			title += " (" + cause + ")"
		}
		c.log.detail("gc,start", "Pause %s", title)
		user, system = cpuTimes()
	}
	before, start := c.pools(), time.Now()
	c.log.phaseStart = start
	work(start)
	end, after := time.Now(), c.pools()
	c.policy.paused += end.Sub(start)
	c.notePause(manager, heap.Pause{Kind: kind, Cause: cause, Start: start, End: end, Before: c.total(&before).Used, After: c.total(&after).Used})
	if manager < len(c.managers) {
		c.record(heap.Collection{Manager: manager, Cause: cmp.Or(cause, noCause), Start: start, End: end, Threads: c.gang.size, Before: before, After: after})
	}
	if logging {
		if manager != cycleManager {
			c.plan.logChange(&before, &after)
		}
		now := c.total(&after)
		c.log.detail("gc", "Pause %s %dM->%dM(%dM) %.3fms", title, c.total(&before).Used/mem.MiB, now.Used/mem.MiB, now.Committed/mem.MiB, millis(end.Sub(start)))
		userNow, systemNow := cpuTimes()
		c.log.detail("gc,cpu", "User=%.2fs Sys=%.2fs Real=%.2fs", (userNow - user).Seconds(), (systemNow - system).Seconds(), end.Sub(start).Seconds())
	}
	c.verify("after")
}

// idleTimer notices that the program has stopped allocating much. It changes only in pauses.
type idleTimer struct {
	timer    *time.Timer
	due      time.Time
	marked   bool      // a cycle has been started since the program went idle
	nextFull time.Time // no full collection is run for idleness before this
}

// restart arranges a young collection after idleDelay, which gives back all the memory that is free.
func (t *idleTimer) restart(c *core) {
	if t.due, t.marked = time.Now().Add(idleDelay), false; t.timer != nil {
		return
	}
	t.timer = time.AfterFunc(idleDelay, func() { c.mutators.Pause(c.collectIfIdle) })
}

func (t *idleTimer) stop() {
	if t.timer != nil {
		t.timer.Stop()
		t.timer = nil
	}
}

// collectIfIdle looks at the time itself, so that collections need not wake Go's timers.
func (c *core) collectIfIdle() {
	if c.idle.timer == nil {
		return
	}
	if wait := time.Until(c.idle.due); wait > 0 {
		c.idle.timer.Reset(wait)
		return
	}
	c.idle.stop()
	c.suspend()
	defer c.resume()
	if !c.idle.marked && c.Usage().Committed <= max(c.limits.minHeap, firstEden+3*leastHeadroom) {
		return
	}
	// Only a full collection finds Serial's and Parallel's old garbage. The program may just be
	// allocating slowly, so these pauses are kept rare.
	if start := time.Now(); c.cycle.plan == nil && c.plan.oldSize() > max(c.limits.minHeap, leastHeadroom) && !start.Before(c.idle.nextFull) {
		c.collectFull(c.names.idle, true)
		c.idle.nextFull = start.Add(idleFullShare * time.Since(start))
		return
	}
	// A concurrent collector looks for old garbage too, and comes back for what that frees.
	marking := c.cycle.plan != nil && !c.idle.marked
	if c.collectYoung(c.names.idle, 0, marking); marking {
		c.idle.restart(c)
		c.idle.marked = true
	}
}
