#!/usr/bin/env node
import './guard.ts';
import { basename, join } from 'node:path';
import { loadChunk } from './load.ts';

// Each command is a copy of this file, and starts the program of its own name.
loadChunk(join(__dirname, 'program', basename(__filename)));
