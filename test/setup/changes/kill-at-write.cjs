// Preloaded with --require: kills the process just before its Nth write to the file system, N being KILL_AT_WRITE.
const fs = require('node:fs');

let left = Number(process.env.KILL_AT_WRITE);
for (const name of ['writeFileSync', 'fchmodSync', 'renameSync', 'mkdirSync', 'rmSync', 'rmdirSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    if (--left === 0) process.kill(process.pid, 'SIGKILL');
    return real(...args);
  };
}
require('node:module').syncBuiltinESMExports();
