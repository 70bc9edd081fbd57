#!/bin/sh
# Stores what `aac install` of a release writes, and two sessions that it has left open, in
# fixtures/compatibility/installs/VERSION. Give it the folder of the built release, with the real codex on PATH.
set -eu
release=$(cd "$1" && pwd)
kept=$(cd "$(dirname "$0")/.." && pwd)/fixtures/compatibility/installs/$(node -p "require('$release/package.json').version")
top=/tmp/aac-release
mkdir "$top" "$top/home" "$top/project" "$top/package"
trap 'rm -rf "$top"' EXIT
# Copies, because the files name Node and the package by their real paths.
cp "$(command -v node)" "$top/node"
cp -R "$release/dist" "$release/package.json" "$top/package"
ln -s "$release/node_modules" "$top/package/node_modules"
unset CODEX_HOME
export HOME=$top/home AAC_HOME=$top/data AAC_HOOK_BUDGET_MS=60000
cd "$top/project"
mkdir -m 700 "$AAC_HOME"
printf 'prices: {m: {input: 1, output: 1}}\nlimits: {max_cost: 0.4, max_tool_calls: 9, warn_at: 100%%}\n' > "$AAC_HOME/aac.yaml"
"$top/node" "$top/package/dist/aac.cjs" install claude codex gemini opencode --yes > /dev/null

hook() {
  echo '{"session_id":"open","cwd":"'"$top"'/project","hook_event_name":"'"$2"'",'"$3"'}' |
    "$top/node" "$top/package/dist/hook.cjs" "$1"
}
# Each session has made the same call twice. Claude Code's two requests cost ten cents each.
log='"transcript_path":"'$top'/open.jsonl"'
hook claude UserPromptSubmit "$log"',"prompt":"Fix the test."'
hook codex UserPromptSubmit '"prompt":"Fix the test."'
for step in 1 2; do
  call='"tool_name":"Bash","tool_use_id":"old-'$step'","tool_input":{"command":"npm test"},"tool_response":"Exit code 1"'
  echo '{"type":"assistant","sessionId":"open","message":{"id":"old-'$step'","model":"m","stop_reason":"tool_use","content":[],"usage":{"input_tokens":100000}}}' >> "$top/open.jsonl"
  hook claude PostToolBatch "$log"',"tool_calls":[{'"$call"'}]'
  hook codex PreToolUse "$call"
  hook codex PostToolUse "$call"
done

mkdir -p "$kept/data"
cp -R "$top/home" "$top/open.jsonl" "$kept"
cp -R "$AAC_HOME/aac.yaml" "$AAC_HOME/sessions" "$AAC_HOME/changes" "$kept/data"
rm -rf "$kept/data/changes/backups"
cd "$release"
node -e '
  const db = require("better-sqlite3")(process.argv[1]);
  db.prepare("UPDATE runs SET host = ?").run("example");
  db.prepare("VACUUM INTO ?").run(process.argv[2]);' "$AAC_HOME/aac.db" "$kept/data/aac.db"
