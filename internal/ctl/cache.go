package ctl

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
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
		Keep uint32 `default:"128" placeholder:"MIB" help:"How many MiB of the newest entries to keep (${default})."`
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

type prepareCommand struct {
	Image string   `type:"existingdir" placeholder:"DIR" help:"Prepare for the java of this image, not for lungo."`
	Args  []string `arg:"" help:"After --, a command line for lungo that does the program's usual work and then ends."`
}

func (*prepareCommand) Help() string {
	return "For example: lungoctl prepare -- -jar app.jar --self-test"
}

func (c *prepareCommand) Run(s *session) (err error) {
	lungo := filepath.Join(c.Image, "bin/java")
	if c.Image == "" {
		if lungo, err = findLungo(); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(s.ctx, lungo, append([]string{"-XX:+PrepareCache"}, c.Args...)...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, s.stdout, s.stderr
	if s.json {
		cmd.Stdout = s.stderr
	}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // it still writes the cache
	if err := cmd.Run(); s.ctx.Err() != nil {
		return s.ctx.Err()
	} else if err != nil {
		return fmt.Errorf("the program failed: %w", err)
	}
	state, err := readCache()
	if err != nil {
		return err
	}
	if !state.Usable || state.Entries == 0 {
		return fmt.Errorf("nothing was kept: %s must be a directory with room, which only this user can write to", state.Directory)
	}
	return s.print(state, state.print)
}
