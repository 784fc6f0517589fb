package lang

import (
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func vmNatives() []native.Method {
	return []native.Method{
		native.Nothing("initialize", "()V"),
		native.Func0("latestUserDefinedLoader0", "()Ljava/lang/ClassLoader;", latestUserLoader),
		native.Func1("getNanoTimeAdjustment", "(J)J", nanosSince),
		native.Func0("getRuntimeArguments", "()[Ljava/lang/String;", func(t *vm.Thread) (heap.Ref, error) {
			return stringArray(t, t.Options.Args)
		}),
	}
}

// latestUserLoader returns the loader of the newest frame that is not the JDK's own.
func latestUserLoader(t *vm.Thread) (heap.Ref, error) {
	for f := range t.Frames() {
		loader := *heap.Root(f.Method().Class.Loader.Object)
		if loader == 0 {
			continue
		}
		if c := loader.Class(); c.Loader.ID != 0 ||
			c.Name != "jdk/internal/loader/ClassLoaders$PlatformClassLoader" && c.Name != "jdk/internal/reflect/DelegatingClassLoader" {
			return loader, nil
		}
	}
	return 0, nil
}

// nanosSince returns the time since a second of the epoch, or -1 if that is too far away.
func nanosSince(_ *vm.Thread, seconds int64) (int64, error) {
	now := time.Now()
	apart := now.Unix() - seconds
	if apart >= 1<<32 || apart <= -(1<<32) {
		return -1, nil
	}
	return apart*int64(time.Second) + int64(now.Nanosecond()), nil
}

// archiveNatives tell the library that there is no class-data archive. Package archive has done its
// work by the time that the library asks for any.
func archiveNatives() []native.Method {
	return []native.Method{
		native.Constant("isDumpingClassList0", "()Z", 0),
		native.Constant("isDumpingArchive0", "()Z", 0),
		native.Constant("isSharingEnabled0", "()Z", 0),
		native.Constant("getCDSConfigStatus", "()I", 0),
		native.Constant("getRandomSeedForDumping", "()J", 0),
		native.Constant("needsClassInitBarrier0", "(Ljava/lang/Class;)Z", 0),
		native.Nothing("defineArchivedModules", "(Ljava/lang/ClassLoader;Ljava/lang/ClassLoader;)V"),
		native.Nothing("initializeFromArchive", "(Ljava/lang/Class;)V"),
	}
}

func previewNatives() []native.Method {
	return []native.Method{
		native.Func0("isPreviewEnabled", "()Z", func(t *vm.Thread) (bool, error) { return t.Options.EnablePreview, nil }),
	}
}

// vectorNatives tell the Vector API that no vector is held in a register, so that it computes in Java.
func vectorNatives() []native.Method {
	return []native.Method{
		native.Constant("registerNatives", "()I", 0),
		native.Constant("getMaxLaneCount", "(Ljava/lang/Class;)I", -1),
		native.Func0("getCPUFeatures", "()Ljava/lang/String;", func(t *vm.Thread) (heap.Ref, error) { return t.NewString("") }),
	}
}
