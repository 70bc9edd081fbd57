#!/bin/sh
# Stores a task and a batch that a release was killed in the middle of, with their repository, in
# fixtures/compatibility/tasks/VERSION.tar.gz. Give it the folder of the built release.
set -eu
release=$(cd "$1" && pwd)
kept=$(cd "$(dirname "$0")/.." && pwd)/fixtures/compatibility/tasks
top=/tmp/aac-release
export HOME=$top AAC_HOME=$top/data
mkdir -m 700 "$top" "$top/data" "$top/project"
trap 'rm -rf "$top"' EXIT
cd "$top/project"
echo "{agents: {mine: [sh, $top/agent.sh]}, prices: {small: {input: 1, output: 5}}}" > ../data/aac.yaml
cat > ../agent.sh <<END
echo '{"aac":1,"type":"usage","model":"small","input":1000,"output":100}'
if [ -e $top/turns ] && [ "\$(head -1 $top/turns)" = kill ]; then
  echo half > half; sleep 3; kill -9 "\$(cat $top/pid)"; exit
fi
[ ! -e $top/turns ] || echo kill > $top/turns
echo fixed > a.txt
echo '{"aac":1,"type":"end"}'
END
commit() { git -c user.name=dev -c user.email=dev@example.org "$@"; }
git init -qb main --template=
echo bug > a.txt; echo one > b.txt; git add -A; commit commit -qm start
echo stashed >> b.txt; commit stash -q
echo mine >> b.txt; echo private > notes
printf 'Fix it once\nFix it twice\nFix it thrice\n' > ../tasks

killed() {
  echo "$1" > ../turns; shift
  node "$release/dist/aac.cjs" run "$@" --agent mine --models small --verify 'grep -q fixed a.txt' --no-reuse < /dev/null &
  echo $! > ../pid; wait $! || true
}
killed kill 'Fix a.txt'
killed fix --tasks ../tasks
cd "$release"
node -e '
  const db = require("better-sqlite3")(process.argv[1]);
  db.prepare("UPDATE runs SET host = ?").run("example");
  db.exec("VACUUM");
  db.close();' "$AAC_HOME/aac.db"
mkdir -p "$kept"
tar -czf "$kept/$(node -p "require('./package.json').version").tar.gz" -C "$top" --owner=0 --group=0 --exclude 'held-by-*' agent.sh data project
