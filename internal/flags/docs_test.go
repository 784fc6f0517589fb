package flags

import (
	"cmp"
	goflag "flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = goflag.Bool("update", false, "rewrite docs/flags.md")

func TestManualIsCurrent(t *testing.T) {
	const path = "../../docs/flags.md"
	want := manual()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is out of date; run go test ./internal/flags -update (%v)", path, err)
	}
}

func manual() string {
	var out strings.Builder
	out.WriteString(`<!-- Generated from internal/flags by "go test ./internal/flags -update". Do not edit. -->
# VM options and flags

[Using lungo](usage.md) covers the launcher's own options. A later option overrides an earlier one.
An unknown one is refused, with the nearest name.

## Options

| Option | Effect |
|---|---|
`)
	for _, h := range append(OptionHelp(false), OptionHelp(true)...) {
		fmt.Fprintf(&out, "| `%s` | %s |\n", strings.ReplaceAll(h.Usage, "|", `\|`), h.Text)
	}
	out.WriteString("| `-XX:VMOptionsFile=<file>` | Read more VM options from a file. |\n\n## Flags\n\n" +
		"Write `-XX:+Name` or `-XX:-Name` for a bool, and `-XX:Name=value` for the rest. A number may end in k, m, g or t.\n\n" +
		"| Flag | Type | Default | Range | Effect |\n|---|---|---|---|---|\n")
	var inert, fixed []string
	for i := range table {
		switch f := &table[i]; {
		case f.field != nil:
			limits := ""
			if f.max >= maxInt/2 && f.kind == integer {
				limits = fmt.Sprintf("%d or more", f.min)
			} else if f.max != 0 {
				limits = fmt.Sprintf("%d to %d", f.min, f.max)
			}
			fmt.Fprintf(&out, "| `%s` | %s | %s | %s | %s |\n", f.name, f.kind, cmp.Or(f.value, "not set"), limits, f.help)
		case f.value == "":
			inert = append(inert, f.name)
		default:
			fixed = append(fixed, cmp.Or(map[string]string{"true": "+" + f.name, "false": "-" + f.name}[f.value], f.name+"="+f.value))
		}
	}
	out.WriteString("\n## HotSpot's flags that have no effect\n\n" +
		"Lungo accepts these so that existing command lines run, and warns on standard error that they have no effect.\n" +
		"`-XX:-PrintWarnings` silences the warning.\n\n" + codeList(inert) +
		"\nThese cannot be changed. The setting shown is what Lungo does, and draws no warning.\n\n" + codeList(fixed))
	out.WriteString("\n## Options of Java 6 to 8\n\nEach draws one warning that names its successor.\n\n| Option | Replaced by | Still works |\n|---|---|---|\n")
	for _, r := range retired {
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", strings.ReplaceAll(r.names, " ", "`, `"), r.successor, map[bool]string{true: "yes", false: "no"}[r.carry != nil])
	}
	return out.String()
}

func codeList(names []string) string {
	text, width := "", 0
	for _, name := range names {
		if width += len(name) + 4; width > 120 {
			text, width = strings.TrimSpace(text)+"\n", len(name)+4
		}
		text += "`" + name + "`, "
	}
	return strings.TrimSuffix(text, ", ") + ".\n"
}
