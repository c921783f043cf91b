package history

import (
	"strings"
	"time"

	"stet/internal/client"
	"stet/internal/jsonpick"
)

// opencodeFormat reads the lines of [opencodeExportQuery].
var opencodeFormat = format{
	database:   opencodeDatabase,
	recognises: func(line jsonpick.Object) bool { return line.Raw("opencodeSession") != nil },
	reader:     func(t *transcript) func([]byte) { return opencodeReader{t}.read },
}

const opencodeRejection = "The user rejected permission to use this specific tool call with the following feedback: "

// An opencodeReader gives turns no id, since a fork copies messages under new ones and keeps their times.
type opencodeReader struct{ *transcript }

func (r opencodeReader) read(line []byte) {
	row, err := jsonpick.Parse(line)
	if err != nil {
		return
	}
	r.dir = row.String("dir")
	switch text := row.String("text"); {
	case row.Bool("synthetic"), row.Bool("ignored"), string(row.Raw("summary")) == "1":
	case row.String("role") == "user":
		r.addTurn(Typed, "", opencodeTime(row, "created").Format(time.RFC3339Nano), client.OpenCodeTyped(text))
	case row.String("type") == "tool":
		r.call(row)
	case text != "":
		r.lastReply = text
	}
	if row.String("error") == "MessageAbortedError" {
		r.interrupted = true
	}
}

func (r opencodeReader) call(row jsonpick.Object) {
	ended := opencodeTime(row, "ended").Format(time.RFC3339Nano)
	switch row.String("tool") {
	case "write", "edit":
		r.addFile(row.String("file"))
	case "apply_patch":
		for _, match := range codexPatched.FindAllStringSubmatch(row.String("patch"), maxTurnFiles) {
			r.addFile(strings.Clone(strings.TrimSpace(match[1])))
		}
	case "question":
		r.addAnswers(row.String("call"), ended, client.OpenCodeQuestions(row, row))
	}
	if feedback, rejected := strings.CutPrefix(row.String("failure"), opencodeRejection); rejected {
		r.addTurn(Rejection, "", ended, feedback)
	}
}
