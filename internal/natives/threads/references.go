package threads

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func referenceNatives() []native.Method {
	return append(referentNatives(),
		native.Proc0("waitForReferencePendingList", "()V", func(t *vm.Thread) error {
			t.AwaitPendingReferences()
			return nil
		}),
		native.Func0("hasReferencePendingList", "()Z", func(t *vm.Thread) (bool, error) {
			return *t.PendingReferences() != 0, nil
		}),
		native.Func0("getAndClearReferencePendingList", "()Ljava/lang/ref/Reference;", func(t *vm.Thread) (head heap.Ref, _ error) {
			head, *t.PendingReferences() = *t.PendingReferences(), 0
			return head, nil
		}),
	)
}

func referentNatives() []native.Method {
	return []native.Method{
		native.Func2("refersTo0", "(Ljava/lang/Object;)Z", func(t *vm.Thread, reference, object heap.Ref) (bool, error) {
			return t.GetRef(reference, library.ReferenceReferent) == object, nil
		}),
		native.Proc1("clear0", "()V", func(t *vm.Thread, reference heap.Ref) error {
			t.SetRef(reference, library.ReferenceReferent, 0)
			return nil
		}),
	}
}

func finalizerNatives() []native.Method {
	return []native.Method{
		native.Constant("isFinalizationEnabled", "()Z", 1),
		native.Nothing("reportComplete", "(Ljava/lang/Object;)V"), // for Flight Recorder
	}
}
