package amd64

// The packed instructions that vectorized loops need besides the others.
const (
	SQRTPS   = Packed(map0F | 0x51)
	ADDPS    = Packed(map0F | 0x58)
	MULPS    = Packed(map0F | 0x59)
	CVTPS2PD = Packed(map0F | 0x5a)
	CVTDQ2PS = Packed(map0F | 0x5b)
	SUBPS    = Packed(map0F | 0x5c)
	DIVPS    = Packed(map0F | 0x5e)
	CVTDQ2PD = Packed(preF3 | map0F | 0xe6)
	CVTPD2PS = sse2 | 0x5a
	PCMPGTD  = sse2 | 0x66
	PSUBW    = sse2 | 0xf9
	PSUBQ    = sse2 | 0xfb
	PADDW    = sse2 | 0xfd
	PABSD    = sse4 | 0x1e
	PMOVSXBD = sse4 | 0x21
	PMOVSXWD = sse4 | 0x23
	PMOVSXDQ = sse4 | 0x25
	PMINSD   = sse4 | 0x39
	PMAXSD   = sse4 | 0x3d
)

// OnDoubles returns the counterpart of an arithmetic instruction on floats.
func (op Packed) OnDoubles() Packed { return op | Packed(pre66) }
