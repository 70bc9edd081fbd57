// The program that a harness runs as a hook during a steered run. It only carries the payload to the run's socket.
import { runHookProgram } from '../../../bridges/kit/hook-program.js';
import { askSupervisor } from '../../../bridges/kit/hook-socket.js';
import { HOOK_TIMEOUT_MS } from '../../../protocol/hooks.js';

runHookProgram((payload) => askSupervisor(process.argv[2] ?? '', payload), HOOK_TIMEOUT_MS);
