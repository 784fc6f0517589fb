package threads

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func supportNatives() []native.Method {
	return []native.Method{native.Constant("isSupported0", "()Z", 1)}
}

func continuationNatives() []native.Method {
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Proc3("enterSpecial", "(Ljdk/internal/vm/Continuation;ZZ)V", (*vm.Thread).EnterContinuation),
		native.Func0("doYield", "()I", func(t *vm.Thread) (int32, error) {
			pin, err := t.YieldContinuation()
			return int32(pin), err
		}),
		native.Func1("isPinned0", "(Ljdk/internal/vm/ContinuationScope;)I", func(t *vm.Thread, _ heap.Ref) (int32, error) {
			return int32(t.Pinned()), nil
		}),
		native.Proc0("pin", "()V", func(t *vm.Thread) error { return t.Pin(1) }),
		native.Proc0("unpin", "()V", func(t *vm.Thread) error { return t.Pin(-1) }),
	}
}

// Most of a virtual thread's natives only tell agents and the Flight Recorder what it does.
func virtualThreadNatives() []native.Method {
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Proc1("notifyJvmtiStart", "()V", func(t *vm.Thread, _ heap.Ref) error { return tell(t, vm.VirtualStarted) }),
		native.Proc1("notifyJvmtiEnd", "()V", func(t *vm.Thread, _ heap.Ref) error { return tell(t, vm.VirtualEnding) }),
		native.Proc2("notifyJvmtiMount", "(Z)V", switching),
		native.Proc2("notifyJvmtiUnmount", "(Z)V", switching),
		native.Proc2("notifyJvmtiHideFrames", "(Z)V", switching),
		native.Proc1("notifyJvmtiDisableSuspend", "(Z)V", func(t *vm.Thread, disabled bool) error {
			t.Unsuspendable = disabled && t.FollowsVirtual
			return nil
		}),
		native.Nothing("postPinnedEvent", "(Ljava/lang/String;)V"),
		native.Func0("takeVirtualThreadListToUnblock", "()Ljava/lang/VirtualThread;", func(t *vm.Thread) (heap.Ref, error) {
			return t.NextUnblocked(), nil
		}),
	}
}

func switching(t *vm.Thread, _ heap.Ref, begun bool) error {
	if begun {
		return tell(t, vm.SwitchBegun)
	}
	return tell(t, vm.SwitchEnded)
}

func tell(t *vm.Thread, e vm.Transition) error {
	t.Switch(e)
	return nil
}
