package shell

import (
	"slices"
	"strings"
)

// A cmdlet is a row of PowerShell's table. Lists are separated by spaces.
type cmdlet struct {
	name    string
	aliases string // in lower case
	does    role   // see reader.cmdlet

	// Parameters are listed by their full names, each with its own aliases after a "|".
	// A row with none takes any.
	positional string // those that need no name, in order
	valued     string
	switches   string
}

// alsoPrograms are the aliases that only Windows has, and that are programs elsewhere.
const alsoPrograms = "cat cp ls mkdir mv rm rmdir tee sort diff curl wget sc ac"

const (
	commonValued   = "ErrorAction|ea WarningAction|wa InformationAction|infa ProgressAction|proga ErrorVariable|ev WarningVariable|wv InformationVariable|iv OutVariable|ov OutBuffer|ob PipelineVariable|pv"
	commonSwitches = "Verbose|vb Debug|db"

	literalPath     = "LiteralPath|PSPath|LP "
	itemFilters     = literalPath + "Filter Include Exclude Credential "
	confirmSwitches = "WhatIf|wi Confirm|cf "
)

var cmdlets = []cmdlet{
	{name: "Get-Content", aliases: "gc cat type", does: reads, positional: "Path", valued: itemFilters + "ReadCount TotalCount|First|Head Tail|Last Delimiter Encoding", switches: "Force Wait Raw AsByteStream"},
	{name: "Select-String", aliases: "sls", does: reads, positional: "Pattern Path", valued: literalPath + "InputObject Include Exclude Encoding Context Culture", switches: "SimpleMatch CaseSensitive Quiet List NotMatch AllMatches Raw NoEmphasis"},
	{name: "Get-ChildItem", aliases: "gci ls dir", does: reads, positional: "Path Filter", valued: literalPath + "Include Exclude Depth Attributes", switches: "Recurse|s|r Force Name Directory|ad File|af Hidden|ah|h ReadOnly|ar System|as FollowSymlink"},
	{name: "Get-Item", aliases: "gi", does: reads, positional: "Path", valued: itemFilters, switches: "Force"},
	{name: "Get-FileHash", does: reads, positional: "Path Algorithm", valued: literalPath + "InputStream"},
	{name: "Import-Csv", aliases: "ipcsv", does: reads, positional: "Path Delimiter", valued: literalPath + "Header Encoding", switches: "UseCulture"},

	{name: "Set-Content", aliases: "sc", does: custom, positional: "Path Value", valued: itemFilters + "Encoding", switches: confirmSwitches + "PassThru Force NoNewline AsByteStream"},
	{name: "Add-Content", aliases: "ac", does: custom, positional: "Path Value", valued: itemFilters + "Encoding", switches: confirmSwitches + "PassThru Force NoNewline AsByteStream"},
	{name: "Clear-Content", aliases: "clc", does: custom, positional: "Path", valued: itemFilters, switches: confirmSwitches + "Force"},
	{name: "Out-File", does: custom, positional: "FilePath|Path Encoding", valued: literalPath + "Width InputObject", switches: confirmSwitches + "Append Force NoClobber|NoOverwrite NoNewline"},
	{name: "Tee-Object", aliases: "tee", does: custom, positional: "FilePath|Path", valued: literalPath + "InputObject Encoding Variable", switches: "Append"},
	{name: "Export-Csv", aliases: "epcsv", does: changes, positional: "Path Delimiter", valued: literalPath + "InputObject Encoding QuoteFields|QF UseQuotes|UQ", switches: confirmSwitches + "Append Force NoClobber|NoOverwrite NoTypeInformation|NTI IncludeTypeInformation|ITI UseCulture NoHeader"},
	{name: "New-Item", aliases: "ni", does: custom, positional: "Path", valued: "Name ItemType|Type Value|Target Credential", switches: confirmSwitches + "Force"},
	{name: "mkdir", aliases: "md", does: custom, positional: "Path", valued: "Name Value Credential", switches: confirmSwitches + "Force"},
	{name: "Remove-Item", aliases: "ri rm rmdir del erase rd", does: removes, positional: "Path", valued: itemFilters, switches: confirmSwitches + "Recurse Force"},
	{name: "Copy-Item", aliases: "cpi cp copy", does: custom, positional: "Path Destination", valued: itemFilters, switches: confirmSwitches + "Container Force Recurse PassThru"},
	{name: "Move-Item", aliases: "mi mv move", does: custom, positional: "Path Destination", valued: itemFilters, switches: confirmSwitches + "Force PassThru"},
	{name: "Rename-Item", aliases: "rni ren", does: custom, positional: "Path NewName", valued: literalPath + "Credential", switches: confirmSwitches + "Force PassThru"},
	{name: "Invoke-WebRequest", aliases: "iwr curl wget", does: custom, positional: "Uri", valued: webValued, switches: webSwitches},
	{name: "Invoke-RestMethod", aliases: "irm", does: custom, positional: "Uri", valued: webValued, switches: webSwitches},

	{name: "Set-Location", aliases: "sl cd chdir", does: builtin, positional: "Path", valued: literalPath + "StackName", switches: "PassThru"},
	{name: "Push-Location", aliases: "pushd", does: builtin, positional: "Path", valued: literalPath + "StackName", switches: "PassThru"},
	{name: "Pop-Location", aliases: "popd", does: builtin, valued: "StackName", switches: "PassThru"},
	{name: "Invoke-Expression", aliases: "iex", does: builtin, positional: "Command"},
	{name: "Start-Process", aliases: "saps start", does: builtin, positional: "FilePath|PSPath|Path ArgumentList|Args", valued: "WorkingDirectory RedirectStandardInput|RSI RedirectStandardOutput|RSO RedirectStandardError|RSE Verb WindowStyle Credential|RunAs Environment", switches: confirmSwitches + "Wait NoNewWindow|nnw PassThru LoadUserProfile|Lup UseNewEnvironment"},
	{name: "ForEach-Object", aliases: "% foreach", does: builtin},

	{name: "Write-Output", aliases: "echo write", positional: "InputObject", switches: "NoEnumerate"},
	{name: "Join-Path", positional: "Path|PSPath ChildPath AdditionalChildPath", valued: "Credential", switches: "Resolve"},
	{name: "Resolve-Path", aliases: "rvpa", positional: "Path", valued: literalPath + "Credential RelativeBasePath", switches: "Relative Force"},
	{name: "Get-Command", aliases: "gcm", positional: "Name"},
	{name: "Sort-Object", aliases: "sort", positional: "Property", valued: "InputObject Top Bottom Culture", switches: "Descending Unique CaseSensitive Stable"},
	{name: "Compare-Object", aliases: "compare diff", positional: "ReferenceObject DifferenceObject", valued: "Property SyncWindow Culture", switches: "ExcludeDifferent IncludeEqual PassThru CaseSensitive"},
	{name: "Get-Location", aliases: "gl pwd"},
	{name: "Where-Object", aliases: "? where"},
	{name: "Select-Object", aliases: "select"},
	{name: "Measure-Object", aliases: "measure"},
	{name: "Group-Object", aliases: "group"},
	{name: "Format-Table", aliases: "ft"},
	{name: "Format-List", aliases: "fl"},
	{name: "Get-Member", aliases: "gm"},
	{name: "Get-Process", aliases: "gps"},
	{name: "Stop-Process", aliases: "spps"},
	{name: "Start-Sleep"}, {name: "Get-Date"}, {name: "Get-Help"}, {name: "Get-Unique"}, {name: "Test-Path"}, {name: "Split-Path"},
	{name: "Write-Host"}, {name: "Write-Error"}, {name: "Write-Warning"}, {name: "Write-Verbose"}, {name: "Set-StrictMode"},
	{name: "Out-Null"}, {name: "Out-String"}, {name: "Out-Host"}, {name: "ConvertTo-Json"}, {name: "ConvertFrom-Json"},
}

const (
	webValued   = "OutFile Method Headers Body ContentType InFile ConnectionTimeoutSeconds|TimeoutSec UserAgent"
	webSwitches = "UseBasicParsing PassThru"
)

// cmdletNamed finds a row by any of its names, in any case, and after its module's.
func cmdletNamed(name string) *cmdlet {
	if len(name) > blockSize {
		return nil
	}
	name = strings.ToLower(name)
	if module, rest, ok := strings.Cut(name, `\`); ok && strings.HasPrefix(module, "microsoft.powershell.") {
		name = rest
	}
	for i := range cmdlets {
		if c := &cmdlets[i]; strings.EqualFold(c.name, name) || has(c.aliases, name) {
			return c
		}
	}
	return nil
}

// isCmdlet reports whether the table has a cmdlet of exactly that name.
func isCmdlet(name string) bool {
	return strings.Contains(name, "-") && slices.ContainsFunc(cmdlets, func(c cmdlet) bool { return c.name == name })
}

// parameter returns the full name of the one parameter that given names or starts, or "".
// The cmdlet's own parameters win over those that all have.
func (c *cmdlet) parameter(given string) (name string, isSwitch bool) {
	given = strings.ToLower(strings.Trim(given, "-:"))
	var own, common []string
	for i, list := range [...]string{c.positional, c.valued, c.switches, commonValued, commonSwitches} {
		for entry := range strings.FieldsSeq(list) {
			switch names := "|" + strings.ToLower(entry) + "|"; {
			case strings.Contains(names, "|"+given+"|"):
				return c.describe(entry)
			case !strings.Contains(names, "|"+given):
			case i < 3:
				own = append(own, entry)
			default:
				common = append(common, entry)
			}
		}
	}
	if len(own) == 1 || len(own)+len(common) == 1 {
		return c.describe(append(own, common...)[0])
	}
	return "", false
}

func (c *cmdlet) describe(entry string) (name string, isSwitch bool) {
	name, _, _ = strings.Cut(entry, "|")
	return name, has(c.switches, entry) || has(commonSwitches, entry)
}

// bound is the arguments of a cmdlet, sorted out.
type bound struct {
	args []psArgument // each under its parameter's full name, if that is known
	fits bool         // all are
}

func (b bound) values(names string) (values []string) {
	for _, a := range b.args {
		if has(names, strings.TrimPrefix(a.name, "-")) {
			values = append(values, a.values...)
		}
	}
	return values
}

// has reports whether one of the parameters is given. A switch that is turned off is not.
func (b bound) has(names string) bool {
	return slices.ContainsFunc(b.args, func(a psArgument) bool { return has(names, strings.TrimPrefix(a.name, "-")) })
}

// bind sorts out arguments as PowerShell does: named ones first, and the rest by position.
func (c *cmdlet) bind(args []psArgument) bound {
	if c.positional+c.valued == "" {
		return bound{args, true}
	}
	b := bound{fits: true}
	var loose []psArgument
	for i := 0; i < len(args); i++ {
		a := args[i]
		if a.splat || a.name == "" {
			dashes := a.bare && strings.HasPrefix(at(a.values, 0), "--")
			b.fits = b.fits && !a.splat && !dashes
			if !dashes {
				loose = append(loose, a)
			}
			continue
		}
		name, isSwitch := c.parameter(a.name)
		joined := strings.HasSuffix(a.name, ":")
		switch {
		case name == "":
			b.fits = false
			name = a.name[1:]
		case isSwitch && joined && has("False 0", at(a.values, 0)):
			continue
		case isSwitch || joined:
		case i+1 < len(args) && args[i+1].name == "":
			i++
			a = args[i]
		default:
			b.fits = false
		}
		a.name = "-" + name
		b.args = append(b.args, a)
	}
	for entry := range strings.FieldsSeq(c.positional) {
		name, _ := c.describe(entry)
		if len(loose) > 0 && !b.has(name) && (!has("Path FilePath", name) || !b.has("LiteralPath")) {
			loose[0].name = "-" + name
			b.args = append(b.args, loose[0])
			loose = loose[1:]
		}
	}
	if has("Write-Output Join-Path", c.name) { // their last parameter takes all that is left
		for i := range loose {
			loose[i].name = "-" + c.positional[strings.LastIndex(c.positional, " ")+1:]
		}
	} else if len(loose) > 0 {
		b.fits = false
	}
	b.args = append(b.args, loose...)
	return b
}
