package machine

import (
	"runtime"
	"sync"
)

var processorsLock sync.Mutex

// RaiseProcessors gives Go at least n processors, unless a host decides that. It never takes away
// what another caller has asked for.
func RaiseProcessors(n int) {
	processorsLock.Lock()
	defer processorsLock.Unlock()
	if runtime.GOMAXPROCS(0) < n && !Hosted() {
		runtime.GOMAXPROCS(n)
	}
}
