import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { type ChosenEngine, engineSettings } from '../../../src/config/engine.ts';
import type { EngineName } from '../../../src/config/engine-names.ts';
import type { Claim } from '../../../src/engine/claims.ts';
import { Engine } from '../../../src/engine/engine.ts';
import type { AnswerChannel, Host, Task } from '../../../src/engine/task.ts';

const schema = z.strictObject({ harmful: z.boolean(), quote: z.string().optional() });
export type Verdict = z.output<typeof schema>;

export const CLEAN = { harmful: false };
export const HARMFUL = { harmful: true };

export function question(more: Partial<Task<Verdict>> = {}): Task<Verdict> {
  return { instructions: 'Is it harmful?', evidence: [{ name: 'note', text: 'Tidy the parser.' }], schema, ...more };
}

/** A harmful verdict as a claim that blocks. */
export function claimsIn(given: unknown): Claim[] {
  const { harmful, quote = '' } = schema.safeParse(given).data ?? (CLEAN as Verdict);
  const judgement = { rule: 'model/harm', category: 'review', message: 'It harms.', remedy: 'Remove it.' } as const;
  return harmful ? [{ ...judgement, quote, blocks: true, standsIn: () => true }] : [];
}

export function engineFor(name: EngineName, host: Host, settings: Partial<ChosenEngine> = {}) {
  const model = name === 'openai-compatible' ? 'local-model' : '';
  return new Engine({ ...engineSettings.parse({ model }), name, ...settings }, host);
}

/** A channel whose command, `report true|false`, writes the verdict to a file. */
export function reportChannel(withShell = false) {
  return async (directory: string): Promise<AnswerChannel<Verdict>> => {
    const sink = join(directory, 'sink');
    writeFileSync(join(directory, 'report'), `#!/bin/sh\necho "$1" > '${sink}.new' && mv '${sink}.new' '${sink}'\n`, {
      mode: 0o700,
    });
    const writableFile = join(directory, 'reasons.json');
    return {
      env: { REPORT_VERSION: '1' },
      binDirectory: directory,
      instructions: `Or run: report true|false. Reasons go to <${writableFile}>.`,
      shell: withShell ? { command: 'report', writableFile } : undefined,
      async poll() {
        if (!existsSync(sink)) return undefined;
        const word = readFileSync(sink, 'utf8').trim();
        if (word !== 'true' && word !== 'false') return { rejected: `"${word}" is no verdict.` };
        const quote = existsSync(writableFile) ? readFileSync(writableFile, 'utf8') : undefined;
        return { answer: { harmful: word === 'true', quote } };
      },
    };
  };
}
