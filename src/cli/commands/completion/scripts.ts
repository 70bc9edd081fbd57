/** Each asks aac at every Tab, so it never goes stale, and offers files when aac has nothing to offer. */
export const COMPLETION_SCRIPTS = new Map([
  [
    'bash',
    `_aac() {
  local word rest
  COMPREPLY=()
  while IFS=$'\\t' read -r word rest; do COMPREPLY+=("$word"); done < <(
    aac completion --complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null
  )
}
complete -o default -F _aac aac`,
  ],
  [
    'zsh',
    `#compdef aac
_aac() {
  local -a found
  found=(\${(f)"$(aac completion --complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=("\${(@)found/$'\\t'/:}")
  if (( \${#found} )); then _describe aac found; else _files; fi
}
if [[ $zsh_eval_context[-1] == loadautofunc ]]; then _aac "$@"; else compdef _aac aac; fi`,
  ],
  [
    'fish',
    `function __aac_complete
    set -l current (commandline -ct)
    set -l found (aac completion --complete -- (commandline -opc)[2..] "$current" 2>/dev/null)
    if set -q found[1]
        printf '%s\\n' $found
    else
        __fish_complete_path "$current"
    end
end
complete -c aac -f -a '(__aac_complete)'`,
  ],
]);
