package secret

import "strings"

// commandPassword reads on from a flag that may be curl's -u or mysql's -p.
// Other programs mean other things by those, so it wants the program's name.
func commandPassword(text string, start, end int) match {
	var user string
	var from int
	switch flag := text[start:end]; {
	case flag == "--user" || flag == "--proxy-user" || len(flag) > 1 && flag[1] != '-' && (flag[1] == 'u' || len(flag) < 7 && flag[len(flag)-1] == 'u'):
		if arguments(text, start, "curl") == "" {
			return match{}
		}
		from = end
		if flag[1] == 'u' {
			from = start + 2
		}
		from = skip(text, from, " =\\\"'")
		colon := span(text[:min(len(text), from+longestKey)], from, ".@+${}")
		if !strings.HasPrefix(text[colon:], ":") {
			return match{}
		}
		user, from = text[from:colon], colon+1
	case strings.HasPrefix(flag, "-p"):
		// With no user named, it may be some other program's -parallel or -p3306:3306.
		args := arguments(text, start, "mysql", "mariadb")
		if args == "" || !strings.Contains(args, " -u") && !strings.Contains(args, " --user") &&
			(strings.Trim(flag, "-abcdefghijklmnopqrstuvwxyz") == "" || flag[2:] != "" && strings.Trim(flag[2:], "0123456789") == "") {
			return match{}
		}
		from = skip(text, start+2, `\"'`)
	default:
		return match{}
	}
	to := max(from, trimStops(text, span(text, from, "+/.~!@#$%^*=:?&")))
	value := text[from:to]
	if len(value) < 4 || value == user || isReference(value) || isPlaceholder(value) || isStockPassword(value) ||
		strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == "" || strings.Trim(value, "0123456789.:") == "" && strings.Contains(value, ":") {
		return match{}
	}
	return match{from, to, "a password in a command"}
}

// arguments returns the command from a program's name up to a flag, or "" if the flag is not that program's.
func arguments(text string, flag int, programs ...string) string {
	if flag == 0 || text[flag-1] != ' ' && text[flag-1] != '\t' {
		return ""
	}
	before := text[max(0, flag-300):flag]
	for _, program := range programs {
		at := strings.LastIndex(before, program)
		if at < 0 {
			continue
		}
		command := before[at:]
		if !strings.ContainsAny(command, "|`") && !strings.Contains(command, "&&") && !strings.Contains(command, "; ") &&
			!strings.Contains(command, ". ") && strings.Count(command, "\n") == strings.Count(command, "\\\n") {
			return command
		}
	}
	return ""
}
