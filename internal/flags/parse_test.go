package flags

import (
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/mem"
)

func parse(t *testing.T, line string) *Options {
	t.Helper()
	o, err := Parse(strings.Fields(line))
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return o
}

func TestValues(t *testing.T) {
	for _, c := range []struct {
		line, field string
		want        any
	}{
		{"", "ThreadStackSize", mem.MiB},
		{"-Xss0", "ThreadStackSize", mem.MiB},
		{"-Xss262145", "ThreadStackSize", 257 * mem.KiB},
		{"-XX:ThreadStackSize=512", "ThreadStackSize", 512 * mem.KiB},
		{"-Xmx16m -Xmx1G", "MaxHeapSize", mem.GiB},
		{"-Xmx65536K", "MaxHeapSize", 64 * mem.MiB},
		{"-XX:MaxHeapSize=0x400000", "MaxHeapSize", 4 * mem.MiB},
		{"-Xmn8m", "MaxNewSize", 8 * mem.MiB},
		{"-XX:MaxRAMPercentage=12.5", "MaxRAMPercentage", 12.5},
		{"-Xint -Xcomp", "Mode", Compiled},
		{"-XX:TieredStopAtLevel=0", "Mode", Interpreted},
		{"-Xrs", "ReduceSignalUsage", true},
		{"-noverify", "BytecodeVerificationRemote", false},
		{"-Xverify:all", "BytecodeVerificationLocal", true},
		{"-verbose", "VerboseClass", true},
		{"-verbose:gc", "VerboseGC", true},
		{"-XX:+NoSuch -Xnosuch -XX:+IgnoreUnrecognizedVMOptions -XX:NewRatio=3", "NewRatio", 3},
		{"--patch-module=m=a:b", "PatchModules", []Patch{{"m", []string{"a", "b"}}}},
		{"-Xss2m -Djava.class.path=. -Dk=v", "Args", []string{"-Xss2m", "-Dk=v"}},
		{"-Da=1 -Dempty -Deq=x=y -Da=2 -Djdk.module.path=x", "Properties", []Property{{"a", "2"}, {"empty", ""}, {"eq", "x=y"}}},
		{"--add-opens=a --add-modules=b --add-opens=c -Xbootclasspath/a:x -Xbootclasspath/a:y -XX:MaxDirectMemorySize=1k", "Properties",
			[]Property{{"jdk.module.addopens.0", "a"}, {"jdk.module.addmods.0", "b"}, {"jdk.module.addopens.1", "c"},
				{"sun.nio.MaxDirectMemorySize", "1024"}, {"jdk.boot.class.path.append", "x:y"}}},
		{"-server -XX:+UseCompressedOops -XX:+UseSerialGC", "Warnings", []string(nil)},
		{"-XX:+UseZGC -Xdebug", "Warnings", []string{"these options have no effect: -XX:+UseZGC -Xdebug"}},
		{"-XX:+UseZGC -XX:-PrintWarnings", "Warnings", []string(nil)},
	} {
		if got := reflect.ValueOf(parse(t, c.line)).Elem().FieldByName(c.field).Interface(); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: %s = %v, want %v", c.line, c.field, got, c.want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for line, want := range map[string]string{
		"-Xnosuch":              "Unrecognized option: -Xnosuch",
		"-eager":                "Unrecognized option: -eager",
		"--add-open=x":          "Unrecognized option: --add-open=x\nDid you mean '--add-opens'?",
		"-XX:":                  "Unrecognized VM option ''",
		"-XX:+NoSuchFlag":       "Unrecognized VM option 'NoSuchFlag'",
		"-XX:+UseSerialGc":      "Unrecognized VM option 'UseSerialGc'\nDid you mean '(+/-)UseSerialGC'?",
		"-XX:MaxHeapSzie=1g":    "Unrecognized VM option 'MaxHeapSzie=1g'\nDid you mean 'MaxHeapSize=<value>'?",
		"-XX:NewRatio=x":        "Improperly specified VM option 'NewRatio=x'",
		"-XX:NewRatio":          "Improperly specified VM option 'NewRatio'",
		"-XX:+UseSerialGC=1":    "Improperly specified VM option 'UseSerialGC=1'",
		"-XX:+NewRatio":         "Unexpected +/- setting in VM option 'NewRatio'",
		"-XX:UseSerialGC":       "Missing +/- setting for VM option 'UseSerialGC'",
		"-XX:StringTableSize=1": "int StringTableSize=1 is outside the allowed range [ 128 ... 16777216 ]\nImproperly specified VM option 'StringTableSize=1'",
		"-Xmx":                  "Invalid maximum heap size: -Xmx",
		"-Xmx-1":                "Invalid maximum heap size: -Xmx-1",
		"-Xmx12q":               "Invalid maximum heap size: -Xmx12q",
		"-Xmx99999999999t":      "Invalid maximum heap size: -Xmx99999999999t",
		"-Xmx1k":                "Too small maximum heap",
		"-Xms64m -Xmx32m":       "Initial heap size set to a larger value than the maximum heap size",
		"-Xss2g":                "Invalid thread stack size: -Xss2g",
		"-Xss1k":                "The Java thread stack size specified is too small. Specify at least 136k",
		"-agentlib:=a":          "-agentlib:=a names no library",
		"-agentpath:":           "-agentpath: names no library",
		"-XX:VMOptionsFile=no":  "Could not open options file 'no'",
	} {
		if _, err := Parse(strings.Fields(line)); err == nil || err.Error() != want {
			t.Errorf("%s: got %q, want %q", line, err, want)
		}
	}
}

func TestOptionsFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("options", []byte("\uFEFF-Da='x  y'\r\n\r\n\"-Db=it's\"z\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if got, want := parse(t, "-ea -XX:VMOptionsFile=options -da").Args, []string{"-ea", "-Da=x  y", "-Db=it'sz", "-da"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAssertions(t *testing.T) {
	a := parse(t, "-ea:a... -da:a.b... -ea:a.b.C -ea:... -ea:D -da:D -esa").Assertions
	for class, want := range map[string]bool{"a/X": true, "a/c/X": true, "a/b/X": false, "a.b.C": true, "ab/X": false, "X": true, "D": false} {
		if got := a.Enabled(class, false); got != want {
			t.Errorf("%s: got %v", class, got)
		}
	}
	if !a.Enabled("java/lang/Object", true) {
		t.Error("-esa had no effect")
	}
}

func TestRowsAreConsistent(t *testing.T) {
	types := map[kind]string{boolean: "*bool", integer: "*int", size: "*mem.Size", kibibytes: "*mem.Size", decimal: "*float64", text: "*string"}
	for i := range table {
		f := &table[i]
		if lookUp(f.name) != f {
			t.Errorf("%s has two rows", f.name)
		}
		if f.field != nil && (f.help == "" || reflect.TypeOf(f.field(Default())).String() != types[f.kind]) {
			t.Errorf("%s lacks help, or its field is no %s", f.name, types[f.kind])
		}
	}
}

func TestListing(t *testing.T) {
	listing := strings.Join(strings.Fields(parse(t, "-Xss2m").Listing()), " ")
	for _, want := range []string{"ThreadStackSize = 2048 {product} {command line}", "bool UseTLAB = true {product} {default}"} {
		if !strings.Contains(listing, want) {
			t.Errorf("no %q in %s", want, listing)
		}
	}
}
