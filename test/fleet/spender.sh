#!/bin/sh
# A native agent that asks before each request: spender.sh USD REQUESTS [PAUSE_AFTER FILE]
# After PAUSE_AFTER requests it creates FILE, and waits for FILE.go. It is a shell script because twenty run at once.
echo '{"aac":1,"type":"hello","agent":"spender"}'
made=0
while :; do
  if [ "$made" = "$3" ]; then
    : >"$4"
    until [ -e "$4.go" ]; do sleep 0.2; done
  fi
  [ "$made" -lt "$2" ] || break
  echo '{"aac":1,"type":"decide"}'
  read -r answer || exit 1
  case $answer in *'"STOP"'*) exit 0 ;; esac
  echo '{"aac":1,"type":"usage","model":"m","input":100,"output":10,"cost_usd":'"$1"'}'
  made=$((made + 1))
done
echo '{"aac":1,"type":"end","ok":true}'
