package launcher

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"strings"
)

// ExpandWildcards replaces each class path entry of the form dir/* with the JAR files in dir.
func ExpandWildcards(path string) string {
	if !strings.Contains(path, "*") {
		return path
	}
	entries := strings.Split(path, ":")
	for i, entry := range entries {
		if entry != "*" && !strings.HasSuffix(entry, "/*") {
			continue
		}
		if _, err := os.Stat(entry); err == nil {
			continue // a file that really has that name
		}
		if jars := jarsIn(strings.TrimSuffix(entry, "*")); len(jars) > 0 {
			entries[i] = strings.Join(jars, ":")
		}
	}
	return strings.Join(entries, ":")
}

// jarsIn keeps the directory's own order, as java does: where two JAR files hold the
// same class, an installation that works there must work here.
func jarsIn(prefix string) (jars []string) {
	dir, err := os.Open(prefix + ".")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(-1)
	for _, name := range names {
		if (strings.HasSuffix(name, ".jar") || strings.HasSuffix(name, ".JAR")) && !strings.Contains(name, ":") {
			jars = append(jars, prefix+name)
		}
	}
	return jars
}

// checkJar refuses the operand of -jar unless it is a ZIP archive with a manifest.
func checkJar(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return failure("Error: Unable to access jarfile " + path)
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !listsManifest(f, info.Size()) {
		return failure("Error: Invalid or corrupt jarfile " + path)
	}
	return nil
}

// The ZIP records that lead to a name (APPNOTE.TXT 4.3.12 to 4.3.16).
const (
	zipEnd, zipEndSize             = "PK\x05\x06", 22
	zip64Locator, zip64LocatorSize = "PK\x06\x07", 20
	zipEntry, zipEntrySize         = "PK\x01\x02", 46
)

// listsManifest stops at the manifest, which normally comes first. Package archive/zip
// would decode the whole directory: milliseconds, for a large application.
func listsManifest(archive io.ReaderAt, size int64) bool {
	directory, zip64 := findDirectory(archive, size)
	if directory == nil {
		return zip64 // left to the class library
	}
	in := bufio.NewReader(directory)
	const manifest = "META-INF/MANIFEST.MF"
	for {
		entry, _ := in.Peek(zipEntrySize + len(manifest))
		if len(entry) < zipEntrySize+len(manifest) || !bytes.HasPrefix(entry, []byte(zipEntry)) {
			return false
		}
		name, extra, comment := zipShort(entry, 28), zipShort(entry, 30), zipShort(entry, 32)
		if name == len(manifest) && bytes.EqualFold(entry[zipEntrySize:], []byte(manifest)) {
			return true
		}
		if _, err := in.Discard(zipEntrySize + name + extra + comment); err != nil {
			return false
		}
	}
}

func findDirectory(archive io.ReaderAt, size int64) (directory io.Reader, zip64 bool) {
	for _, comment := range [...]int64{0, 0xFFFF} {
		tail := make([]byte, min(size, zip64LocatorSize+zipEndSize+comment))
		start := size - int64(len(tail))
		if _, err := archive.ReadAt(tail, start); err != nil {
			break
		}
		for end := len(tail) - zipEndSize; end >= 0; end-- {
			if string(tail[end:end+4]) != zipEnd || end+zipEndSize+zipShort(tail, end+20) != len(tail) {
				continue
			}
			if bytes.HasPrefix(tail[max(0, end-zip64LocatorSize):], []byte(zip64Locator)) {
				return nil, true
			}
			// Counting back from the end allows for a script before the archive.
			if length, at := int64(binary.LittleEndian.Uint32(tail[end+12:])), start+int64(end); length <= at {
				return io.NewSectionReader(archive, at-length, length), false
			}
		}
	}
	return nil, false
}

func zipShort(b []byte, at int) int { return int(binary.LittleEndian.Uint16(b[at:])) }
