package library

// CountedStackWalks is the release from which a batch of frames is reported by its count, not by
// its end, and a frame holds a ResolvedMethodName, not a MemberName.
const CountedStackWalks = 22

// The workings of StackWalker.
var (
	StackWalker         = class("java/lang/StackWalker")
	AbstractStackWalker = class("java/lang/StackStreamFactory$AbstractStackWalker")
	DoStackWalk         = AbstractStackWalker.method("doStackWalk", "(JIIII)Ljava/lang/Object;")
	WalkerContinuation  = AbstractStackWalker.field("").from(21, "continuation")
	// WalkerCursor holds the last frame that a walk has passed.
	WalkerCursor = AbstractStackWalker.inject("vmCursor", "J")

	StackFrameInfo = class("java/lang/StackFrameInfo")
	// FrameSite holds the vm.Site that the frame stands for.
	FrameSite       = StackFrameInfo.inject("vmSite", "J")
	FrameBCI        = StackFrameInfo.field("bci")
	FrameMemberName = StackFrameInfo.field("memberName").from(CountedStackWalks, "")
	FrameName       = StackFrameInfo.field("").from(CountedStackWalks, "name")
	FrameType       = StackFrameInfo.field("").from(CountedStackWalks, "type")

	classFrameInfo = class("java/lang/ClassFrameInfo")
	FrameHolder    = classFrameInfo.field("classOrMemberName")
	FrameFlags     = classFrameInfo.field("flags")

	ResolvedMethodName   = class("java/lang/invoke/ResolvedMethodName")
	ResolvedMethodHolder = ResolvedMethodName.field("vmholder")
)
