package launcher

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/lungo-vm/lungo/internal/flags"
)

// word is an argument on its way to the parser.
type word struct {
	text    string
	fromEnv bool   // it comes from JDK_JAVA_OPTIONS
	file    string // the @file that it comes from, if any
}

// words yields arguments and expands each @file when it is reached, which leaves
// alone those that follow the main class.
type words struct {
	queue   []word
	noFiles bool // --disable-@files has been seen
}

func (w *words) pushFront(texts []string, like word) {
	front := make([]word, len(texts), len(texts)+len(w.queue))
	for i, text := range texts {
		front[i] = word{text, like.fromEnv, like.file}
	}
	w.queue = append(front, w.queue...)
}

func (w *words) next() (next word, ok bool, err error) {
	for len(w.queue) > 0 {
		next, w.queue = w.queue[0], w.queue[1:]
		path, isFile := strings.CutPrefix(next.text, "@")
		switch {
		case next.file == "" && strings.HasPrefix(next.text, "--source "):
			// The kernel passes all that follows the interpreter on a #! line as one argument.
			split, ok := flags.Split(next.text)
			if !ok {
				return next, false, failure("Error: Unmatched quote in " + next.text)
			}
			w.pushFront(split, next)
		case !isFile || path == "" || w.noFiles || next.file != "":
			return next, true, nil
		case path[0] == '@':
			next.text = path
			return next, true, nil
		default:
			content, err := readArgFile(path)
			if err != nil {
				return next, false, err
			}
			next.file = next.text
			w.pushFront(splitArgFile(content), next)
		}
	}
	return word{}, false, nil
}

func (w *words) rest() []string {
	texts := make([]string, len(w.queue))
	for i := range w.queue {
		texts[i] = w.queue[i].text
	}
	return texts
}

func readArgFile(path string) (string, error) {
	const limit = 64 << 20 // far beyond any class path, and an end to @/dev/zero
	f, err := os.Open(path)
	if err != nil {
		return "", failure("Error: could not open `" + path + "'")
	}
	defer f.Close()
	content, err := io.ReadAll(io.LimitReader(f, limit+1))
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return "", failure("Error: Failed to read " + path + ": " + cause.Err.Error())
	}
	text := strings.TrimPrefix(string(content), "\uFEFF")
	switch {
	case len(content) > limit:
		return "", failure("Error: Argument file " + path + " is larger than 64 MB")
	case strings.Contains(text, "\x00"):
		return "", failure("Error: Argument file " + path + " holds NUL bytes; save it as UTF-8 text, not UTF-16")
	}
	return text, err
}

const argFileSpace = " \t\f\r\n"

// splitArgFile divides an @file into arguments, by the rules of the java manual page.
func splitArgFile(text string) (args []string) {
	for {
		if text = strings.TrimLeft(text, argFileSpace); text == "" {
			return args
		}
		arg, rest, ok := cutArgument(text)
		if text = rest; ok {
			args = append(args, arg)
		}
	}
}

// cutArgument reads one argument. As with java, a comment takes with it the unquoted
// text that it interrupts, and the end of a line closes a quote.
func cutArgument(text string) (arg, rest string, ok bool) {
	var out []byte
	var quote byte
	quoted := 0 // the length of out at the last closing quote
	for text != "" {
		c := text[0]
		text = text[1:]
		switch {
		case c == '\n' || c == '\r' || quote == 0 && strings.IndexByte(argFileSpace, c) >= 0:
			return string(out), text, true
		case quote == 0 && c == '#':
			if end := strings.IndexAny(text, "\r\n"); end >= 0 {
				rest = text[end:]
			}
			return string(out[:quoted]), rest, quoted > 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote, quoted = 0, len(out)
		case quote != 0 && c == '\\' && text != "":
			out, text = unescape(out, text)
		default:
			out = append(out, c)
		}
	}
	return string(out), "", true
}

// unescape reads what follows a backslash within quotes.
func unescape(out []byte, text string) (longer []byte, rest string) {
	c := text[0]
	if c == '\n' || c == '\r' {
		return out, strings.TrimLeft(text, argFileSpace)
	}
	if i := strings.IndexByte("nrtf", c); i >= 0 {
		c = "\n\r\t\f"[i]
	}
	return append(out, c), text[1:]
}
