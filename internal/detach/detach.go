// Package detach lets a command outlive the process that starts it. Start with [Prepare].
package detach
