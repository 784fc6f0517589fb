package ctl

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/ctl/javap"
)

type javapCommand struct {
	Class     string `arg:"" help:"A .class file, or the name of a class on the class path or in the JDK."`
	ClassPath string `short:"c" env:"CLASSPATH" default:"." help:"Directories and jars, separated by colons."`
}

func (c *javapCommand) Run(s *session) error {
	data, err := javap.Load(c.Class, c.ClassPath)
	if err != nil {
		return err
	}
	class, err := javap.Describe(data)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Class, err)
	}
	return s.print(class, func(p *page) {
		heading := slices.Clone(class.Flags)
		if !slices.Contains(heading, "interface") {
			heading = append(heading, "class")
		}
		if heading = append(heading, class.Name); class.Super != "" {
			heading = append(heading, "extends", class.Super)
		}
		if len(class.Interfaces) > 0 {
			heading = append(heading, "implements", strings.Join(class.Interfaces, ", "))
		}
		const beforeJava1 = 44
		p.printf("%s\n  version:\t%d.%d (Java %d)", strings.Join(heading, " "), class.Major, class.Minor, class.Major-beforeJava1)
		p.printf("  source:\t%s\n  attributes:\t%s\n\nConstant pool:", class.Source, strings.Join(class.Attributes, ", "))
		for _, entry := range class.Pool {
			p.printf("  #%d\t%s\t%s", entry.Index, entry.Kind, entry.Value)
		}
		for _, m := range slices.Concat(class.Fields, class.Methods) {
			p.printf("\n%s\n  descriptor: %s", strings.Join(append(m.Flags, m.Declaration), " "), m.Descriptor)
			if m.Code != nil {
				printCode(p, m.Code)
			}
		}
	})
}

func printCode(p *page, code *javap.Code) {
	p.printf("  stack: %d, locals: %d", code.MaxStack, code.MaxLocals)
	line := 0
	for _, in := range code.Instructions {
		label := ""
		if in.Line != line {
			line, label = in.Line, fmt.Sprint("line ", in.Line)
		}
		p.printf("  %s\t%4d: %s", label, in.BCI, in.Text)
	}
	for _, h := range code.Handlers {
		p.printf("  from %d to %d, catch %s at %d", h.Start, h.End, h.Catches, h.Target)
	}
}
