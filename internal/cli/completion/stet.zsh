#compdef stet
# Completion for stet, which works out the candidates itself.
_stet() {
	local line program=${(Q)words[1]}
	local -a found
	for line in ${(f)"$(${program/#\~/$HOME} complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"}; do
		if [[ $line == :files ]]; then
			compset -P '--*='
			_files
			return
		fi
		found+=("${line/$'\t'/:}")
	done
	_describe -V stet found
}
if [[ $funcstack[1] == _stet ]]; then
	_stet "$@"
else
	compdef _stet stet
fi
