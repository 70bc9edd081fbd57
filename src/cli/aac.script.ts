#!/usr/bin/env node
import { runHook } from '../hooks/client.js';
import { loadCached } from '../package/load-cached.js';
import type * as Cli from './cli.cached.js';

const argv = process.argv.slice(2);
const [command, harness = ''] = argv;
// A hook runs at every step of an agent, so it skips all that the other commands need.
if (command === 'hook' && !argv.some((word) => word === '--help' || word === '-h')) runHook(harness);
else void loadCached<typeof Cli>('cli', command === 'stack' ? 'stack' : 'proxy').main(argv);
