package plain

// CrowdedJSON reports whether data has over 100,000 values. Decoding gives even
// "{}" a whole struct, so a limit on bytes alone is a poor limit on memory.
func CrowdedJSON(data []byte) bool {
	const maxValues = 100_000
	values := 0
	for i, quoted := 0, false; i < len(data) && values <= maxValues; i++ {
		switch c := data[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case !quoted && (c == ',' || c == '[' || c == '{'):
			values++
		}
	}
	return values > maxValues
}
