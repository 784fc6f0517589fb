package jni_test

import (
	"debug/elf"
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"

	"github.com/lungo-vm/lungo/internal/boot"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/native"
)

// unsupported lists the areas whose native methods Lungo does not serve yet, by prefixes of
// "class.method".
var unsupported = map[string][]string{
	"class-data archives":             {"jdk/internal/misc/CDS.dump", "jdk/internal/misc/CDS.logLambda"},
	"Flight Recorder":                 {"jdk/jfr/"},
	"JDK 17's incubating linker":      {"jdk/internal/foreign/abi/Programmable", "jdk/internal/invoke/NativeEntryPoint."},
	"the linker for other processors": {"jdk/internal/foreign/abi/fallback/"},
	"JVMCI":                           {"jdk/vm/ci/"},

	"serviceability agent": {"sun/jvm/hotspot/"},
}

// noSymbol lists the native methods that are left to C, but for which no library has a symbol.
var noSymbol = []string{
	// Those that C registers.
	"java/nio/MappedMemoryUtils.",
	// Those for Windows and macOS.
	"com/sun/security/auth/module/NTSystem.", "sun/security/krb5/", "sun/nio/ch/Net.discardOOB", "sun/font/FileFontStrike.",
	// Those that nothing calls.
	"sun/java2d/loops/TransformBlit.", "sun/java2d/xr/",
}

// desktop lists the packages whose libraries a headless JDK lacks.
var desktop = []string{"java/awt/", "sun/awt/", "sun/font/", "sun/java2d/", "com/sun/java/swing/", "com/sun/media/"}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func installedJDK(t *testing.T) *jdk.JDK {
	t.Helper()
	j, err := jdk.Find()
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func librariesOf(t *testing.T, j *jdk.JDK) map[string]*elf.File {
	t.Helper()
	files := map[string]*elf.File{}
	for _, path := range must(filepath.Glob(filepath.Join(j.LibDir(), "*.so"))) {
		if f, err := elf.Open(path); err == nil { // a link to a package that is not installed leads nowhere
			files[filepath.Base(path)] = f
			t.Cleanup(func() { must(0, f.Close()) })
		}
	}
	if files["libjava.so"] == nil {
		t.Fatalf("no libjava.so in %s", j.LibDir())
	}
	return files
}

func TestStandInExportsWhatTheJDKImports(t *testing.T) {
	exported := jni.Exported()
	for name, f := range librariesOf(t, installedJDK(t)) {
		for _, s := range must(f.ImportedSymbols()) {
			if (s.Library == "libjvm.so" || strings.HasPrefix(s.Name, "JVM_")) && !slices.Contains(exported, s.Name) {
				t.Errorf("%s imports %s", name, s.Name)
			}
		}
	}
}

func TestEveryNativeMethodIsServed(t *testing.T) {
	j := installedJDK(t)
	inC, libraries := map[string]string{}, librariesOf(t, j)
	for _, f := range libraries {
		addNatives(inC, f)
	}
	excused := slices.Clone(noSymbol)
	if libraries["libawt_xawt.so"] == nil {
		excused = append(excused, desktop...)
	}
	for _, prefixes := range unsupported {
		excused = append(excused, prefixes...)
	}
	registry, served := native.NewRegistry(boot.Natives()), 0
	for _, m := range nativeMethods(t, j) {
		name, problem := m.Class.Name+"."+m.Name, "nothing serves it"
		for _, symbol := range jni.Symbols(m.Class.Name, m.Name, m.Descriptor) {
			if needs, ok := inC[symbol]; ok && needs == "" {
				problem = ""
			} else if ok {
				problem = "its C code calls " + needs
			}
		}
		switch {
		case registry.InGo(m) != nil, problem == "": // InGo panics if the Go types do not fit
			served++
		case loader.IsSignaturePolymorphic(m):
		case !slices.ContainsFunc(excused, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
			t.Errorf("%s%s: %s", name, m.Descriptor, problem)
		}
	}
	if served < 500 {
		t.Errorf("only %d native methods are served", served)
	}
}

func nativeMethods(t *testing.T, j *jdk.JDK) (methods []*class.Method) {
	t.Helper()
	image := must(j.OpenImage())
	t.Cleanup(func() { must(0, image.Close()) })
	for r := range image.Resources() {
		if !strings.HasSuffix(r.Path, ".class") {
			continue
		}
		f := must(classfile.Parse(r.Data))
		for _, m := range f.Methods {
			if m.Access&classfile.Native != 0 {
				methods = append(methods, &class.Method{
					Class: &class.Class{Name: f.Name(), Loader: new(class.Loader)}, Member: m,
					Result: classfile.KindOf(classfile.ReturnType(m.Descriptor)),
				})
			}
		}
	}
	return methods
}

// addNatives maps each Java_ function of a library to a function without a body that it calls
// directly, or to "".
func addNatives(natives map[string]string, f *elf.File) {
	symbols := must(f.DynamicSymbols())
	slots := map[uint64]string{} // those of the global offset table that lead to such a function
	for _, section := range f.Sections {
		if section.Type == elf.SHT_RELA { //nolint:misspell // It is the name of the type.
			relocations := make([]elf.Rela64, section.Size/section.Entsize)
			must(0, binary.Read(section.Open(), f.ByteOrder, relocations))
			for _, r := range relocations {
				if n := elf.R_SYM64(r.Info); n > 0 && slices.Contains(jni.Unimplemented, symbols[n-1].Name) {
					slots[r.Off] = symbols[n-1].Name
				}
			}
		}
	}
	for _, s := range symbols {
		if strings.HasPrefix(s.Name, "Java_") && s.Section != elf.SHN_UNDEF {
			natives[s.Name] = ""
			if len(slots) > 0 {
				natives[s.Name] = slotUsed(f, slots, s.Value, s.Size, true)
			}
		}
	}
}

// slotUsed returns the first of the slots that some code uses, itself or through the procedure
// linkage table.
func slotUsed(f *elf.File, slots map[uint64]string, start, size uint64, follow bool) string {
	const endbr64, linkageSize = "\xf3\x0f\x1e\xfa", 11
	code := make([]byte, size)
	for _, p := range f.Progs {
		if p.Type == elf.PT_LOAD && start-p.Vaddr < p.Filesz {
			n, _ := p.ReadAt(code, int64(start-p.Vaddr))
			code = code[:n]
		}
	}
	for at := 0; at < len(code); {
		if strings.HasPrefix(string(code[at:]), endbr64) {
			at += len(endbr64)
		}
		in, _ := x86asm.Decode(code[at:], 64)
		at += max(in.Len, 1)
		next, name := start+uint64(at), ""
		switch target := in.Args[0].(type) {
		case x86asm.Mem:
			if target.Base == x86asm.RIP {
				name = slots[next+uint64(int32(target.Disp))]
			}
		case x86asm.Rel:
			if follow {
				name = slotUsed(f, slots, next+uint64(target), linkageSize, false)
			}
		}
		if name != "" || !follow {
			return name
		}
	}
	return ""
}
