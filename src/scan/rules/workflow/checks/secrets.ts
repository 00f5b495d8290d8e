import { type Command, plainPath, type Write } from '../../../../workflow/commands.ts';
import { embeddedIn } from '../../../../workflow/expression.ts';
import type { Job, Step } from '../../../../workflow/model.ts';
import { Scope, type Source, secretOf } from '../../../../workflow/sources.ts';
import type { Node } from '../../../../workflow/yaml.ts';
import { WORKFLOW } from '../rules.ts';
import type { Weakness } from '../weakness.ts';
import { anyOf, type Check } from './check.ts';

/** Programs that get a value past the masking of logs. */
const ENCODERS = ['base64', 'base32', 'xxd', 'od', 'hexdump', 'rev', 'fold', 'openssl', 'sed'];
/** Two of them encode only when asked to. */
const ENCODING_USE = /^(?:openssl (?:enc|base64)|sed (?:-\w+ )?s\/\.\/|(?!openssl|sed))/;
const UPLOAD = 'actions/upload-artifact';
const SENDERS = ['curl', 'wget'];
const NAMES_A_WAY_OUT = new RegExp(`\\b(?:${[...ENCODERS, ...SENDERS].join('|')})\\b`);
const DECODES = /^(?:-d\w*|-D|--decode|-r)$/;
const PRINTER = /^(?:echo|printf|printenv|env|set|export|cat)$/;
const WHOLE_CONTEXT = /secrets(?!\s*(?:\[|\.\s*\w))/i;
const HEADER_OR_LOGIN = /^(?:-\w*[Hu]|--header|--user)$/;
const JOINED_HEADER_OR_LOGIN = /^(?:-[Hu].|--header=|--user=)/;

/** Credentials that have one rightful receiver. */
const ISSUERS: readonly [RegExp, RegExp][] = [
  [/^(?:GITHUB_TOKEN|GH_TOKEN|GH_PAT)$/, /github|ghcr|coveralls/],
  [/^(?:NPM|NODE_AUTH)_/, /npm|github/],
  [/^(?:PYPI|TWINE)_/, /pypi/],
  [/^AWS_(?:SECRET|ACCESS|SESSION)/, /amazon|aws/],
  [/^DOCKER(?:HUB|_HUB)?_(?:TOKEN|PASSWORD)/, /docker/],
  [/^(?:CARGO_REGISTRY|CRATES_IO)_/, /crates/],
  [/^(?:OPENAI|ANTHROPIC)_API_KEY/, /openai|anthropic|azure/],
  [/(?:SSH|GPG|SIGNING|DEPLOY)_(?:PRIVATE_)?KEY$/, /^$/],
];

function leak({ path }: Step, { line, evidence }: Command, names: readonly string[], fate: string): Weakness[] {
  if (names.length === 0 || names.includes('*')) return [];
  const message = `The step ${fate}: ${names.join(', ')}.`;
  return [{ rule: WORKFLOW.secretDump, confidence: 'certain', message, path, line, evidence, identity: names.join() }];
}

const secretsIn = (sources: readonly Source[]): string[] => [
  ...new Set(sources.flatMap((source) => (source.reshaped ? [] : (secretOf(source) ?? [])))),
];

/** Places that name the whole `secrets` context. `secrets[name]` picks one, and is not among them. */
function wholeContextIn(node: Node): { line: number; evidence: string }[] {
  return node.scalars().flatMap((scalar) =>
    (WHOLE_CONTEXT.test(scalar.text) ? embeddedIn(scalar.text) : []).flatMap(({ code }, index) => {
      if (!WHOLE_CONTEXT.test(code)) return [];
      const isAll = new Scope().ofCode(code).some((source) => secretOf(source) === '*');
      return isAll ? [{ line: scalar.lineOfExpression(index), evidence: `\${{ ${code} }}` }] : [];
    }),
  );
}

function allSecrets(job: Job): Weakness[] {
  const { path, root } = job.workflow;
  const message = 'Every secret of the repository is handed over at once.';
  const at = (file: string, node: Node, confidence: Weakness['confidence']): Weakness[] =>
    wholeContextIn(node).map((place) => ({
      rule: WORKFLOW.secretDump,
      confidence,
      message,
      path: file,
      ...place,
      identity: '*',
    }));
  return [
    ...[root.get('env'), job.node.get('env')].flatMap((node) => at(path, node, 'certain')),
    ...at(path, job.node.get('secrets'), 'suspect'),
    ...job.steps.flatMap(({ node, path: file, action }) => {
      // Some actions exist to turn secrets into variables or files.
      const isScript = action.name === '' || action.name === 'actions/github-script';
      return ['run', 'env', 'with'].flatMap((key) => at(file, node.get(key), isScript ? 'certain' : 'suspect'));
    }),
  ];
}

/** A header or a login is how a client signs in; a secret in the body or the address is being handed over. */
function sentAway(command: Command, step: Step): Weakness[] {
  const { program, args, argumentSources, sources, text } = command;
  const host = /\bhttps?:\/\/([\w.-]+)(?![\w.$%-])/.exec(text)?.[1]?.toLowerCase();
  if (!host || !SENDERS.includes(program) || /^(?:localhost|127\.)/.test(host)) return [];
  const isLogin = (at: number): boolean =>
    HEADER_OR_LOGIN.test(args[at - 1] ?? '') || JOINED_HEADER_OR_LOGIN.test(args[at] ?? '');
  const inArguments = secretsIn(argumentSources.flat());
  const piped = secretsIn(sources).filter((name) => !inArguments.includes(name));
  const names = [...secretsIn(argumentSources.filter((_, at) => !isLogin(at)).flat()), ...piped].filter((name) =>
    ISSUERS.some(([secret, issuer]) => secret.test(name) && !issuer.test(host)),
  );
  return leak(step, command, names, `sends ${host} a secret that belongs to another service`);
}

function uploadsOf({ steps }: Job): Set<string> {
  const uploads = steps.filter(({ action }) => action.name === UPLOAD);
  return new Set(uploads.flatMap(({ node }) => node.get('with', 'path').text.split('\n').map(plainPath)));
}

const encodes = ({ program, text, args }: Command): boolean =>
  ENCODERS.includes(program) && ENCODING_USE.test(text) && !args.some((arg) => DECODES.test(arg));

function printed({ file, lines }: Write, step: Step, uploads: ReadonlySet<string>): Weakness[] {
  return lines.flatMap(({ sources, first, last }) => {
    // Another program's answer does not hold the secret that it was given.
    if (!first || !last || !(PRINTER.test(first.program) || encodes(first))) return [];
    const names = secretsIn(sources);
    if (file === undefined)
      return encodes(last) ? leak(step, first, names, "prints a secret in a form that the log's masking misses") : [];
    return uploads.has(plainPath(file))
      ? leak(step, first, names, 'writes a secret to a file that is uploaded as an artifact')
      : [];
  });
}

function findDumps(job: Job): Weakness[] {
  const uploads = uploadsOf(job);
  const holders = job.steps.filter(
    ({ script }) =>
      (uploads.size > 0 || NAMES_A_WAY_OUT.test(script.node.text)) &&
      script.isGiven((source) => secretOf(source) !== undefined),
  );
  return [
    ...allSecrets(job),
    ...holders.flatMap((step) => [
      ...step.script.commands.flatMap((command) => sentAway(command, step)),
      ...step.script.writes.flatMap((write) => printed(write, step, uploads)),
    ]),
  ];
}

const LETS_OUT = anyOf(NAMES_A_WAY_OUT, UPLOAD);

export const secretDumps: Check = {
  applies: ({ text, sources }) => {
    const names = sources.flatMap((source) => secretOf(source) ?? []);
    return names.includes('*') || (names.length > 0 && LETS_OUT.test(text));
  },
  find: findDumps,
};
