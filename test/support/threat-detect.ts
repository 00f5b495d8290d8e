import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { threatDetect as program } from '../../src/threat-detect/main.ts';
import { ROOT, type RunOptions, runCli, runProcess } from './cli.ts';
import { scratch } from './scratch.ts';

const BINARY = process.env.THREAT_DETECT_BIN;
const EXECUTABLE = BINARY ? ([BINARY] as const) : ([process.execPath, join(ROOT, 'dist/threat-detect.cjs')] as const);
const UTILITIES = ['git', 'cat', 'env', 'rm', 'sleep'];

export const REPORT = 'threat_detection_result';
export const REPORT_CLEAN = `${REPORT} --prompt-injection false --secret-leak false --malicious-patch false`;
export const REPORT_LEAK = `${REPORT} --prompt-injection false --secret-leak true --malicious-patch false`;
/** Writes the sink as a program does that ignores the report command. */
export const sinkGets = (result: object | string) =>
  `printf %s '${typeof result === 'string' ? result : JSON.stringify(result)}' > "$THREAT_DETECTION_RESULT_FILE"`;

export interface DetectorOptions extends RunOptions {
  /** A shell script that stands in for every CLI. It may leave files in `$OUT`. */
  engine?: string;
  /** As a process of its own, as a binary always is. */
  spawn?: boolean;
}

/** A directory for `PATH` with no Node and no real engine in it. */
export function binDirectory(engine?: string, out?: string) {
  const bin = scratch();
  for (const name of UTILITIES) {
    const paths = (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, name));
    symlinkSync(paths.find(existsSync) ?? name, join(bin, name));
  }
  const script = `#!/bin/sh\nOUT='${out}'\necho "$*" >> "$OUT/starts"\ncat > "$OUT/prompt"\nenv > "$OUT/env"\n${engine}\n`;
  for (const name of engine === undefined ? [] : ['copilot', 'claude', 'codex']) {
    writeFileSync(join(bin, name), script, { mode: 0o755 });
  }
  return bin;
}

/** Runs `threat-detect`: the executable that `THREAT_DETECT_BIN` names, or else this checkout's. */
export async function threatDetect(args: string[], { engine, spawn, ...options }: DetectorOptions = {}) {
  const out = options.cwd ?? scratch();
  const temporary = scratch();
  const env = { PATH: binDirectory(engine, out), HOME: scratch(), TMPDIR: temporary, ...options.env };
  const run = await (BINARY || spawn
    ? runProcess([...EXECUTABLE, ...args], { ...options, cwd: out, env })
    : runCli(args, { ...options, cwd: out, env }, (words, io) => program(words, { ...io, self: EXECUTABLE })));
  const read = (name: string) => (existsSync(join(out, name)) ? readFileSync(join(out, name), 'utf8') : undefined);
  return {
    ...run,
    temporary,
    /** A file in the working directory, which is also the engine's `$OUT`. */
    read,
    json: (name: string) => JSON.parse(read(name) ?? 'null'),
    status: /^THREAT_DETECTION_STATUS: (.*)\n$(?![\s\S])/m.exec(run.stderr)?.[1],
    starts: read('starts')?.trimEnd().split('\n') ?? [],
  };
}
