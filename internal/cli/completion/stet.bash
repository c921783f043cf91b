# Completion for stet, which works out the candidates itself.
_stet() {
	local line
	COMPREPLY=()
	while IFS= read -r line; do
		if [[ $line == :files ]]; then
			compopt -o default 2>/dev/null
		else
			COMPREPLY+=("${line%%$'\t'*}")
		fi
	done < <("${1/#\~/$HOME}" complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
if type compopt >/dev/null 2>&1; then
	complete -F _stet stet
else # bash 3, as on macOS
	complete -o default -F _stet stet
fi
