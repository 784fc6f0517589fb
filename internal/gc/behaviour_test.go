package gc

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// churn allocates garbage until n more young collections have run.
func (t *fakeThread) churn(n int64) {
	for end := t.Managers()[youngManager].Count + n; t.Managers()[youngManager].Count < end; {
		t.make(t.bytes, 4000)
	}
}

// refer puts in a root a new reference to the object in another.
func (t *fakeThread) refer(root int, shape class.Shape, referent int) {
	t.make(t.references[shape], 0)
	t.roots[0].SetField(fakeLayout.Referent, t.roots[referent])
	t.roots[root] = t.roots[0]
	heap.Set(t.roots[root], fakeLayout.Timestamp, *t.clock)
}

func (t *fakeThread) takePending() (shapes []class.Shape) {
	for ; t.pending != 0; t.pending = t.pending.GetRef(fakeLayout.Discovered) {
		shapes = append(shapes, t.pending.Class().Shape)
	}
	slices.Sort(shapes)
	return shapes
}

func TestReferencesGoFromStrongToWeak(t *testing.T) {
	const object, weak, final, phantom = 1, 2, 3, 4
	ways := map[string]func(*fakeThread){
		"-XX:MaxTenuringThreshold=15":                                 func(t *fakeThread) { t.churn(1) },
		"-XX:-ExplicitGCInvokesConcurrent":                            (*fakeThread).collect,
		"-XX:+ExplicitGCInvokesConcurrent -XX:MaxTenuringThreshold=0": (*fakeThread).collect,
	}
	eachCollector(t, func(t *testing.T, collector string) {
		for args, collect := range ways {
			t.Run(args, func(t *testing.T) {
				newFakeVM(t, collector+"-Xmx32m "+args).run(1, 5, func(v *fakeThread) {
					expect := func(step string, pending []class.Shape, set ...int) {
						collect(v)
						if got := v.takePending(); !slices.Equal(got, pending) {
							t.Errorf("%s: pending shapes %v, want %v", step, got, pending)
						}
						for root := weak; root <= phantom; root++ {
							if r := v.roots[root]; r != 0 && (r.GetRef(fakeLayout.Referent) != 0) != slices.Contains(set, root) {
								t.Errorf("%s: reference %d has the referent %#x", step, root, r.GetRef(fakeLayout.Referent))
							}
						}
						if (v.weak[0] != 0) != slices.Contains(set, phantom) {
							t.Errorf("%s: the weak root is %#x", step, v.weak[0])
						}
					}
					v.roots[object] = v.make(v.node, 0)
					v.weak = []heap.Ref{v.roots[object]}
					v.refer(weak, class.WeakReference, object)
					v.refer(final, class.FinalReference, object)
					v.refer(phantom, class.PhantomReference, object)
					expect("reachable", nil, weak, final, phantom)
					v.roots[object] = 0
					expect("finalizable", []class.Shape{class.WeakReference, class.FinalReference}, final, phantom)
					expect("being finalized", nil, final, phantom)
					v.roots[final].SetField(fakeLayout.Referent, 0)
					expect("finalized", []class.Shape{class.PhantomReference})
				})
			})
		}
	})
}

func TestALoaderLivesWhileAnythingUsesIt(t *testing.T) {
	eachCollector(t, func(t *testing.T, collector string) {
		newFakeVM(t, collector+"-Xmx32m -XX:+ExplicitGCInvokesConcurrent -XX:MaxTenuringThreshold=1").run(1, 2, func(v *fakeThread) {
			for _, user := range []string{"object", "instance", "mirror"} {
				l := mem.New[class.Loader](v.arena)
				v.wide.Unit, v.described.Unit, v.text.Shape, v.text.RefBlocks = l, l, class.LoaderObject, nil
				roots := heap.NewRoots(v.arena)
				l.Object, l.Unloadable = roots.Add(v.make(v.text, 0)), true
				heap.Set(v.roots[0], fakeLayout.LoaderData, mem.LowOf(l))
				v.loaders = map[*class.Loader]*heap.Roots{l: roots}
				constant := roots.Add(v.make(v.node, 0))
				v.weak = []heap.Ref{v.roots[0]}
				switch v.roots[0] = *heap.Root(l.Object); user {
				case "instance":
					v.make(v.wide, 0)
				case "mirror":
					v.make(v.mirror, 0)
				}
				for range 3 {
					if v.collect(); len(v.loaders) == 0 || v.weak[0] != *heap.Root(constant) {
						t.Errorf("the %s did not keep the loader and its roots", user)
						return
					}
				}
				v.roots[0] = 0
				if v.collect(); len(v.loaders) != 0 || v.weak[0] != 0 {
					t.Errorf("the loader outlived the %s", user)
				}
			}
		})
	})
}

// fill keeps arrays in a list at root 1 until the heap is full, and returns their bytes.
func (t *fakeThread) fill(length int) (total mem.Size) {
	for t.make(t.objects, length) != 0 {
		t.roots[0].SetElement(0, t.roots[1])
		t.roots[1], total = t.roots[0], total+t.roots[0].Size()
	}
	return total
}

func TestTheWholeHeapIsUsableAgainAndAgain(t *testing.T) {
	eachCollector(t, func(t *testing.T, collector string) {
		newFakeVM(t, collector+"-Xmx16m").run(1, 3, func(v *fakeThread) {
			for _, length := range []int{100, 10_000, 250_000, 100} {
				v.roots[2] = v.make(v.bytes, 1<<20)
				v.refer(2, class.SoftReference, 2)
				if v.collect(); v.roots[2].GetRef(fakeLayout.Referent) == 0 {
					t.Error("a fresh soft reference was cleared in an empty heap")
				}
				if got := v.fill(length); got < 14*mem.MiB || got > 16*mem.MiB {
					t.Errorf("arrays of %d elements filled %d bytes", length, got)
				}
				if v.roots[2].GetRef(fakeLayout.Referent) != 0 {
					t.Error("a soft reference outlasted the heap")
				}
				v.roots[1], v.pending = 0, 0
			}
			if v.make(v.bytes, 15<<20) == 0 || v.make(v.bytes, 17<<20) != 0 {
				t.Error("one array should be able to take the heap, and no more")
			}
		})
	})
}

func TestObjectsArePromotedAtTheirAge(t *testing.T) {
	eachCollector(t, func(t *testing.T, collector string) {
		newFakeVM(t, collector+"-Xmx32m -XX:MaxTenuringThreshold=3").run(1, 2, func(v *fakeThread) {
			v.roots[1] = v.make(v.node, 0)
			for age := 1; age <= 4; age++ {
				if v.churn(1); (v.Pools()[oldPool].Used != 0) != (age == 4) {
					t.Errorf("after %d collections the old generation holds %d bytes", age, v.Pools()[oldPool].Used)
				}
			}
		})
	})
}

// Without a full collection, CMS must reuse holes and G1 must evacuate regions.
func TestConcurrentCollectorsReclaimScatteredGarbage(t *testing.T) {
	for _, collector := range []string{"-XX:+UseConcMarkSweepGC", "-XX:+UseG1GC"} {
		t.Run(collector, func(t *testing.T) {
			const args = " -Xmx48m -Xmn2m -XX:MaxTenuringThreshold=0 -XX:+ExplicitGCInvokesConcurrent -XX:+VerifyHeap"
			newFakeVM(t, collector+args).run(1, 2, func(v *fakeThread) {
				const n = 20_000
				v.Listen(func(c heap.Collection) {
					if c.Manager == oldManager && c.Cause == allocationFailure {
						t.Error("a full collection ran")
					}
				})
				v.roots[1] = v.make(v.objects, n)
				stamps := make([]uint32, n)
				for step := range uint32(10 * n) {
					i := v.random.Int32N(n)
					stamps[i] = step + 1
					v.make(v.objects, 100).HashWord().Store(stamps[i])
					if v.roots[1].SetElement(i, v.roots[0]); step%n == 0 {
						v.collect()
					}
				}
				for i, stamp := range stamps {
					if r := v.roots[1].Element(int32(i)); stamp != 0 && r.HashWord().Load() != stamp {
						t.Errorf("element %d is object %d, want %d", i, r.HashWord().Load(), stamp)
						return
					}
				}
			})
		})
	}
}

func TestG1FreesHumongousArraysInYoungCollections(t *testing.T) {
	newFakeVM(t, "-XX:+UseG1GC -Xmx64m -XX:+VerifyHeap -XX:MaxTenuringThreshold=0").run(1, 3, func(v *fakeThread) {
		v.roots[1] = v.make(v.node, 0)
		v.churn(1)
		v.make(v.bytes, 1<<20)
		v.roots[1].SetField(16, v.roots[0])
		v.roots[2] = v.make(v.bytes, 2<<20)
		v.make(v.bytes, 4<<20)
		if v.churn(2); v.Pools()[oldPool].Used/mem.MiB != 3 {
			t.Errorf("the old generation holds %d bytes, want the two arrays in use", v.Pools()[oldPool].Used)
		}
	})
}

func TestEqualStringsComeToShareTheirContents(t *testing.T) {
	eachCollector(t, func(t *testing.T, collector string) {
		newFakeVM(t, collector+"-Xmx32m -XX:+UseStringDeduplication -XX:MaxTenuringThreshold=0").run(1, 4, func(v *fakeThread) {
			for _, collect := range []func(){func() { v.churn(1) }, v.collect} {
				for i, text := range []string{"same", "same", "else"} {
					v.roots[i+1] = v.make(v.text, 0)
					copy(heap.Elements[byte](v.make(v.bytes, len(text))), text)
					v.roots[i+1].SetField(8, v.roots[0])
				}
				if collect(); v.roots[1].GetRef(8) != v.roots[2].GetRef(8) || v.roots[1].GetRef(8) == v.roots[3].GetRef(8) {
					t.Error("exactly the equal strings should share an array")
				}
			}
		})
	})
}

func TestAnIdleProgramGivesEdenBack(t *testing.T) {
	eachCollector(t, func(t *testing.T, collector string) {
		newFakeVM(t, collector+"-Xmx512m").run(1, 1, func(v *fakeThread) {
			c := v.Collector.(*core)
			v.churn(1)
			v.stopped(func() {
				c.policy.wantEden(64 * mem.MiB)
				c.resize(false)
				c.idle.due = c.log.epoch
				c.collectIfIdle()
			})
			if got := v.Pools()[edenPool].Committed; got != firstEden {
				t.Errorf("eden has %d bytes", got)
			}
		})
	})
}

func TestAnIdleProgramGivesOldGarbageBack(t *testing.T) {
	for _, collector := range []string{"Serial", "Parallel"} {
		t.Run(collector, func(t *testing.T) {
			newFakeVM(t, "-Xmx512m -XX:+VerifyHeap -XX:+Use"+collector+"GC").run(1, 1, func(v *fakeThread) {
				c := v.Collector.(*core)
				v.make(v.bytes, 100<<20)
				v.collect()
				v.stopped(func() {
					v.roots[0], c.idle.due = 0, c.log.epoch
					c.collectIfIdle()
				})
				if old := &c.plan.(*generational).old; old.touched != old.start {
					t.Errorf("the old generation keeps %d bytes", bytesOf(old.touched-old.start))
				}
			})
		})
	}
}

func TestWeakTableFollowsObjectsOfEveryAge(t *testing.T) {
	eachCollector(t, func(t *testing.T, collector string) {
		const count = 8000 // enough to rebuild the table
		newFakeVM(t, collector+"-Xmx32m -Xmn1m -XX:MaxTenuringThreshold=2").run(1, count, func(v *fakeThread) {
			intern := func(i int, r heap.Ref) heap.Ref {
				return v.interned.Intern(strconv.Itoa(i), r, func(r heap.Ref) bool { return r.HashWord().Load() == uint32(i) })
			}
			for i := 1; i < count; i++ {
				v.make(v.node, 0).HashWord().Store(uint32(i))
				if intern(i, v.roots[0]); i%2 == 0 {
					v.roots[i] = v.roots[0]
				}
				if i%1000 == 0 {
					v.churn(1)
				}
			}
			v.churn(4)
			for i := 1; i < count; i++ {
				if got := intern(i, 0); got != v.roots[i] {
					t.Errorf("entry %d is %#x, want %#x", i, got, v.roots[i])
					return
				}
			}
		})
	})
}

func TestEdenIsSlowToShrinkExceptForPauses(t *testing.T) {
	p := policy{limits: limits{maxYoung: mem.GiB}, survivorRatio: 8, wantedEden: 64 * mem.MiB}
	steer := func(times int, best, most, want mem.Size) {
		t.Helper()
		for range times {
			p.steerEden(best*mem.MiB, most*mem.MiB)
		}
		if p.wantedEden != want*mem.MiB {
			t.Errorf("eden has %d MiB, want %d", p.wantedEden/mem.MiB, want)
		}
	}
	steer(shrinkPatience-1, 8, 1000, 64)
	steer(1, 8, 1000, 48)
	steer(1, 500, 1000, 96)
	steer(1, 500, 10, 72)
}

func TestTheCheckerFindsAMissedBarrier(t *testing.T) {
	newFakeVM(t, "-Xmx32m -XX:+VerifyHeap").run(1, 2, func(v *fakeThread) {
		v.roots[1] = v.make(v.node, 0)
		v.collect()
		heap.Set(v.roots[1], 16, v.make(v.node, 0))
		defer func() {
			if report, _ := recover().(string); !strings.Contains(report, "offset 16 of the Node") {
				t.Errorf("the report is %q", report)
			}
		}()
		v.Collector.(*core).verify("before")
	})
}

func TestLogHasHotSpotsLines(t *testing.T) {
	file := filepath.Join(t.TempDir(), "gc.log")
	v := newFakeVM(t, "-XX:+UseSerialGC -Xmx32m -Xlog:gc*,gc+cpu=off:file="+file+":level,tags")
	v.run(1, 1, func(v *fakeThread) {
		v.churn(1)
		v.collect()
	})
	v.atExit()
	text, _ := os.ReadFile(file)
	for _, line := range []string{
		`\[info\]\[gc\] Using Serial`,
		`\[info\]\[gc,heap +\] GC\(0\) DefNew: \d+K\(\d+K\)->\d+K\(\d+K\) Eden: .*`,
		`\[info\]\[gc +\] GC\(1\) Pause Full \(System.gc\(\)\) \d+M->0M\(\d+M\) \d+\.\d{3}ms`,
		`\[info\]\[gc,heap,exit\]   eden space \d+K,   0% used \[0x[0-9a-f]{16}, .*`,
	} {
		if !regexp.MustCompile("(?m)^" + line + "$").Match(text) {
			t.Errorf("no line matches %s in\n%s", line, text)
		}
	}
	if strings.Contains(string(text), "User=") {
		t.Error("gc+cpu was switched off")
	}
}

func TestDefaultHeapFollowsMemory(t *testing.T) {
	for args, want := range map[string]mem.Size{
		"-XX:MaxRAM=4g": mem.GiB, "-XX:MaxRAM=100m": 50 * mem.MiB, "-XX:MaxRAM=400m": 126 * mem.MiB,
		"-XX:MaxRAM=1g -XX:MaxRAMPercentage=75": 768 * mem.MiB, "-XX:MaxRAM=1g -Xms2g": 2 * mem.GiB, "-XX:MaxRAM=1t": largestDefaultHeap,
	} {
		o, err := flags.Parse(strings.Fields(args))
		if err != nil {
			t.Fatal(err)
		}
		if l, err := limitsOf(o); err != nil || l.maxHeap != want {
			t.Errorf("%s: %d bytes (%v), want %d", args, l.maxHeap, err, want)
		}
	}
	o := flags.Default()
	o.MaxHeapSize = 600 * mem.GiB
	if _, err := New(o, nil); err == nil || !strings.Contains(err.Error(), "at most 510 GiB") {
		t.Errorf("a heap of 600 GiB gives %v", err)
	}
}
