package bytecode

// The opcodes of JVMS chapter 7, in order.
const (
	Nop Op = iota
	AconstNull
	IconstM1
	Iconst0
	Iconst1
	Iconst2
	Iconst3
	Iconst4
	Iconst5
	Lconst0
	Lconst1
	Fconst0
	Fconst1
	Fconst2
	Dconst0
	Dconst1
	Bipush
	Sipush
	Ldc
	LdcW
	Ldc2W
	Iload
	Lload
	Fload
	Dload
	Aload
	Iload0
	Iload1
	Iload2
	Iload3
	Lload0
	Lload1
	Lload2
	Lload3
	Fload0
	Fload1
	Fload2
	Fload3
	Dload0
	Dload1
	Dload2
	Dload3
	Aload0
	Aload1
	Aload2
	Aload3
	Iaload
	Laload
	Faload
	Daload
	Aaload
	Baload
	Caload
	Saload
	Istore
	Lstore
	Fstore
	Dstore
	Astore
	Istore0
	Istore1
	Istore2
	Istore3
	Lstore0
	Lstore1
	Lstore2
	Lstore3
	Fstore0
	Fstore1
	Fstore2
	Fstore3
	Dstore0
	Dstore1
	Dstore2
	Dstore3
	Astore0
	Astore1
	Astore2
	Astore3
	Iastore
	Lastore
	Fastore
	Dastore
	Aastore
	Bastore
	Castore
	Sastore
	Pop
	Pop2
	Dup
	DupX1
	DupX2
	Dup2
	Dup2X1
	Dup2X2
	Swap
	Iadd
	Ladd
	Fadd
	Dadd
	Isub
	Lsub
	Fsub
	Dsub
	Imul
	Lmul
	Fmul
	Dmul
	Idiv
	Ldiv
	Fdiv
	Ddiv
	Irem
	Lrem
	Frem
	Drem
	Ineg
	Lneg
	Fneg
	Dneg
	Ishl
	Lshl
	Ishr
	Lshr
	Iushr
	Lushr
	Iand
	Land
	Ior
	Lor
	Ixor
	Lxor
	Iinc
	I2l
	I2f
	I2d
	L2i
	L2f
	L2d
	F2i
	F2l
	F2d
	D2i
	D2l
	D2f
	I2b
	I2c
	I2s
	Lcmp
	Fcmpl
	Fcmpg
	Dcmpl
	Dcmpg
	Ifeq
	Ifne
	Iflt
	Ifge
	Ifgt
	Ifle
	IfIcmpeq
	IfIcmpne
	IfIcmplt
	IfIcmpge
	IfIcmpgt
	IfIcmple
	IfAcmpeq
	IfAcmpne
	Goto
	Jsr
	Ret
	Tableswitch
	Lookupswitch
	Ireturn
	Lreturn
	Freturn
	Dreturn
	Areturn
	Return
	Getstatic
	Putstatic
	Getfield
	Putfield
	Invokevirtual
	Invokespecial
	Invokestatic
	Invokeinterface
	Invokedynamic
	New
	Newarray
	Anewarray
	Arraylength
	Athrow
	Checkcast
	Instanceof
	Monitorenter
	Monitorexit
	Wide
	Multianewarray
	Ifnull
	Ifnonnull
	GotoW
	JsrW
)

// Trap is an opcode that no class file may have (JVMS §6.2). It stops the interpreter's loop.
const Trap Op = 0xff

var table = [256]Info{
	Nop:             {"nop", "", "", 0, NoOperands, Nop, 0},
	AconstNull:      {"aconst_null", "", "A", 0, NoOperands, AconstNull, 0},
	IconstM1:        {"iconst_m1", "", "I", 0, NoOperands, IconstM1, -1},
	Iconst0:         {"iconst_0", "", "I", 0, NoOperands, Iconst0, 0},
	Iconst1:         {"iconst_1", "", "I", 0, NoOperands, Iconst1, 1},
	Iconst2:         {"iconst_2", "", "I", 0, NoOperands, Iconst2, 2},
	Iconst3:         {"iconst_3", "", "I", 0, NoOperands, Iconst3, 3},
	Iconst4:         {"iconst_4", "", "I", 0, NoOperands, Iconst4, 4},
	Iconst5:         {"iconst_5", "", "I", 0, NoOperands, Iconst5, 5},
	Lconst0:         {"lconst_0", "", "J-", 0, NoOperands, Lconst0, 0},
	Lconst1:         {"lconst_1", "", "J-", 0, NoOperands, Lconst1, 1},
	Fconst0:         {"fconst_0", "", "F", 0, NoOperands, Fconst0, 0},
	Fconst1:         {"fconst_1", "", "F", 0, NoOperands, Fconst1, 1},
	Fconst2:         {"fconst_2", "", "F", 0, NoOperands, Fconst2, 2},
	Dconst0:         {"dconst_0", "", "D-", 0, NoOperands, Dconst0, 0},
	Dconst1:         {"dconst_1", "", "D-", 0, NoOperands, Dconst1, 1},
	Bipush:          {"bipush", "", "I", 0, SignedByte, Bipush, 0},
	Sipush:          {"sipush", "", "I", 0, SignedShort, Sipush, 0},
	Ldc:             {"ldc", "", "", CanThrow | Variable, PoolByte, Ldc, 0},
	LdcW:            {"ldc_w", "", "", CanThrow | Variable, PoolIndex, LdcW, 0},
	Ldc2W:           {"ldc2_w", "", "", CanThrow | Variable, PoolIndex, Ldc2W, 0},
	Iload:           {"iload", "", "I", ReadsLocal, LocalIndex, Iload, 0},
	Lload:           {"lload", "", "J-", ReadsLocal, LocalIndex, Lload, 0},
	Fload:           {"fload", "", "F", ReadsLocal, LocalIndex, Fload, 0},
	Dload:           {"dload", "", "D-", ReadsLocal, LocalIndex, Dload, 0},
	Aload:           {"aload", "", "A", ReadsLocal, LocalIndex, Aload, 0},
	Iload0:          {"iload_0", "", "I", ReadsLocal, NoOperands, Iload, 0},
	Iload1:          {"iload_1", "", "I", ReadsLocal, NoOperands, Iload, 1},
	Iload2:          {"iload_2", "", "I", ReadsLocal, NoOperands, Iload, 2},
	Iload3:          {"iload_3", "", "I", ReadsLocal, NoOperands, Iload, 3},
	Lload0:          {"lload_0", "", "J-", ReadsLocal, NoOperands, Lload, 0},
	Lload1:          {"lload_1", "", "J-", ReadsLocal, NoOperands, Lload, 1},
	Lload2:          {"lload_2", "", "J-", ReadsLocal, NoOperands, Lload, 2},
	Lload3:          {"lload_3", "", "J-", ReadsLocal, NoOperands, Lload, 3},
	Fload0:          {"fload_0", "", "F", ReadsLocal, NoOperands, Fload, 0},
	Fload1:          {"fload_1", "", "F", ReadsLocal, NoOperands, Fload, 1},
	Fload2:          {"fload_2", "", "F", ReadsLocal, NoOperands, Fload, 2},
	Fload3:          {"fload_3", "", "F", ReadsLocal, NoOperands, Fload, 3},
	Dload0:          {"dload_0", "", "D-", ReadsLocal, NoOperands, Dload, 0},
	Dload1:          {"dload_1", "", "D-", ReadsLocal, NoOperands, Dload, 1},
	Dload2:          {"dload_2", "", "D-", ReadsLocal, NoOperands, Dload, 2},
	Dload3:          {"dload_3", "", "D-", ReadsLocal, NoOperands, Dload, 3},
	Aload0:          {"aload_0", "", "A", ReadsLocal, NoOperands, Aload, 0},
	Aload1:          {"aload_1", "", "A", ReadsLocal, NoOperands, Aload, 1},
	Aload2:          {"aload_2", "", "A", ReadsLocal, NoOperands, Aload, 2},
	Aload3:          {"aload_3", "", "A", ReadsLocal, NoOperands, Aload, 3},
	Iaload:          {"iaload", "AI", "I", CanThrow, NoOperands, Iaload, 0},
	Laload:          {"laload", "AI", "J-", CanThrow, NoOperands, Laload, 0},
	Faload:          {"faload", "AI", "F", CanThrow, NoOperands, Faload, 0},
	Daload:          {"daload", "AI", "D-", CanThrow, NoOperands, Daload, 0},
	Aaload:          {"aaload", "AI", "A", CanThrow, NoOperands, Aaload, 0},
	Baload:          {"baload", "AI", "I", CanThrow, NoOperands, Baload, 0},
	Caload:          {"caload", "AI", "I", CanThrow, NoOperands, Caload, 0},
	Saload:          {"saload", "AI", "I", CanThrow, NoOperands, Saload, 0},
	Istore:          {"istore", "I", "", WritesLocal, LocalIndex, Istore, 0},
	Lstore:          {"lstore", "J-", "", WritesLocal, LocalIndex, Lstore, 0},
	Fstore:          {"fstore", "F", "", WritesLocal, LocalIndex, Fstore, 0},
	Dstore:          {"dstore", "D-", "", WritesLocal, LocalIndex, Dstore, 0},
	Astore:          {"astore", "A", "", WritesLocal, LocalIndex, Astore, 0},
	Istore0:         {"istore_0", "I", "", WritesLocal, NoOperands, Istore, 0},
	Istore1:         {"istore_1", "I", "", WritesLocal, NoOperands, Istore, 1},
	Istore2:         {"istore_2", "I", "", WritesLocal, NoOperands, Istore, 2},
	Istore3:         {"istore_3", "I", "", WritesLocal, NoOperands, Istore, 3},
	Lstore0:         {"lstore_0", "J-", "", WritesLocal, NoOperands, Lstore, 0},
	Lstore1:         {"lstore_1", "J-", "", WritesLocal, NoOperands, Lstore, 1},
	Lstore2:         {"lstore_2", "J-", "", WritesLocal, NoOperands, Lstore, 2},
	Lstore3:         {"lstore_3", "J-", "", WritesLocal, NoOperands, Lstore, 3},
	Fstore0:         {"fstore_0", "F", "", WritesLocal, NoOperands, Fstore, 0},
	Fstore1:         {"fstore_1", "F", "", WritesLocal, NoOperands, Fstore, 1},
	Fstore2:         {"fstore_2", "F", "", WritesLocal, NoOperands, Fstore, 2},
	Fstore3:         {"fstore_3", "F", "", WritesLocal, NoOperands, Fstore, 3},
	Dstore0:         {"dstore_0", "D-", "", WritesLocal, NoOperands, Dstore, 0},
	Dstore1:         {"dstore_1", "D-", "", WritesLocal, NoOperands, Dstore, 1},
	Dstore2:         {"dstore_2", "D-", "", WritesLocal, NoOperands, Dstore, 2},
	Dstore3:         {"dstore_3", "D-", "", WritesLocal, NoOperands, Dstore, 3},
	Astore0:         {"astore_0", "A", "", WritesLocal, NoOperands, Astore, 0},
	Astore1:         {"astore_1", "A", "", WritesLocal, NoOperands, Astore, 1},
	Astore2:         {"astore_2", "A", "", WritesLocal, NoOperands, Astore, 2},
	Astore3:         {"astore_3", "A", "", WritesLocal, NoOperands, Astore, 3},
	Iastore:         {"iastore", "AII", "", CanThrow, NoOperands, Iastore, 0},
	Lastore:         {"lastore", "AIJ-", "", CanThrow, NoOperands, Lastore, 0},
	Fastore:         {"fastore", "AIF", "", CanThrow, NoOperands, Fastore, 0},
	Dastore:         {"dastore", "AID-", "", CanThrow, NoOperands, Dastore, 0},
	Aastore:         {"aastore", "AIA", "", CanThrow, NoOperands, Aastore, 0},
	Bastore:         {"bastore", "AII", "", CanThrow, NoOperands, Bastore, 0},
	Castore:         {"castore", "AII", "", CanThrow, NoOperands, Castore, 0},
	Sastore:         {"sastore", "AII", "", CanThrow, NoOperands, Sastore, 0},
	Pop:             {"pop", "a", "", Shuffles, NoOperands, Pop, 0},
	Pop2:            {"pop2", "ab", "", Shuffles, NoOperands, Pop2, 0},
	Dup:             {"dup", "a", "aa", Shuffles, NoOperands, Dup, 0},
	DupX1:           {"dup_x1", "ab", "bab", Shuffles, NoOperands, DupX1, 0},
	DupX2:           {"dup_x2", "abc", "cabc", Shuffles, NoOperands, DupX2, 0},
	Dup2:            {"dup2", "ab", "abab", Shuffles, NoOperands, Dup2, 0},
	Dup2X1:          {"dup2_x1", "abc", "bcabc", Shuffles, NoOperands, Dup2X1, 0},
	Dup2X2:          {"dup2_x2", "abcd", "cdabcd", Shuffles, NoOperands, Dup2X2, 0},
	Swap:            {"swap", "ab", "ba", Shuffles, NoOperands, Swap, 0},
	Iadd:            {"iadd", "II", "I", 0, NoOperands, Iadd, 0},
	Ladd:            {"ladd", "J-J-", "J-", 0, NoOperands, Ladd, 0},
	Fadd:            {"fadd", "FF", "F", 0, NoOperands, Fadd, 0},
	Dadd:            {"dadd", "D-D-", "D-", 0, NoOperands, Dadd, 0},
	Isub:            {"isub", "II", "I", 0, NoOperands, Isub, 0},
	Lsub:            {"lsub", "J-J-", "J-", 0, NoOperands, Lsub, 0},
	Fsub:            {"fsub", "FF", "F", 0, NoOperands, Fsub, 0},
	Dsub:            {"dsub", "D-D-", "D-", 0, NoOperands, Dsub, 0},
	Imul:            {"imul", "II", "I", 0, NoOperands, Imul, 0},
	Lmul:            {"lmul", "J-J-", "J-", 0, NoOperands, Lmul, 0},
	Fmul:            {"fmul", "FF", "F", 0, NoOperands, Fmul, 0},
	Dmul:            {"dmul", "D-D-", "D-", 0, NoOperands, Dmul, 0},
	Idiv:            {"idiv", "II", "I", CanThrow, NoOperands, Idiv, 0},
	Ldiv:            {"ldiv", "J-J-", "J-", CanThrow, NoOperands, Ldiv, 0},
	Fdiv:            {"fdiv", "FF", "F", 0, NoOperands, Fdiv, 0},
	Ddiv:            {"ddiv", "D-D-", "D-", 0, NoOperands, Ddiv, 0},
	Irem:            {"irem", "II", "I", CanThrow, NoOperands, Irem, 0},
	Lrem:            {"lrem", "J-J-", "J-", CanThrow, NoOperands, Lrem, 0},
	Frem:            {"frem", "FF", "F", 0, NoOperands, Frem, 0},
	Drem:            {"drem", "D-D-", "D-", 0, NoOperands, Drem, 0},
	Ineg:            {"ineg", "I", "I", 0, NoOperands, Ineg, 0},
	Lneg:            {"lneg", "J-", "J-", 0, NoOperands, Lneg, 0},
	Fneg:            {"fneg", "F", "F", 0, NoOperands, Fneg, 0},
	Dneg:            {"dneg", "D-", "D-", 0, NoOperands, Dneg, 0},
	Ishl:            {"ishl", "II", "I", 0, NoOperands, Ishl, 0},
	Lshl:            {"lshl", "J-I", "J-", 0, NoOperands, Lshl, 0},
	Ishr:            {"ishr", "II", "I", 0, NoOperands, Ishr, 0},
	Lshr:            {"lshr", "J-I", "J-", 0, NoOperands, Lshr, 0},
	Iushr:           {"iushr", "II", "I", 0, NoOperands, Iushr, 0},
	Lushr:           {"lushr", "J-I", "J-", 0, NoOperands, Lushr, 0},
	Iand:            {"iand", "II", "I", 0, NoOperands, Iand, 0},
	Land:            {"land", "J-J-", "J-", 0, NoOperands, Land, 0},
	Ior:             {"ior", "II", "I", 0, NoOperands, Ior, 0},
	Lor:             {"lor", "J-J-", "J-", 0, NoOperands, Lor, 0},
	Ixor:            {"ixor", "II", "I", 0, NoOperands, Ixor, 0},
	Lxor:            {"lxor", "J-J-", "J-", 0, NoOperands, Lxor, 0},
	Iinc:            {"iinc", "", "", ReadsLocal | WritesLocal, LocalDelta, Iinc, 0},
	I2l:             {"i2l", "I", "J-", 0, NoOperands, I2l, 0},
	I2f:             {"i2f", "I", "F", 0, NoOperands, I2f, 0},
	I2d:             {"i2d", "I", "D-", 0, NoOperands, I2d, 0},
	L2i:             {"l2i", "J-", "I", 0, NoOperands, L2i, 0},
	L2f:             {"l2f", "J-", "F", 0, NoOperands, L2f, 0},
	L2d:             {"l2d", "J-", "D-", 0, NoOperands, L2d, 0},
	F2i:             {"f2i", "F", "I", 0, NoOperands, F2i, 0},
	F2l:             {"f2l", "F", "J-", 0, NoOperands, F2l, 0},
	F2d:             {"f2d", "F", "D-", 0, NoOperands, F2d, 0},
	D2i:             {"d2i", "D-", "I", 0, NoOperands, D2i, 0},
	D2l:             {"d2l", "D-", "J-", 0, NoOperands, D2l, 0},
	D2f:             {"d2f", "D-", "F", 0, NoOperands, D2f, 0},
	I2b:             {"i2b", "I", "I", 0, NoOperands, I2b, 0},
	I2c:             {"i2c", "I", "I", 0, NoOperands, I2c, 0},
	I2s:             {"i2s", "I", "I", 0, NoOperands, I2s, 0},
	Lcmp:            {"lcmp", "J-J-", "I", 0, NoOperands, Lcmp, 0},
	Fcmpl:           {"fcmpl", "FF", "I", 0, NoOperands, Fcmpl, 0},
	Fcmpg:           {"fcmpg", "FF", "I", 0, NoOperands, Fcmpg, 0},
	Dcmpl:           {"dcmpl", "D-D-", "I", 0, NoOperands, Dcmpl, 0},
	Dcmpg:           {"dcmpg", "D-D-", "I", 0, NoOperands, Dcmpg, 0},
	Ifeq:            {"ifeq", "I", "", Branches, Offset, Ifeq, 0},
	Ifne:            {"ifne", "I", "", Branches, Offset, Ifne, 0},
	Iflt:            {"iflt", "I", "", Branches, Offset, Iflt, 0},
	Ifge:            {"ifge", "I", "", Branches, Offset, Ifge, 0},
	Ifgt:            {"ifgt", "I", "", Branches, Offset, Ifgt, 0},
	Ifle:            {"ifle", "I", "", Branches, Offset, Ifle, 0},
	IfIcmpeq:        {"if_icmpeq", "II", "", Branches, Offset, IfIcmpeq, 0},
	IfIcmpne:        {"if_icmpne", "II", "", Branches, Offset, IfIcmpne, 0},
	IfIcmplt:        {"if_icmplt", "II", "", Branches, Offset, IfIcmplt, 0},
	IfIcmpge:        {"if_icmpge", "II", "", Branches, Offset, IfIcmpge, 0},
	IfIcmpgt:        {"if_icmpgt", "II", "", Branches, Offset, IfIcmpgt, 0},
	IfIcmple:        {"if_icmple", "II", "", Branches, Offset, IfIcmple, 0},
	IfAcmpeq:        {"if_acmpeq", "AA", "", Branches, Offset, IfAcmpeq, 0},
	IfAcmpne:        {"if_acmpne", "AA", "", Branches, Offset, IfAcmpne, 0},
	Goto:            {"goto", "", "", Branches | Stops, Offset, Goto, 0},
	Jsr:             {"jsr", "", "R", Branches | Stops, Offset, Jsr, 0},
	Ret:             {"ret", "", "", ReadsLocal | Stops, LocalIndex, Ret, 0},
	Tableswitch:     {"tableswitch", "I", "", Switches | Stops, SwitchTable, Tableswitch, 0},
	Lookupswitch:    {"lookupswitch", "I", "", Switches | Stops, SwitchPairs, Lookupswitch, 0},
	Ireturn:         {"ireturn", "I", "", CanThrow | Returns | Stops, NoOperands, Ireturn, 0},
	Lreturn:         {"lreturn", "J-", "", CanThrow | Returns | Stops, NoOperands, Lreturn, 0},
	Freturn:         {"freturn", "F", "", CanThrow | Returns | Stops, NoOperands, Freturn, 0},
	Dreturn:         {"dreturn", "D-", "", CanThrow | Returns | Stops, NoOperands, Dreturn, 0},
	Areturn:         {"areturn", "A", "", CanThrow | Returns | Stops, NoOperands, Areturn, 0},
	Return:          {"return", "", "", CanThrow | Returns | Stops, NoOperands, Return, 0},
	Getstatic:       {"getstatic", "", "", CanThrow | Variable, PoolIndex, Getstatic, 0},
	Putstatic:       {"putstatic", "", "", CanThrow | Variable, PoolIndex, Putstatic, 0},
	Getfield:        {"getfield", "", "", CanThrow | Variable, PoolIndex, Getfield, 0},
	Putfield:        {"putfield", "", "", CanThrow | Variable, PoolIndex, Putfield, 0},
	Invokevirtual:   {"invokevirtual", "", "", CanThrow | Variable | Invokes, PoolIndex, Invokevirtual, 0},
	Invokespecial:   {"invokespecial", "", "", CanThrow | Variable | Invokes, PoolIndex, Invokespecial, 0},
	Invokestatic:    {"invokestatic", "", "", CanThrow | Variable | Invokes, PoolIndex, Invokestatic, 0},
	Invokeinterface: {"invokeinterface", "", "", CanThrow | Variable | Invokes, PoolCount, Invokeinterface, 0},
	Invokedynamic:   {"invokedynamic", "", "", CanThrow | Variable | Invokes, PoolCount, Invokedynamic, 0},
	New:             {"new", "", "A", CanThrow, PoolIndex, New, 0},
	Newarray:        {"newarray", "I", "A", CanThrow, ArrayType, Newarray, 0},
	Anewarray:       {"anewarray", "I", "A", CanThrow, PoolIndex, Anewarray, 0},
	Arraylength:     {"arraylength", "A", "I", CanThrow, NoOperands, Arraylength, 0},
	Athrow:          {"athrow", "A", "", CanThrow | Stops, NoOperands, Athrow, 0},
	Checkcast:       {"checkcast", "A", "A", CanThrow, PoolIndex, Checkcast, 0},
	Instanceof:      {"instanceof", "A", "I", CanThrow, PoolIndex, Instanceof, 0},
	Monitorenter:    {"monitorenter", "A", "", CanThrow, NoOperands, Monitorenter, 0},
	Monitorexit:     {"monitorexit", "A", "", CanThrow, NoOperands, Monitorexit, 0},
	Wide:            {"wide", "", "", 0, Widened, Wide, 0},
	Multianewarray:  {"multianewarray", "", "", CanThrow | Variable, PoolDimensions, Multianewarray, 0},
	Ifnull:          {"ifnull", "A", "", Branches, Offset, Ifnull, 0},
	Ifnonnull:       {"ifnonnull", "A", "", Branches, Offset, Ifnonnull, 0},
	GotoW:           {"goto_w", "", "", Branches | Stops, WideOffset, Goto, 0},
	JsrW:            {"jsr_w", "", "R", Branches | Stops, WideOffset, Jsr, 0},
}
