package heap

import (
	"time"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Monitor is what java.lang.management sees of a collector. Any thread may call it at any time.
type Monitor interface {
	// Pools reports on eden, the survivor space and the old generation, in that order.
	Pools() []Pool
	// ResetPeak makes the present usage of a pool, given by its index, its peak.
	ResetPeak(pool int)
	// Managers reports on the young collector and the old one, in that order. From JDK 20 on, G1
	// has a third, for its remark pauses.
	Managers() []Manager
	// Statistics sums up the pauses.
	Statistics() Statistics
	// RecentPauses returns the latest few hundred pauses, oldest first.
	RecentPauses() []Pause
	// Listen has f called at the end of each collection, after any earlier listener. The
	// mutators may be stopped then, so f must not wait for one, or call the Monitor.
	Listen(f func(Collection))
	// SetVerbose switches the lines of -verbose:gc, and Verbose reports whether they are on.
	SetVerbose(on bool)
	Verbose() bool
}

// Pool is a part of the heap.
type Pool struct {
	Name    string
	Initial mem.Size // committed at the start
	Usage
	Peak Usage
	// AfterCollection is its usage when it was last collected, or zero.
	AfterCollection Usage
}

// Manager is one kind of collection.
type Manager struct {
	Name   string // as in "PS Scavenge"
	Action string // as in "end of minor GC"
	Pools  []int  // the indexes of the pools that it collects
	Count  int64
	Time   time.Duration // of all its pauses
	Last   Collection    // valid if Count is not 0
}

// Collection is a finished collection.
type Collection struct {
	Manager       int   // its index
	ID            int64 // the manager's Count, this one included
	Cause         string
	Start, End    time.Time
	Threads       int
	Before, After [3]Usage // by pool
}

// Pause is a time for which the collector stopped the mutators.
type Pause struct {
	Serial        int64 // from 1
	Kind, Cause   string
	Start, End    time.Time
	Before, After mem.Size // the use of the heap
}

// Statistics is what jstat shows of a collector besides its pools.
type Statistics struct {
	// Pauses has the young collections, the full ones, and the pauses within concurrent cycles.
	Pauses [3]struct {
		Count int64
		Time  time.Duration
		Last  Pause
	}
	// TenuringAge is the age at which the next young collection promotes an object.
	TenuringAge int
}
