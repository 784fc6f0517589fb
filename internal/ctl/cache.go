package ctl

import (
	"errors"
	"fmt"
	"time"

	"github.com/lungo-vm/lungo/internal/cache"
)

type cacheCommand struct {
	Show  showCacheCommand  `cmd:"" default:"1" help:"Show where the cache is, and its size."`
	Prune pruneCacheCommand `cmd:"" help:"Remove the oldest entries."`
	Clear clearCacheCommand `cmd:"" help:"Remove all entries. VMs that are running are not harmed."`
}

type (
	showCacheCommand  struct{}
	clearCacheCommand struct{}
	pruneCacheCommand struct {
		Keep uint32 `default:"16" placeholder:"MIB" help:"How many MiB of the newest entries to keep (${default})."`
	}
)

// cacheState is what the cache commands print.
type cacheState struct {
	Directory string    `json:"directory"`
	Usable    bool      `json:"usable"`
	Entries   int       `json:"entries"`
	Bytes     int64     `json:"bytes"`
	Limit     int64     `json:"limit"`
	Newest    time.Time `json:"newest,omitzero"`
	Freed     int64     `json:"freed,omitempty"`
}

func readCache() (cacheState, error) {
	dir := cache.Default()
	if dir == "" {
		return cacheState{}, errors.New("there is no cache, as neither LUNGO_CACHE nor HOME is set")
	}
	files := dir.Files()
	state := cacheState{Directory: string(dir), Usable: dir.IsUsable(), Entries: len(files), Limit: cache.MaxSize}
	for _, file := range files {
		state.Bytes += file.Size()
	}
	if len(files) > 0 {
		state.Newest = files[0].ModTime()
	}
	return state, nil
}

func (c cacheState) print(p *page) {
	if c.Freed > 0 {
		p.printf("Freed:\t%v", size(c.Freed))
	}
	p.printf("Directory:\t%s\nEntries:\t%d\nSize:\t%v of at most %v", c.Directory, c.Entries, size(c.Bytes), size(c.Limit))
	if c.Entries > 0 {
		p.printf("Newest:\t%s", c.Newest.Format(time.DateTime))
	}
	if !c.Usable {
		p.printf("It is not in use: the directory does not exist yet, or another user could change it.")
	}
}

func (*showCacheCommand) Run(s *session) error {
	state, err := readCache()
	if err != nil {
		return err
	}
	return s.print(state, state.print)
}

func (c *pruneCacheCommand) Run(s *session) error { return shrinkCache(s, int64(c.Keep)<<20) }

func (*clearCacheCommand) Run(s *session) error { return shrinkCache(s, -1) }

func shrinkCache(s *session, limit int64) error {
	before, err := readCache()
	if err != nil {
		return err
	}
	cache.Default().Prune(limit)
	after, _ := readCache()
	if after.Bytes > max(limit, 0) {
		return fmt.Errorf("%v are still in %s: it is read-only, or a VM is writing to it", size(after.Bytes), after.Directory)
	}
	after.Freed = before.Bytes - after.Bytes
	return s.print(after, after.print)
}
