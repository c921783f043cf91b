package shell

import (
	"path"
	"strings"
)

// urlName returns the file name at the end of a URL.
func urlName(url string) string {
	url, _, _ = strings.Cut(unmarkWild(url), "#")
	if _, rest, found := strings.Cut(url, "://"); found {
		url = rest
	}
	if !strings.Contains(url, "/") || strings.HasSuffix(url, "/") || strings.ContainsAny(url, "{[") {
		return hole
	}
	return path.Base(url)
}

func (r *reader) curl(o options) {
	dir := o.value("--output-dir")
	for _, file := range o.values("-o --output") {
		if strings.Contains(file, "#") {
			file = hole
		}
		if file != "-" {
			r.write(Change, below(dir, file))
		}
	}
	if o.has("-O --remote-name --remote-name-all") && !o.has("-J") {
		for _, url := range append(o.values("--url"), o.operands...) {
			url, _, _ = strings.Cut(url, "?")
			r.write(Change, below(dir, urlName(url)))
		}
	}
	for _, data := range o.values("-d --data --data-binary --json") {
		if file, ok := strings.CutPrefix(data, "@"); ok {
			r.read(file)
		}
	}
}

func (r *reader) wget(o options) {
	if file := o.value("-O --output-document"); file != "" {
		if file != "-" {
			r.write(Change, file)
		}
	} else if !o.has("--spider -r -m -x --recursive --mirror --content-disposition") {
		for _, url := range o.operands {
			r.write(Change, below(o.value("-P --directory-prefix"), urlName(url)))
		}
	}
}
