import type { TextPolicy } from '../../markdown/policy.ts';
import { sanitize, sanitizeLine } from '../../markdown/sanitize.ts';
import { refuseSecrets, SecretError } from '../../markdown/secrets.ts';
import { CUT_NOTE } from '../../markdown/writer.ts';
import { decodeText } from '../../text/decode.ts';
import { UserError } from '../../text/errors.ts';
import { REPOSITORY_NAME } from '../../text/repository.ts';
import { defineCommand, EXIT, type FlagValues } from '../command.ts';
import type { Io } from '../io.ts';
import { readPiped } from '../piped.ts';

/**
 * Well above the longest text that is read, in any encoding.
 * @limit Text piped to `sanitize` | An error.
 */
const MAX_BYTES = 4 * 1024 * 1024;

const FLAGS = {
  repo: { type: 'string', value: 'OWNER/NAME', help: "Keep links to this repository's files and releases" },
  'allow-host': { type: 'string', value: 'HOST', multiple: true, help: 'Keep https links to exactly this host' },
  'allow-issue': { type: 'string', value: 'NUMBER', multiple: true, help: 'Keep references to this issue' },
  line: { type: 'boolean', help: 'Give one line of at most 280 characters, safe in a workflow log' },
  inbound: { type: 'boolean', help: "Give only what a reader sees of a stranger's text" },
  author: {
    type: 'string',
    value: 'LOGIN',
    help: 'With --inbound: fence the text under a heading that names its author',
  },
  role: { type: 'string', value: 'ROLE', default: 'outsider', help: "With --author: the author's role" },
  hidden: { type: 'boolean', help: 'With --inbound: give what a reader does not see instead' },
  config: { type: 'string', value: 'FILE', help: 'Also refuse the [[scan.secrets]] shapes of this settings file' },
} as const;

type Flags = FlagValues<typeof FLAGS>;

function checked(flag: string, value: string, shape: RegExp, example: string): string {
  if (shape.test(value)) return value;
  throw new UserError(`"${value}" is not a valid --${flag}.`, `Write it like this: --${flag} ${example}`);
}

async function shapesIn(config: string, { cwd }: Io): Promise<TextPolicy['secrets']> {
  const [{ loadScanSettings }, { configFiles }] = await Promise.all([
    import('../../scan/settings.ts'),
    import('../report/flags.ts'),
  ]);
  return (await loadScanSettings(configFiles(config, cwd))).shapes;
}

async function policyOf(flags: Flags, io: Io): Promise<TextPolicy> {
  return {
    secrets: flags.config === undefined ? undefined : await shapesIn(flags.config, io),
    repository: flags.repo === undefined ? undefined : checked('repo', flags.repo, REPOSITORY_NAME, 'owner/name'),
    serverUrl: io.env.GITHUB_SERVER_URL || undefined,
    allowedHosts: flags['allow-host']?.map((host) => checked('allow-host', host, /^[a-z0-9.-]+$/i, 'docs.example.com')),
    issues: flags['allow-issue']?.map((number) => Number(checked('allow-issue', number, /^\d+$/, '12'))),
  };
}

function checkDirection({ inbound, line, author, hidden }: Flags): void {
  if (!inbound && (hidden || author !== undefined)) throw new UserError('--author and --hidden need --inbound.');
  if (inbound && line) throw new UserError('--line is for text going out, so it cannot be used with --inbound.');
  if (hidden && author !== undefined) throw new UserError('--hidden and --author cannot be used together.');
}

function print(text: string, io: Io): void {
  if (text !== '') io.stdout.write(`${text}\n`);
}

function runOutbound(text: string, flags: Flags, policy: TextPolicy, io: Io): number {
  const safe = flags.line ? sanitizeLine(text, policy) : sanitize(text, policy);
  if (safe.endsWith(CUT_NOTE) && !text.includes(CUT_NOTE))
    io.stderr.write('warning: The text was cut to fit a comment.\n');
  print(safe, io);
  return EXIT.passed;
}

async function runInbound(
  text: string,
  { author, role, hidden }: Flags,
  { secrets }: TextPolicy,
  io: Io,
): Promise<number> {
  const { quoteInbound, readInbound } = await import('../../markdown/inbound.ts');
  const page = readInbound(text);
  for (const view of new Set([text, page.visible])) refuseSecrets([view], secrets);
  if (author === undefined) print(hidden ? page.hidden : page.visible, io);
  else print(quoteInbound({ text, author, role }, { secrets }), io);
  if (page.complete) return EXIT.passed;
  io.stderr.write(
    'error: The text is too long or too deeply nested to tell what a reader sees. Only its start was read.\n',
  );
  return EXIT.undecided;
}

export default defineCommand({
  flags: FLAGS,
  examples: [
    'sallyport sanitize --repo owner/name --allow-host docs.example.com < answer.md',
    'sallyport sanitize --inbound < issue.md',
  ],
  async run(flags, _operands, io) {
    checkDirection(flags);
    const policy = await policyOf(flags, io);
    const text = decodeText(await readPiped(io.stdin, MAX_BYTES, 'Split the text, or attach it as a file.'));
    try {
      return flags.inbound ? await runInbound(text, flags, policy, io) : runOutbound(text, flags, policy, io);
    } catch (error) {
      if (!(error instanceof SecretError)) throw error;
      io.stderr.write(`${error.message}\n${error.advice}\n`);
      return EXIT.blocked;
    }
  },
});
