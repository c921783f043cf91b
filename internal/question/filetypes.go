package question

import (
	"path/filepath"
	"strings"
)

type fileType struct{ extension, contentType string }

// fileTypes lists the files that a browser can show, for each kind of block whose file is copied.
var fileTypes = map[string][]fileType{
	"image": {
		{".png", "image/png"}, {".jpg", "image/jpeg"}, {".jpeg", "image/jpeg"}, {".gif", "image/gif"}, {".webp", "image/webp"},
		{".avif", "image/avif"}, {".svg", "image/svg+xml"}, {".bmp", "image/bmp"}, {".ico", "image/x-icon"},
	},
	"audio": {
		{".wav", "audio/wav"}, {".mp3", "audio/mpeg"}, {".ogg", "audio/ogg"}, {".oga", "audio/ogg"}, {".opus", "audio/ogg"},
		{".m4a", "audio/mp4"}, {".aac", "audio/aac"}, {".flac", "audio/flac"}, {".webm", "audio/webm"},
	},
	"url": {{".html", "text/html; charset=utf-8"}, {".htm", "text/html; charset=utf-8"}},
}

// ContentType returns the type under which a block's file is served, or "" if
// that kind of block cannot show it. It goes by the name, never the contents.
func ContentType(kind, name string) string {
	extension := strings.ToLower(filepath.Ext(name))
	for _, t := range fileTypes[kind] {
		if t.extension == extension {
			return t.contentType
		}
	}
	return ""
}

// extensionsOf lists a kind's extensions, for a message.
func extensionsOf(kind string) string {
	var extensions []string
	for _, t := range fileTypes[kind] {
		extensions = append(extensions, t.extension)
	}
	return strings.Join(extensions, " ")
}
