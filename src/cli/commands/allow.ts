import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { checkRepository } from '../../check/check.ts';
import { type NewException, withExceptions } from '../../config/add-exceptions.ts';
import { parseSettings } from '../../config/schema.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import { checkoutAround } from '../../git/checkout.ts';
import { scanWatched } from '../../library/scan.ts';
import { readOptionalText } from '../../read/text.ts';
import { compileExceptions } from '../../scan/exceptions.ts';
import type { Finding } from '../../scan/finding.ts';
import { UserError } from '../../text/errors.ts';
import { logLine } from '../../text/log.ts';
import { counted } from '../../text/words.ts';
import { defineCommand, EXIT, type FlagValues } from '../command.ts';
import type { Io } from '../io.ts';
import { ownCodeBelow } from '../own-code.ts';
import { scopeFlags } from '../report/flags.ts';

const FLAGS = {
  all: { type: 'boolean', help: "All of today's findings, in the files that git does not ignore" },
  blocking: { type: 'boolean', help: 'With --all, only the findings that block' },
  reason: { type: 'string', value: 'TEXT', help: 'Why they are safe, for whoever reads the settings next' },
  rule: {
    type: 'string',
    value: 'ID',
    help: 'The rule of a finding that a scan here cannot see, such as one in a patch',
  },
  ...scopeFlags,
  config: { type: 'string', value: 'FILE', help: `Write to this file, not to ${CONFIG_PATH}` },
} as const;

type Flags = FlagValues<typeof FLAGS>;
type Found = Pick<Finding, 'rule' | 'fingerprint' | 'file' | 'path'>;

/** The places where findings are sought, cheapest first. */
async function* searches(flags: Flags, root: string, io: Io): AsyncGenerator<Finding[]> {
  const { git, staged, tracked, exclude, all, config } = flags;
  const scan = async (scope: Parameters<typeof scanWatched>[0]): Promise<Finding[]> =>
    (await scanWatched({ ...scope, exclude, config, cwd: root, env: io.env }, (changes) => changes)).findings;
  if (git !== undefined || staged) return yield await scan({ git, staged });
  const isCheckout = checkoutAround(root) !== undefined;
  // An ignored file such as .env holds real secrets, which must still block if it is ever committed.
  yield await scan({ paths: ['.'], tracked, unignored: all && isCheckout, ownCode: await ownCodeBelow([root], io) });
  const { findings } = (await checkRepository(root, { settings: async () => undefined })).report;
  yield findings.filter(({ rule, confidence }) => !all || (confidence === 'certain' && rule.startsWith('workflow/')));
  if (all || !isCheckout) return;
  yield await scan({ staged: true });
  yield await scan({ git: 'HEAD' }).catch(() => []);
}

async function findingsFor(fingerprints: string[], flags: Flags, root: string, io: Io): Promise<Found[]> {
  const { all, blocking, rule } = flags;
  if (rule !== undefined) return fingerprints.map((fingerprint) => ({ rule, fingerprint, file: '' }));
  if (!all && fingerprints.length === 0) return [];
  const found = new Map<string, Finding>();
  const isWanted = ({ fingerprint, confidence }: Finding): boolean =>
    all ? !blocking || confidence === 'certain' : fingerprints.includes(fingerprint);
  for await (const findings of searches(flags, root, io)) {
    for (const finding of findings.filter(isWanted)) found.set(finding.fingerprint, finding);
    if (!all && found.size === fingerprints.length) break;
  }
  const missing = fingerprints.filter((fingerprint) => !found.has(fingerprint));
  if (missing.length === 0) return [...found.values()];
  throw new UserError(
    `No finding here has the fingerprint ${missing.join(' or ')}, so nothing was written.`,
    'Check it against the report. For a finding elsewhere, add --git RANGE, or name its rule with --rule.',
  );
}

function fingerprintsIn(operands: readonly string[], { all, rule }: Flags): string[] {
  if (Boolean(all) === operands.length > 0 || (all && rule !== undefined)) {
    throw new UserError('Name some fingerprints, or give --all.', 'Each finding of "sallyport scan" ends in one.');
  }
  // What is not shaped like a fingerprint may be the secret itself, and stays out of the log.
  if (operands.every((text) => /^[\da-f]{16}$/i.test(text)))
    return [...new Set(operands.map((text) => text.toLowerCase()))];
  throw new UserError('A fingerprint has 16 hexadecimal digits.', 'Copy it from the last line of the finding.');
}

export default defineCommand({
  operands: '[FINGERPRINT...]',
  flags: FLAGS,
  examples: [
    'sallyport allow 3f1c9a07d2b45e68 --reason "A revoked key that the tests use"',
    'sallyport allow --all --reason "Read when we adopted Sallyport"',
  ],
  async run(flags, operands, io) {
    const fingerprints = fingerprintsIn(operands, flags);
    const reason = flags.reason?.replace(/\s+/g, ' ').trim();
    if (!reason) throw new UserError('An exception needs a reason.', 'Add --reason "WHY IT IS SAFE".');
    const root = checkoutAround(io.cwd) ?? io.cwd;
    const location = flags.config === undefined ? join(root, CONFIG_PATH) : resolve(io.cwd, flags.config);
    const name = relative(io.cwd, location);
    const text = readOptionalText(location, { name }) ?? '';
    const { exceptions, secrets: shapes } = parseSettings(text, name).scan;
    const known = await compileExceptions(exceptions, name, shapes);
    const sought = fingerprints.filter((wanted) => !exceptions.some(({ fingerprint }) => fingerprint === wanted));
    // The scan needs the settings for the project's own shapes of secret.
    const scope = { ...flags, config: text === '' ? undefined : location };
    const added = (await findingsFor(sought, scope, root, io))
      .filter((finding) => !known.cover(finding))
      .map(({ rule, fingerprint, path }): NewException => ({ rule, fingerprint, reason, place: path }));
    if (added.length === 0) {
      io.stdout.write(`Nothing to add: no such finding is left without an exception in ${logLine(name)}.\n`);
      if (flags.all && flags.git === undefined)
        io.stdout.write('Files that git ignores were left out. "sallyport scan --tracked" skips them too.\n');
      return EXIT.passed;
    }
    // Refuses a rule that does not exist, before it can break the settings.
    await compileExceptions(added, name, shapes);
    const updated = withExceptions(text, added, name);
    mkdirSync(dirname(location), { recursive: true });
    writeFileSync(location, updated);
    const lines = [
      ...added.map(({ rule, fingerprint, place = '' }) => `  ${fingerprint}  ${rule}  ${place}`.trimEnd()),
      `Added ${counted(added.length, 'exception')} to ${name}. Read them, and replace any secret that is real.`,
      location === join(root, CONFIG_PATH)
        ? `They apply to changes once they are on the default branch, and to files with: sallyport scan --config ${name}`
        : 'They apply at once wherever that file is read.',
    ];
    io.stdout.write(`${lines.map(logLine).join('\n')}\n`);
    return EXIT.passed;
  },
});
