package shell

import (
	"path"
	"slices"
	"strings"
)

// cmdlet follows a cmdlet, which the command calls by the name typed.
func (r *reader) cmdlet(c *cmdlet, typed string, b bound, input []string, piped bool) []string {
	if !r.spend(8) {
		return psUnknown()
	}
	files := slices.Concat(r.psPaths(b.values("Path FilePath"), c.name != "New-Item" && c.name != "mkdir"), r.psPaths(b.values("LiteralPath"), false))
	if piped && !b.has("Path FilePath LiteralPath") && c.does != inert && !has("Select-String New-Item Tee-Object ForEach-Object", c.name) {
		files = r.psPaths(input, true)
	}
	words := shownArguments(b, files)
	r.addCall(c.name, words)
	if alias := strings.ToLower(typed); has(c.aliases, alias) { // a rule may name either
		r.out.Wrappers = append(r.out.Wrappers, r.callOf(alias, words))
	}
	if c.name != "ForEach-Object" {
		r.psBlocks(b.args)
	}
	defer r.step(c.name, words, false)()
	for _, name := range b.values("OutVariable Variable PipelineVariable") {
		r.psSet(strings.TrimPrefix(name, "+"), psUnknown())
	}
	if !b.fits && c.does != inert && c.does != reads {
		r.opaque()
	}
	if !piped {
		input = b.values("Value InputObject Command")
	}
	r.program = c.name
	switch {
	case b.has("WhatIf") && !slices.Contains(b.values("WhatIf"), hole):
	case c.does == inert:
		return r.cmdletOutput(c.name, b, files, input)
	case c.does == builtin:
		return r.cmdletControl(c.name, b, files, input)
	case c.does == reads:
		r.read(files...)
		if c.name == "Get-Content" && len(b.args) == 1 && len(files) == 1 {
			return linesOf(r.content(files[0], hole))
		}
	case b.has("Filter Include Exclude"): // only some of what the paths hold
		r.opaque()
	case c.does == removes:
		r.write(Remove, files...)
	case c.does == changes:
		r.write(Change, files...)
	default:
		return r.cmdletWrites(c.name, b, files, input)
	}
	return psUnknown()
}

// shownArguments returns what a [Call] of a cmdlet lists: its files, and then the other parameters under their full names.
func shownArguments(b bound, files []string) []string {
	words := slices.Clone(files)
	for _, a := range b.args {
		if has("-Path -FilePath -LiteralPath", a.name) {
			continue
		}
		if a.name != "" {
			words = append(words, a.name)
		}
		words = append(words, a.values...)
	}
	return words
}

// cmdletOutput returns the output of the few cmdlets whose output the text shows.
func (r *reader) cmdletOutput(name string, b bound, files, input []string) []string {
	switch {
	case has("Out-Null Write-Host Start-Sleep", name):
		return nil
	case !b.fits:
	case name == "Write-Output":
		return input
	case name == "Get-Location":
		return []string{orHole(r.dir)}
	case name == "Get-Command":
		return []string{hole + "/bin/" + at(b.values("Name"), 0)}
	case len(files) != 1:
	case name == "Join-Path":
		return []string{unmarkWild(strings.Join(append(files, b.values("ChildPath AdditionalChildPath")...), "/"))}
	case name == "Resolve-Path" && exact(files[0]):
		return []string{orHole(r.abs(files[0]))}
	}
	return psUnknown()
}

// cmdletControl follows the cmdlets that move the shell or run something else.
func (r *reader) cmdletControl(name string, b bound, files, input []string) []string {
	switch name {
	case "Invoke-Expression":
		return r.powerShell(r.joined(input, "\n"))
	case "Start-Process":
		r.startProcess(b)
	case "ForEach-Object":
		if len(b.args) == 1 && b.args[0].block != nil {
			r.psEach("_", input, b.args[0].block)
			break
		}
		r.psBlocks(b.args)
		if !slices.ContainsFunc(b.args, func(a psArgument) bool { return a.block != nil }) {
			r.opaque() // it calls a method by its name
		}
	default:
		verb := map[string]string{"Set-Location": "cd", "Push-Location": "pushd", "Pop-Location": "popd"}[name]
		if b.has("StackName") || b.has("Path LiteralPath") && len(files) != 1 || at(files, 0) == "+" {
			files = psUnknown()
		} else if verb == "pushd" && len(files) == 0 {
			files = []string{"."}
		}
		r.changeDir(verb, files)
		return nil
	}
	return psUnknown()
}

// cmdletWrites follows the cmdlets that write, and whose rules do not fit in a row.
func (r *reader) cmdletWrites(name string, b bound, files, input []string) []string {
	end := "\n"
	if b.has("NoNewline") {
		end = ""
	}
	switch name {
	case "Invoke-WebRequest", "Invoke-RestMethod":
		r.write(Change, r.psPaths(b.values("OutFile"), false)...)
	case "New-Item", "mkdir":
		r.newItem(name, b, files, input)
	case "Copy-Item", "Move-Item":
		to := "."
		if b.has("Destination") {
			to = at(r.psPaths(b.values("Destination"), false), 0)
		}
		if len(files) > 0 && to != "" {
			r.copy(map[string]string{"Copy-Item": "cp", "Move-Item": "mv"}[name], options{operands: append(files, to)})
		}
	case "Rename-Item":
		for _, file := range files {
			r.place(file, path.Dir(file)+"/"+baseName(orHole(at(r.psPaths(b.values("NewName"), false), 0))))
			r.write(Remove, file)
		}
	default:
		if has("Out-File Tee-Object", name) {
			r.program = "" // they are redirections by another name
		}
		if name == "Clear-Content" {
			input = nil
		} else if b.has("Value") {
			input = b.values("Value")
		}
		text := r.joined(input, end)
		if b.has("AsByteStream") || !b.fits {
			text = hole
		}
		for _, file := range files {
			r.writeText(r.target(file), text, name == "Add-Content" || b.has("Append"))
		}
		if name == "Tee-Object" {
			return input
		}
	}
	return psUnknown()
}

func (r *reader) newItem(name string, b bound, files, value []string) {
	if b.has("Name") {
		if !b.has("Path") {
			files = []string{"."}
		}
		for i := range files {
			files[i] += "/" + orHole(at(r.psPaths(b.values("Name"), false), 0))
		}
	}
	kind := strings.ToLower(at(b.values("ItemType"), 0))
	for _, file := range files {
		switch {
		case abbreviates(kind, "file") && name != "mkdir":
			text := hole
			if len(value) <= 1 {
				text = at(value, 0)
			}
			r.writeText(r.target(file), text, false)
		case name == "mkdir" || abbreviates(kind, "directory"):
			r.write(MakeDir, file)
		default:
			r.program = "ln" // the hook watches a command that makes a link
			r.link(at(r.psPaths(value, false), 0), file, strings.HasPrefix(kind, "s"))
		}
	}
}

// abbreviates reports whether short is the start of full, or all of it.
func abbreviates(short, full string) bool { return strings.HasPrefix(full, short) }

// startProcess follows Start-Process, which joins its arguments and does not report the program's status.
func (r *reader) startProcess(b bound) {
	defer r.restore(r.state)
	r.write(Change, r.psPaths(b.values("RedirectStandardOutput RedirectStandardError"), false)...)
	for _, dir := range r.psPaths(b.values("WorkingDirectory"), false) {
		r.chdir(dir)
	}
	program := windowsProgram(orHole(at(b.values("FilePath"), 0)))
	r.run(append([]string{program}, splitCommandLine(r.joined(b.values("ArgumentList"), " "))...), hole)
	r.out.Background = r.out.Background || !b.has("Wait")
}
