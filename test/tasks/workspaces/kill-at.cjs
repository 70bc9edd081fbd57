// Loaded into aac: kills it just before its Nth rename into a folder. Each saved step and each applied file is one.
const fs = require('node:fs');

const { KILL_AT, KILL_IN } = process.env;
delete process.env.NODE_OPTIONS;
const rename = fs.renameSync;
let left = Number(KILL_AT);
fs.renameSync = (from, to) => {
  if (String(to).startsWith(KILL_IN) && --left === 0) process.kill(process.pid, 'SIGKILL');
  rename(from, to);
};
