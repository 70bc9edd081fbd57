#!/usr/bin/env node
import module from 'node:module';

// Node 22 and later can keep compiled code between starts.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

const { main } = await import('./main.js');
await main(process.argv.slice(2));
