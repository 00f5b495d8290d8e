#!/usr/bin/env node
import './guard.ts';
import { basename, join } from 'node:path';
import { loadChunk } from './load.ts';
import { tuneForShortRuns } from './tune.ts';

// Node's own modules lose their stored bytecode once a flag changes, and output to a pipe or a terminal needs this one.
process.getBuiltinModule('node:net');
tuneForShortRuns();
// Each command is a copy of this file, and starts the program of its own name.
loadChunk(join(__dirname, 'program', basename(__filename)));
