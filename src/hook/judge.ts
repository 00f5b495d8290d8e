// Judges a command, an edit or a remote tool by the rules.
import { relative, resolve } from 'node:path';
import { checkoutAround } from '../git/checkout.ts';
import { wholeFile } from '../git/whole-file.ts';
import type { KnownSecret } from '../scan/known-secrets.ts';
import { containsSecret } from '../scan/secrets.ts';
import { nameImpliedBy } from '../scan/unnamed.ts';
import { knownTextOf } from './command/content.ts';
import type { Publication } from './command/publication.ts';
import type { CommandEffects } from './command/read.ts';
import { decide } from './decision.ts';
import { type Action, type Decision, tableOf } from './event.ts';
import { Inspection, type InspectionOptions, type Outcome, only } from './inspection.ts';
import { unwrapped } from './read-event.ts';
import { MASK, mayMatchPatchRule } from './screen.ts';
import { settingsAt } from './settings.ts';
import { guardedAmong, textAt } from './tampering.ts';

/** A shorter value would be found by chance. */
const SHORTEST_SECRET = 8;

type Of<Kind extends Action['kind']> = Extract<Action, { kind: Kind }>;

/** The values of the variables with a secret's name that a command puts into a text for others to read. */
function secretsIn(publications: readonly Publication[]): KnownSecret[] {
  const pieces = publications.flatMap((each) => (each.kind === 'content' && each.role === 'text' ? each.content : []));
  return pieces.flatMap((piece) =>
    piece.kind === 'text' && piece.variable && piece.text.trim().length >= SHORTEST_SECRET
      ? { name: piece.variable, value: piece.text }
      : [],
  );
}

const MASK_WRITTEN_BACK: Decision = {
  verdict: 'deny',
  reason: `Sallyport masked a secret when this file was read, and this would write "${MASK}" over the real value. Edit only the lines that must change.`,
};

async function erasesSecret(path: string, replacement: string, options: InspectionOptions): Promise<boolean> {
  const old = replacement.includes(MASK) ? textAt(path) : '';
  return (
    old !== '' && !old.includes(MASK) && containsSecret(nameImpliedBy(path) + old, (await settingsAt(options)).shapes)
  );
}

export async function judgeCommand(
  command: string,
  effects: CommandEffects,
  options: InspectionOptions,
): Promise<Decision | undefined> {
  const { publications, touched, tampering, isCompound } = effects;
  for (const [path, content = []] of effects.written) {
    const isKept = content.some((piece) => piece.kind === 'file' && piece.path === path);
    if (!isKept && (await erasesSecret(path, knownTextOf(content), options))) return MASK_WRITTEN_BACK;
  }
  const uploads = publications.filter((each) => each.kind === 'content');
  const outcomes: Outcome[] = [];
  if (uploads.length > 0 || options.digests?.size || (await mayMatchPatchRule(command))) {
    const outcome = await Inspection.run({ ...options, secrets: secretsIn(uploads) }, async (inspection) => {
      await inspection.command(command);
      for (const upload of uploads) await inspection.upload(upload);
    });
    outcomes.push(outcome);
  }
  for (const push of publications.filter((each) => each.kind === 'push')) {
    // Outside a repository, git fails by itself.
    if (push.env.GIT_DIR === undefined && checkoutAround(push.cwd) === undefined && !textAt(`${push.cwd}/HEAD`))
      continue;
    const context = { ...options, cwd: push.cwd, env: { ...options.env, ...push.env }, withPolicy: true };
    outcomes.push(await Inspection.run(context, (inspection) => inspection.push(push)));
  }
  return decide(outcomes, { tampering: [...tampering, ...guardedAmong(touched, options)], isCompound });
}

export async function judgeEdit(
  { paths, text, replacesFile }: Of<'edit'>,
  options: InspectionOptions,
): Promise<Decision | undefined> {
  const [path = ''] = paths;
  if (replacesFile && (await erasesSecret(resolve(options.cwd, path), text, options))) return MASK_WRITTEN_BACK;
  const place = { file: 'the edit', path: relative(options.cwd, resolve(options.cwd, path)) };
  const outcomes = options.digests?.size ? [await Inspection.run(options, (each) => each.trace(text, place))] : [];
  return decide(outcomes, { tampering: guardedAmong(paths, options) });
}

/** An argument with a path and a content is a file that the tool commits or saves, as in GitHub's `push_files`. */
export async function judgeRemote(
  { tool, input }: Of<'remote'>,
  options: InspectionOptions,
): Promise<Decision | undefined> {
  const texts: [string, string][] = [];
  const files: ReturnType<typeof wholeFile>[] = [];
  const visit = (value: unknown, name: string): void => {
    if (typeof value === 'string') texts.push([name, value]);
    const { path, content, ...others } = tableOf(value);
    const isFile = typeof path === 'string' && (typeof content === 'string' || /delete|edit/i.test(tool));
    if (isFile)
      files.push(
        wholeFile({ path, status: /delete/i.test(tool) ? 'deleted' : 'added' }, Buffer.from(String(content ?? ''))),
      );
    for (const [key, inner] of Object.entries(isFile ? others : tableOf(value))) {
      texts.push(['names', key]);
      visit(inner, Array.isArray(value) ? name : key);
    }
  };
  visit(unwrapped(input), 'input');
  const outcome = await Inspection.run({ ...options, withPolicy: files.length > 0 }, async (inspection) => {
    for (const [name, text] of texts) await inspection.text(text, `the ${name} of ${tool}`);
    await inspection.changes(tool, only(files));
  });
  return decide([outcome], {
    tampering: guardedAmong(
      files.map(({ path }) => path),
      options,
    ),
  });
}
