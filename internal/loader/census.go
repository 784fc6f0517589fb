package loader

// DefinedCount returns how many classes, other than arrays, have ever been defined.
func (l *Linker) DefinedCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.everDefined
}
