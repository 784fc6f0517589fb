package randprog

// In a template, <[a~b]> is one of the choices, and a dollar sign and a letter stand for:
//
//	I L F D Z O A   an expression of type int, long, float, double, boolean, A or int[]
//	i l f d z o a   a variable of that type, the same each time
//	v w             a variable that is an int or narrower, and one that is boxed
//	T               an expression of the method's result type
//	X               an index, which is usually within the arrays
//	R               a condition that is false while the code warms up
//	S V             some statements, and some that a compiler might vectorize
//	c b             the counter and the label of a loop
//	e               a name for an exception
//	n               a number that is not negative

var leaves = [...][]string{
	intKind: {
		"$n", "-$n", "<[0~1~-1~2~3]>", "<[31~32~33~255~65535]>", "Integer.<[MIN~MAX]>_VALUE", "gi", "+gb", "gv", "tick", "phase", "limit",
		"one.<[fi~id]>", "TABLE[3]",
	},
	longKind: {
		"$nL", "-$nL", "<[0~1~-1]>L", "Long.<[MIN~MAX]>_VALUE", "<[0xffffffff~0x80000000~0x100000000~0x123456789abcdef]>L", "gl", "one.fl",
	},
	floatKind:   {"<[0~-0~1~-1~2~0.5~3~0.1]>f", "$nf", "Float.<[NaN~MAX_VALUE~MIN_VALUE~NEGATIVE_INFINITY]>", "gf", "gf"},
	doubleKind:  {"<[0~-0~1~-1~2~0.5~3~0.1]>d", "$nd", "Double.<[NaN~MAX_VALUE~MIN_VALUE~POSITIVE_INFINITY]>", "gd", "one.fd"},
	booleanKind: {"<[true~false]>", "gz", "phase > 0", "(tick & <[1~3~7]>) == 0", "gi < 20"},
	objectKind:  {"one", "shared", "new A($n)", "new A(tick)", "new B(gi)", "any(tick)"},
	arrayKind:   {"ai", "aj", "TABLE", "new int[<[8~16~75]>]", "new int[] {gi, 2, tick, 4, 5, 6, 7, limit}"},
}

const comparison = " <[==~!=~<~<=~>~>=]> "

var expressions = [...][]string{
	intKind: {
		"$I + $I", "$I - $I", "$I * $I", "$I <[&~|~^]> $I", "$I <[+~-~*~&~|~^]> $n", "<[-~0 -~-1 ^]> $I",
		"$I <[<<~>>~>>>]> $I", "$I <[<<~>>~>>>]> $n", "$I <[<<~>>~>>>]> $L", "$I << <[1~2~3~8~16~24]> <[>>~>>>~+]> <[1~2~3~8~16~24]>",
		"$I <[/~%]> ($I | 1)", "$I <[/~%]> <[1~-1~2~3~7~10~-8~16~1000~641~Integer.MIN_VALUE~Integer.MAX_VALUE]>", "$I <[/~%]> ($R ? $I : 5)",
		"$I <[/~%]> $i", "+(<[byte~char~short]>) $I", "(int) $L", "(int) ($L >>> 32)", "(int) $F", "(int) $D", "+(<[byte~char~short]>) $D",
		"$Z ? $I : $I", "$Z ? 1 : 0", "$R ? $I : $I", "$i<[++~--]>", "$i <[=~+=~^=]> $I", "$i < $n ? $i : $I", "$i << $n | $i >>> -$n",
		"Math.<[min~max]>($I, $I)", "Math.abs($I)", "Math.<[floorMod~floorDiv]>($I, $I | 1)", "Math.<[add~subtract~multiply]>Exact($I >> <[0~16]>, $i)",
		"Integer.<[bitCount~numberOfLeadingZeros~numberOfTrailingZeros~reverseBytes~signum~highestOneBit]>($I)",
		"Long.<[bitCount~numberOfLeadingZeros~numberOfTrailingZeros~signum~hashCode]>($L)",
		"Integer.<[rotateLeft~rotateRight~compare~compareUnsigned]>($I, $I)", "Integer.<[divide~remainder]>Unsigned($I, $I | 1)",
		"Long.compare<[~Unsigned]>($L, $L)", "Double.compare($D, $D)", "Float.floatToIntBits($F)", "Math.round($F)",
		"<[ai~aj~TABLE]>[$X]", "+<[ab~ac~as]>[$X]", "ab[$X] & 255", "$A[$I & 7]", "$a[$X]", "$A.length", "grid[$I & 7][$X & 7]",
		"$O.<[fi~id~size()~next.fi~hashCode()]>", "+$O.fb", "$o.fi<[++~]>", "$O.bump($I)", "mix($I)",
		"+Integer.valueOf($I)", "($Z ? Integer.valueOf($I) : (Integer) 7).hashCode()", "+\"a random program\".charAt($X & 15)",
		"$R ? Lazy.value++ : $I", "descend($I & 3, $I, $A)", "new Pair($I, $L).plus($I & 1).first()", "(int) PACKED.get(ab, (int) $X)",
		"(int) ELEMENT.getAndAdd(<[ai~$a]>, (int) $X, (int) $I)", "+list.get($I & 3)", "+TEXTS[$R ? $I & 3 : 0].<[length()~charAt($c & 7)~indexOf('m')]>",
		"java.util.Optional.<A>ofNullable($O).orElse(one).fi", "java.util.Objects.checkIndex($X, 75)", "new int[2][2 + ($I & 1)][1].length",
		"switch ($I & 3) { case 0 -> $I; case 1, 2 -> $I; default -> $I; }",
	},
	longKind: {
		"$L + $L", "$L - $L", "$L * $L", "$L <[&~|~^]> $L", "$L <[+~-~*~&~|~^]> $I", "<[-~-1L ^]> $L", "$L <[<<~>>~>>>]> $I", "$L <[<<~>>~>>>]> $n",
		"$L << 32 <[>>~>>>]> 32", "$L <[/~%]> ($L | 1)", "$L <[/~%]> <[1~-1~2~3~7~10~-16~1000000007~(1L << 40)~Long.MIN_VALUE~Long.MAX_VALUE]>",
		"$L <[/~%]> $l", "(long) $I", "$I & 0xffffffffL", "(long) $I * $I", "(long) $F", "(long) $D", "$Z ? $L : $L", "$l<[++~--]>", "$l <[=~+=]> $L",
		"Math.<[min~max~multiplyHigh]>($L, $L)", "Math.abs($L)", "Math.<[add~multiply]>Exact($L >> <[0~34]>, $l >> 34)", "Math.round($D)",
		"Long.rotate<[Left~Right]>($L, $I)", "Long.<[reverseBytes~lowestOneBit]>($L)", "Double.doubleToLongBits($D)",
		"al[$X]", "$O.fl", "+Long.valueOf($L)",
	},
	floatKind: {
		"$F <[+~-~*~/]> $F", "$F <[+~-~*~/]> $F", "$F % 7f", "-$F", "(float) <[$I~$L~$D]>", "$Z ? $F : $F", "$f <[+=~*=]> $F",
		"Math.<[min~max]>($F, $F)", "Math.abs($F)", "(float) Math.sqrt($F)", "Float.intBitsToFloat($I)", "af[$X]",
	},
	doubleKind: {
		"$D <[+~-~*~/]> $D", "$D <[+~-~*~/]> $D", "$D * $D + $D", "$D % <[3d~$d]>", "-$D", "(double) <[$I~$L~$F]>", "$Z ? $D : $D", "$d <[+=~-=]> $D",
		"Math.<[min~max]>($D, $D)", "Math.<[abs~sqrt~floor~ceil~rint~signum]>($D)", "Double.longBitsToDouble($L)",
		"ad[$X]", "$O.fd", "+Double.valueOf($D)", "$d < 1 ? $d : $D",
	},
	booleanKind: {
		"$I" + comparison + "$I", "$I" + comparison + "$I", "$i" + comparison + "<[0~$n~-1]>", "$L" + comparison + "$L", "$F" + comparison + "$F",
		"$D" + comparison + "$D", "($I & <[1~3~$n]>) == 0", "$i >= 0 && $i < $I", "$Z <[&&~||]> $Z", "$Z <[&~|~^~==]> $Z", "!$Z", "$R", "$R",
		"$O <[==~!=]> <[$O~null]>", "$O instanceof <[B~C]>", "ao[$I & 7] instanceof <[A~Action~Integer~int[]~Comparable]>",
		"(Object) $O.getClass() == A.class", "Double.isNaN($D)", "$A == ai",
	},
	objectKind: {
		"new <[A~A~B~C]>($I)", "new A($I, $L, $O)", "any($I)", "$O.next", "$Z ? $O : $O", "$R ? <[null~late($I)~shared]> : $O", "$o = $O",
		"$R ? (B) (A) $O : $O", "$R ? (A) ao[$I & 7] : $O",
	},
	arrayKind: {
		"new int[8 + ($I & 7)]", "new int[$R ? $I % 9 : 8]", "new int[] {$I, $I, 0, 1, $i, 3, 4, 5}", "$Z ? $A : $A", "grid[$I & 7]", "$A.clone()",
		"$R ? null : $A", "java.util.Arrays.copyOf($A, 10)",
	},
}

var indexes = []string{
	"$I & <[7~15~63]>", "$I & 7", "$c & 63", "$c", "$c <[+~-]> <[1~2~phase]>", "($I >>> 1) % 75", "<[0~1~5~7]>", "$R ? $I : 3", "limit", "$I >>> 26",
}

var rarities = []string{
	"phase == <[1~2]>", "phase > 0 && $Z", "tick == 1<[0~2~5~7]><[1~6]>", "tick > 110 && (tick & 7) == 0", "limit <[< 20~>= 60]>", "phase == 2 && $c == 3",
}

var simpleStatements = []string{
	"$i = $I;\n", "$i <[+~-~*~^~|]>= $I;\n", "$v <[+~-~*~&~<<~>>~>>>]>= $I;\n", "$v += <[$L~$D]>;\n", "$v<[++~--]>;\n", "$w <[+~]>= $I;\n",
	"$l <[~+~^~*]>= $L;\n", "$f <[~+~*]>= $F;\n", "$d <[~+~-]>= $D;\n", "$z <[~^~|]>= $Z;\n", "$o = $O;\n", "$a = $A;\n",
	"{ int t = $i; $i = i0; i0 = t; }\n", "mix(<[$I~$I~$L~$F~$D]>);\n", "<[gi~gv]> <[~+]>= $I;\n", "gl ^= $L;\n", "gd = $D;\n",
	"<[ai~aj~TABLE~$a]>[$X] <[~+~^]>= $I;\n", "$A[$I & 7] = $I;\n", "ab[$X] = (byte) $I;\n", "<[ab~ac~as]>[$X] += $I;\n", "al[$X] <[~+]>= $L;\n",
	"af[$X] = $F;\n", "ad[$X] <[~*]>= $D;\n", "grid[$X & 7][$I & 7] += $I;\n", "ao[$I & 7] = <[$O~$O~$I~$A]>;\n",
	"((Object[]) ($R ? new B[2] : new A[2]))[1] = $O;\n",
	"$o.fi <[~+]>= $I;\n", "$O.<[fi = $I~fl += $L~fd = $D~fb += $I]>;\n", "$o.next = $O;\n", "shared = <[$o == null ? one : $o~new A($I)]>;\n",
	"if ($R) escaped = $o;\n", "if ($Z) escaped = $O;\n", "if ($R) throw new Failure($I);\n", "if (<[$R~$R~$Z]>) return $T;\n",
	"{ A t = new A($I, $L, $o); t.fi = $I; if ($R) escaped = t; $i += t.fi + t.id; $l ^= t.fl; }\n",
	"PACKED.set(ab, (int) $X, (int) $I);\n", "list.set($I & 3, $I);\n", "for (int t : list) $i += t;\n", "for (int t : $A) $i ^= t;\n",
	"{ Pair t = new Pair($i, $l); for (int u = limit & 3; u > 0; u--) t = t.plus(u & 2); $i = t.first(); $l = t.second(); }\n",
	"{ A t = new A($I), u = new A(1, $L, t); t.next = u; if ($Z) t = u; t.fi += $I; if ($R) escaped = u; $i += u.fi + t.next.fi; }\n",
	"{ int[] t = {$I, $i}; t[<[0~1~phase]>] += $I; if ($R) ao[0] = t; $i = t[0] - t[1]; }\n",
	"{ A t = new A($I); synchronized (t) { t.fi += $I; if ($R) escaped = t; $i += t.bump($I); } }\n",
	"$o = new A($I, $l, $o);\n", "System.arraycopy($A, $I & 3, $A, $I & 3, $R ? $I : 4);\n", "java.util.Arrays.fill(<[aj~$a]>, 1, 2 + ($I & 3), $I);\n",
}

var jumps = []string{"if (<[$Z~$R]>) <[break~continue]> $b;\n"}

var compoundStatements = []string{
	"if ($Z) {\n$S}\n", "if ($Z) {\n$S} else {\n$S}\n", "if ($Z) {\n$S} else {\n$S}\n", "if ($R) {\n$S}\n",
	"switch ($I <[& 7~% 6~]>) {\ncase 0:\n$S<[break;\n~]>case 1: case 2:\n$Sbreak;\ncase <[3~4~-1]>:\n$S<[break;\n~]>default:\n$S}\n",
	"switch ($I) {\ncase <[-100~Integer.MIN_VALUE~0]>:\n$Sbreak;\ncase 7: case 20:\n$S<[break;\n~]>case <[31~1000~Integer.MAX_VALUE]>:\n$S}\n",
	"try {\n$S} catch (RuntimeException $e) {\ncaught($e);\n$S}\n",
	"try {\n$S} catch (<[Failure~ArithmeticException~IndexOutOfBoundsException~NullPointerException | ClassCastException]> $e) {\n$S}\n",
	"try {\n$S} finally {\n$S}\n",
	"try {\n$Sif (<[$R~$Z]>) throw new Failure($I);\n$S} catch (Failure $e) {\n$i += $e.code;\n} finally {\n$S}\n",
	"synchronized (<[$O~$o~LOCK~new Object()]>) {\n$S}\n",
}

// elementStatements work on the element that a loop's counter names.
var elementStatements = []string{
	"<[ai~aj~$a]>[$c] = <[ai~aj~$a]>[$c] <[+~-~*~&~|~^]> <[aj[$c]~$i~$n~$c]>;\n",
	"<[ai~$a]>[$c <[~+ 1~+ 4~+ 8]>] = <[ai~aj]>[$c <[~+ 1~+ 3]>] <[<<~>>~>>>~+]> <[3~$i~33]>;\n",
	"<[ai~aj]>[$c] = <[$i~$c~0~ab[$c]~ac[$c]~as[$c]~(ab[$c] & 255)~(int) al[$c]~(int) af[$c]~Math.abs(aj[$c])~Math.min(ai[$c], $i)~-aj[$c]]>;\n",
	"al[$c] = <[al[$c]~al[$c + 1]~ai[$c]]> <[+~-~*~^~>>~>>>]> <[$l~al[$c]~5L]>;\n",
	"af[$c] = <[af[$c]~af[$c + 2]~ai[$c]~-af[$c]]> <[+~-~*~/]> <[$f~af[$c]~2f]>;\n",
	"ad[$c] <[~+]>= <[ad[$c]~ad[$c + 1]~Math.sqrt(ad[$c])~Math.abs(ad[$c])~Math.max(ad[$c], $d)]> <[+~-~*~/]> <[$d~ad[$c]~af[$c]]>;\n",
	"<[ab~ac~as]>[$c] <[+~-~*~^~>>~>>>~<<]>= <[ab[$c]~as[$c]~ac[$c + 1]~3~$i]>;\n",
	"ab[$c] = (byte) <[$i~ac[$c]~(ab[$c] + ab[$c + 1] >> 1)]>;\n",
	"$i <[+~^~|~&~*~-]>= <[ai[$c]~$a[$c]~ai[$c] * aj[$c]~ab[$c]~ac[$c]~$c]>;\n",
	"$i = <[Math.max($i, aj[$c])~Math.min($i, ai[$c])~31 * $i + ab[$c]~aj[$c]]>;\n",
	"$l <[+~^]>= <[al[$c]~aj[$c]~(long) ai[$c] * aj[$c]]>;\n",
	"$d += <[ad[$c]~ad[$c] * af[$c]]>;\n", "$f += af[$c];\n",
	"if (<[ai~aj]>[$c] > $i) <[$i++~ai[$c] = $i~$i = aj[$c]]>;\n",
}

// A loop's counter is # if it is an int and ^ if it is a long. No statement in the body assigns it.
var loops = []struct {
	text     string
	turns    int  // the most, or about that
	inBounds bool // the counter is an index while the code warms up
}{
	{"for (# = 0; # < <[1~2~3~4]>; #++) {\n$S}", 3, true},
	{"for (# = 0; # < <[7~8~9]>; #++) {\n$S}", 8, true},
	{"for (# = 0; # < limit; #++) {\n$S}", 40, true},
	{"for (# = <[0~1~phase~-phase]>; # <[<~<=]> limit; # += <[1~1~2~3]>) {\n$S}", 35, true},
	{"for (# = 0; # < <[ai.length~$a.length~64~66]>; #++) {\n$S}", 70, true},
	{"for (# = limit<[~ - 1]>; # <[>~>=]> 0; # -= <[1~1~2~5]>) {\n$S}", 35, true},
	{"for (# = limit & 15; #-- > 0; ) {\n$S}", 8, true},
	{"for (# = 0; # != (limit & 7); #++) {\n$S}", 4, true},
	{"for (# = $I & 7; # < ($I & 15); #++) {\n$S}", 6, true},
	{"for (# = 0; # < (tick & 7) - phase; #++) {\n$S}", 4, true},
	{"for (# = 0; # < 12 && $Z; #++) {\n$S}", 8, true},
	{"for (# = 1; # <[< limit~< 70]>; # <[*= 2~+= #~<<= 2]>) {\n$S}", 6, true},
	{"for (# = $I; # != 0; # >>>= 5) {\n$S}", 5, false},
	{"for (# = 0; ; ) {\nif (++# > 5) break;\n$S}", 5, true},
	{"for (# = 0; # < 300; #++) {\n$S}", 300, false},
	{"for (# = Integer.MAX_VALUE - (limit & 7); # < Integer.MAX_VALUE; #++) {\n$S}", 4, false},
	{"for (# = Integer.MAX_VALUE - (limit & 15); # > 0; # += <[1~3]>) {\n$S}", 8, false},
	{"for (# = Integer.MIN_VALUE + (limit & 7); # <[< 0~> Integer.MIN_VALUE]>; #--) {\n$S}", 4, false},
	{"for (# = Integer.MAX_VALUE - 9; # <[<~<=]> Integer.MAX_VALUE - 4 + 2 * phase; # += <[1~2~4]>) {\nif (# < 0) break;\n$S}", 8, false},
	{"for (# = Integer.MIN_VALUE + 9; # >= Integer.MIN_VALUE + 4 - 2 * phase; # -= <[1~3]>) {\nif (# > 0) break;\n$S}", 8, false},
	{"for (# = -2000000000; # < 1500000000 + 300000000 * phase; # += 900000000) {\nif (# == -1794967296) break;\n$S}", 5, false},
	{"for (^ = 0; ^ < limit; ^ += <[1~3]>) {\n$S}", 30, true},
	{"for (^ = Long.MAX_VALUE - (limit & 7); ^ > 0; ^++) {\n$S}", 4, false},
	{"for (^ = Integer.MAX_VALUE - 3L; ^ < Integer.MAX_VALUE + 2L * phase; ^++) {\n$S}", 5, false},
}
