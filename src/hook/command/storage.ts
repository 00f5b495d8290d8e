// What the clients of cloud storage would upload.
import { type Arguments, readArguments } from '../../code/shell/words.ts';
import { type Content, INEXACT, stringOf, text } from './content.ts';
import { type Copy, FILTER_OPTIONS, filtered, isRemote, publishCopy, valuesOf } from './copies.ts';
import { expandGlob } from './glob.ts';
import type { STORAGE_CLIENTS } from './names.ts';
import type { Call, Shell } from './shell.ts';
import { type Filter, filtersOfExpression, ignoredBy } from './storage-filters.ts';

interface Request extends Pick<Call, 'shell' | 'stdin'> {
  options: Arguments['options'];
  /** Those after the subcommand. */
  operands: Content[];
}

/** Gives nothing for a download, or a copy between local folders. */
type Upload = (request: Request) => Copy | undefined;

interface Client {
  /** Options that take a value. */
  valued: string;
  /** By the words of the subcommand. */
  uploads: [RegExp, Upload][];
  /** Subcommands that touch no file of this machine. */
  remoteOnly: RegExp;
}

const has = ({ options }: Request, ...names: string[]): boolean => options.some(({ name }) => names.includes(name));

const contentsOf = ({ shell, options }: Request, ...names: string[]): Content[] =>
  options.flatMap(({ name, value }) => (names.includes(name) ? [shell.contentOf(value)] : []));

/** The operands before the remote one. What follows that is the value of an option that is not listed here. */
function sourcesOf({ operands }: Request): Content[] | undefined {
  const at = operands.findLastIndex(isRemote);
  if (at >= 0) return at > 0 ? operands.slice(0, at) : undefined;
  const isUnknown = operands.at(-1)?.some(({ kind }) => kind === 'unknown' || kind === 'unset');
  return isUnknown ? operands.slice(0, -1) : undefined;
}

/** Google's clients and Azure's expand wildcards themselves. */
function expanded(shell: Shell, sources: readonly Content[]): Content[] {
  const { cwd } = shell.scope;
  return sources.flatMap((source) => {
    const glob = stringOf(source);
    return cwd && glob && /[*?[]/.test(glob) && !isRemote(source) ? expandGlob(glob, cwd, shell).map(text) : [source];
  });
}

const awsCopy: Upload = (request) => {
  const { shell, options } = request;
  const filters = options
    .filter(({ name }) => name === '--include' || name === '--exclude')
    .map(({ name, value }): Filter => ({ isIncluded: name === '--include', pattern: shell.stringOf(value) }));
  const sources = sourcesOf(request);
  return sources && { sources, ignored: ignoredBy(filters) };
};

const googleCopy: Upload = (request) => {
  const { shell, stdin, operands } = request;
  const listed = (): Content[] => stringOf(stdin)?.split('\n').filter(Boolean).map(text) ?? [stdin];
  const isListed = has(request, '-I', '--read-paths-from-stdin');
  const sources = sourcesOf(isListed ? { ...request, operands: [...listed(), ...operands] } : request);
  return sources && { sources: expanded(shell, sources) };
};

const googleSync: Upload = (request) => {
  const { shell, options } = request;
  // Here `-n` is a dry run, and gcloud also takes commas between expressions.
  const sources = has(request, '-n') ? [] : sourcesOf(request);
  const expressions = valuesOf(shell, options, '-x', '-y', '--exclude').flatMap((value) => value.split(','));
  return sources && { sources, ignored: ignoredBy(expressions.flatMap(filtersOfExpression)) };
};

const gcloudSync: Upload = (request) =>
  googleSync({ ...request, options: request.options.filter(({ name }) => name !== '-n') });

const azureUpload: Upload = (request) => {
  const { shell, options } = request;
  const sources = contentsOf(request, '-f', '--file', '-s', '--source');
  if (contentsOf(request, '-d', '--destination').length > 0 && sources.every(isRemote)) return undefined;
  shell.publish('the --data of az', contentsOf(request, '--data').flat(), 'file');
  const only = valuesOf(shell, options, '--pattern').map((pattern): Filter => ({ isIncluded: true, pattern }));
  const others = valuesOf(shell, options, '--exclude-pattern', '--exclude-path').flatMap((value) => value.split(';'));
  const excluded = [...only.map(() => '*'), ...others].map((pattern): Filter => ({ isIncluded: false, pattern }));
  return { sources: expanded(shell, sources), ignored: ignoredBy([...excluded, ...only]) };
};

const rcloneCopy: Upload = (request) => {
  const sources = has(request, '-n') ? [] : sourcesOf(request);
  return sources && filtered(request.shell, request.options, sources);
};

const CLIENTS: Record<(typeof STORAGE_CLIENTS)[number], Client> = {
  aws: {
    valued: `--profile --region --endpoint-url --output --ca-bundle --cli-read-timeout --cli-connect-timeout --include
      --exclude --acl --body --cache-control --content-type --metadata --storage-class --sse-c-key --sse-kms-key-id`,
    uploads: [
      [/^s3 (?:cp|mv|sync) /, awsCopy],
      [/^s3api (?:put-object|upload-part) /, (request) => ({ sources: contentsOf(request, '--body') })],
    ],
    remoteOnly: /^s3 (?:ls|mb|rb|rm) /,
  },
  gsutil: {
    valued: '-h -i -o -u -a -j -L -s -x -y -z',
    uploads: [
      [/^(?:cp|mv) /, googleCopy],
      [/^rsync /, googleSync],
    ],
    remoteOnly: /^(?:ls|mb|rb|rm) /,
  },
  gcloud: {
    valued:
      '--project --account --configuration --verbosity -x --exclude --cache-control --content-type -a -j -L -s -z',
    uploads: [
      [/^(?:alpha |beta )?storage (?:cp|mv) /, googleCopy],
      [/^(?:alpha |beta )?storage rsync /, gcloudSync],
    ],
    remoteOnly: /^storage (?:ls|rm|buckets) /,
  },
  az: {
    valued: '-f --file -s --source -d --destination --data --pattern --exclude-pattern --exclude-path',
    uploads: [[/^storage (?:(?:\w+ ){1,2}(?:upload(?:-batch)?|sync)|copy) /, azureUpload]],
    remoteOnly: /^storage \w+ (?:create|list|delete(?:-batch)?) /,
  },
  rclone: {
    valued: `${FILTER_OPTIONS} --filter-from --config --bwlimit --transfers --checkers --log-file --backup-dir --header
      --header-upload --s3-endpoint`,
    uploads: [
      [/^(?:(?:copy|move)(?:to)?|sync|bisync) /, rcloneCopy],
      [/^rcat /, () => ({ sources: [text('-')] })],
    ],
    remoteOnly: /^(?:ls[dfl]?|lsjson|size) /,
  },
};

const isClient = (name: string): name is keyof typeof CLIENTS => Object.hasOwn(CLIENTS, name);

/** Whether the client leaves this machine's files as they are. */
function follow(call: Call, { valued, uploads, remoteOnly }: Client): boolean {
  const { args, stdin, shell } = call;
  const { options, operands } = readArguments(args, valued.split(/\s+/));
  const words = operands.map((word) => `${shell.stringOf(word)} `).join('');
  const [pattern, upload] = uploads.find(([subcommand]) => subcommand.test(words)) ?? [];
  if (!pattern || !upload) return remoteOnly.test(words);
  const rest = operands.slice((pattern.exec(words)?.[0] ?? '').split(' ').length - 1);
  const request = { shell, stdin, options, operands: rest.map((word) => shell.contentOf(word)) };
  if (has(request, '--dryrun', '--dry-run', '--help')) return true;
  const copy = upload(request);
  if (copy) publishCopy(call, copy);
  return copy !== undefined;
}

/**
 * Notes what a client would upload, if this call is one or starts one, as `aws-vault exec` does. It gives the output of
 * a client that changes no file here.
 */
export function publishToStorage(call: Call): Content | undefined {
  const { program, args } = call;
  if (isClient(program)) return follow(call, CLIENTS[program]) ? [INEXACT] : undefined;
  for (const [at, { literal = '' }] of args.entries()) {
    if (isClient(literal)) follow({ ...call, program: literal, args: args.slice(at + 1) }, CLIENTS[literal]);
  }
  return undefined;
}
