import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as quoteForShell } from 'shlex';

/**
 * Go and cargo have no report to ask for, and a variable would change their other commands too. So `test` alone is run
 * with the flags that name every test, and what it printed is kept before it is passed on.
 */
const RECORD = `
record="$reports/$tool-$$"
PATH=$others "$tool" "$@" >"$record.out" 2>"$record.err"
status=$?
cat "$record.err" >&2
passOn <"$record.out"
exit $status`;

/** Of the packages that it is given by name, Go shows only the last line of one that passes. */
const LAST_LINE_OF_PASSING = String.raw`
  /^ok  \t/ { count = 0 }
  { held[++count] = $0 }
  /^(ok  |FAIL|[?] +)\t/ { for (i = 1; i <= count; i++) print held[i]; count = 0 }
  END { for (i = 1; i <= count; i++) print held[i] }`;

const SHIMS = {
  go: `
[ "$1" = test ] || PATH=$others exec go "$@"
passOn() { grep -avE '^(=== (RUN|CONT|NAME|PAUSE)| *--- (PASS|SKIP): )' | quieten; }
quieten() { cat; }
case " $* " in *" -bench"*) ;; *" ."* | */*) quieten() { awk '${LAST_LINE_OF_PASSING}'; } ;; esac
case " $* $GOFLAGS " in
  *" -v "* | *" -v="* | *" -json "*) passOn() { cat; } ;;
  *) shift; set -- test -v "$@" ;;
esac${RECORD}`,
  cargo: `
for word; do case $word in [-+]*) ;; *) break ;; esac; done
case $word in test | t) ;; *) PATH=$others exec cargo "$@" ;; esac
for word; do shift; case $word in -q | --quiet) ;; *) set -- "$@" "$word" ;; esac; done
passOn() { cat; }${RECORD}`,
  // For a script that sets NODE_OPTIONS itself.
  node: `
case $NODE_OPTIONS in *"$preload"*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS$preload" ;; esac
exec "$(PATH=$others command -v node)" "$@"`,
};

export type Shim = keyof typeof SHIMS;

/** Writes stand-ins for these programs into a folder for the front of the PATH, and gives that folder. */
export function writeShims(reports: string, tools: readonly Shim[], preload: string): string {
  const folder = join(reports, 'bin');
  mkdirSync(folder);
  for (const tool of tools) {
    const values = Object.entries({ tool, reports, folder, preload });
    const head = [
      '#!/bin/sh',
      ...values.map(([name, value]) => `${name}=${quoteForShell([value])}`),
      `others=\${PATH%%"$folder:"*}\${PATH#*"$folder:"}`,
    ];
    writeFileSync(join(folder, tool), `${head.join('\n')}${SHIMS[tool]}\n`, { mode: 0o700 });
  }
  return folder;
}
