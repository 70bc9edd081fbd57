#!/usr/bin/env node
import { runHook } from '../endpoints/hooks/client.js';
import { loadCached } from '../system/package/load-cached.js';
import type * as Cli from './cli.cached.js';

const argv = process.argv.slice(2);
const [command, second = ''] = argv;
// A hook runs at every step of an agent, so it skips all that the other commands need.
if (command === 'hook' && !argv.some((word) => word === '--help' || word === '-h')) runHook(second);
// Loading takes time in proportion to a bundle's size, so the proxy has its own.
else void loadCached<typeof Cli>(command === 'proxy' ? 'proxy' : 'cli').main(argv);
