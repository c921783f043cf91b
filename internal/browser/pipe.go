package browser

import (
	"bufio"
	"errors"
	"os"
)

// A pipe carries DevTools messages, each ended by a zero byte. The browser
// exits when it is closed.
type pipe struct {
	commands, replies           *os.File
	childCommands, childReplies *os.File // the browser's ends
	reader                      *bufio.Reader
}

var errGone = errors.New("the browser has exited")

func newPipe() (_ *pipe, err error) {
	p := &pipe{}
	if p.childCommands, p.commands, err = os.Pipe(); err != nil {
		return nil, err
	}
	if p.replies, p.childReplies, err = os.Pipe(); err != nil {
		p.close()
		p.closeChildEnds()
		return nil, err
	}
	p.reader = bufio.NewReaderSize(p.replies, 64<<10)
	return p, nil
}

// Send writes one message. An os.File serialises its writers, so no lock is needed.
func (p *pipe) Send(message []byte) error {
	if _, err := p.commands.Write(append(message, 0)); err != nil {
		return errGone
	}
	return nil
}

// Read returns the next message.
func (p *pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		_ = p.commands.Close() // or a later command would wait for ever on its reply
		return nil, errGone
	}
	return message[:len(message)-1], nil
}

func (p *pipe) close() {
	_ = p.commands.Close()
	_ = p.replies.Close()
}

func (p *pipe) closeChildEnds() {
	_ = p.childCommands.Close()
	_ = p.childReplies.Close()
}
