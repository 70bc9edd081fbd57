#!/bin/sh
# Stores what a user of this version would have in fixtures/compatibility/VERSION, where an aac.yaml must be already.
# test/compatibility/stored-data.test.ts expects these runs of every version.
set -eu
cd "$(dirname "$0")/.."
root=$PWD kept=$PWD/fixtures/compatibility/$(node -p "require('./package.json').version")
export HOME=/tmp/aac-release AAC_HOME=/tmp/aac-release/data
aac() { node "$root/dist/aac.cjs" "$@"; }
mkdir "$HOME" "$AAC_HOME" "$HOME/project"
trap 'rm -rf /tmp/aac-release' EXIT
cd "$HOME/project"
cp "$root/fixtures/claude/fix-test.transcript.jsonl" "$root/fixtures/opencode/fix.ndjson" ..
cp "$kept/aac.yaml" "$AAC_HOME"
cat > ../agent.sh <<'END'
echo '{"aac":1,"type":"decide"}'
read -r _
echo '{"aac":1,"type":"usage","model":"'"$AAC_MODEL"'","input":1000,"output":100}'
if [ "$AAC_MODEL" = large ]; then touch fixed; else touch wrong; fi
echo '{"aac":1,"type":"end"}'
END
git init -q
git -c user.name=dev -c user.email=dev@example.org commit -q --allow-empty -m start

aac import ../fix-test.transcript.jsonl
aac run 'Add the missing file' < /dev/null
aac proxy --record "$kept/recording.ndjson" -- cat ../fix.ndjson > /dev/null < /dev/null
aac export last > "$kept/export.ndjson"
cd "$root"
rm -f "$kept/aac.db"
node -e '
  const db = require("better-sqlite3")(process.argv[1]);
  db.prepare("UPDATE runs SET host = ?").run("example");
  db.prepare("VACUUM INTO ?").run(process.argv[2]);' "$AAC_HOME/aac.db" "$kept/aac.db"
