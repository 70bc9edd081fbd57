#!/usr/bin/env node
import { loadCached } from '../package/load-cached.js';
import type * as Cli from './cli.cached.js';

const argv = process.argv.slice(2);
const use = argv[0] === 'stack' ? 'stack' : 'proxy';
void loadCached<typeof Cli>('cli', use).main(argv);
