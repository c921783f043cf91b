# Runs the cases of TestAgainstPowerShell, and says how each name in the table resolves.
param($Request, $Reply)
$asked = Get-Content -Raw $Request | ConvertFrom-Json

function Invoke-Case($case) {
    Set-Location -LiteralPath $case.Dir
    [Environment]::CurrentDirectory = $case.Dir
    $Error.Clear()
    $global:LASTEXITCODE = 0
    try { & ([scriptblock]::Create($case.Command)) *> $null } catch { return "$_" }
    if ($Error.Count) { "$($Error[0])" } elseif ($LASTEXITCODE) { "status $LASTEXITCODE" } else { '' }
}
$failures = @($asked.Runs | Where-Object { !$_.Windows } | ForEach-Object { Invoke-Case $_ })

# What only Windows defines. Version 7 has dropped sc, curl and wget.
@{
    ac = 'Add-Content'; cat = 'Get-Content'; compare = 'Compare-Object'; cp = 'Copy-Item'; curl = 'Invoke-WebRequest'
    diff = 'Compare-Object'; ls = 'Get-ChildItem'; mv = 'Move-Item'; rm = 'Remove-Item'; rmdir = 'Remove-Item'
    sc = 'Set-Content'; sort = 'Sort-Object'; start = 'Start-Process'; tee = 'Tee-Object'; wget = 'Invoke-WebRequest'
    write = 'Write-Output'
}.GetEnumerator() | ForEach-Object { Set-Alias $_.Key $_.Value -Scope Global }
function global:mkdir { New-Item -Type Directory @args }
$failures += @($asked.Runs | Where-Object Windows | ForEach-Object { Invoke-Case $_ })

$commands = @{}
$meanings = foreach ($name in $asked.Names) {
    $typed, $parameter = $name -split ' '
    $commands[$typed] ??= $ExecutionContext.InvokeCommand.GetCommand($typed, 'Alias, Function, Cmdlet')
    $command = $commands[$typed]
    if (!$parameter) {
        "$($command.CommandType -eq 'Alias' ? $command.Definition : $command.Name)"
    } else {
        try { $found = $command.ResolveParameter($parameter); "$($found.Name) $($found.SwitchParameter)".ToLower() } catch { '' }
    }
}
@{ Failures = $failures; Meanings = $meanings } | ConvertTo-Json | Set-Content $Reply
