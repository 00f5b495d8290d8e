import { embeddedIn } from '../../../../workflow/expression.ts';
import type { Node } from '../../../../workflow/yaml.ts';
import type { Job, Step, Weakness } from '../model.ts';
import { WORKFLOW } from '../rules.ts';
import { type Command, variablesIn } from '../shell.ts';
import { Scope, type Source, secretOf } from '../sources.ts';

/** Transformations that get a value past the masking of logs, as the last thing that a line does. */
const UNMASKS =
  /\|\s*(?:base64|base32|xxd|od|hexdump|rev|fold|openssl (?:enc|base64)|sed (?:-\w+ )?['"]s\/\.\/[^'"]{1,20}['"])(?![^|]{0,40} (?:-d\w*|-D|--decode|-r)\b)(?: [\w -]{1,40})?$/;
const PRINTS_ENVIRONMENT = /^(?:env|printenv|set|export -p)\s*[|>]/;
const WHOLE_CONTEXT = /secrets(?!\s*(?:\[|\.\s*\w))/i;
const SENDS = /\b(?:curl|wget)\b/;
const HEADER_OR_LOGIN = / (?:-H|--header|-u|--user)[ =]?(?:"[^"]*"|'[^']*'|(?:\$\{\{[^}]{0,200}\}\}|\S)+)/g;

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

function dump(step: Step, line: number, evidence: string, message: string, identity: string): Weakness {
  return { rule: WORKFLOW.secretDump, confidence: 'certain', message, path: step.path, line, evidence, identity };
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
function sentAway({ text, variables }: Command, step: Step): { names: string[]; host: string } | undefined {
  const host = /\bhttps?:\/\/([\w.-]+)(?![\w.$-])/.exec(text)?.[1]?.toLowerCase();
  if (!host || !SENDS.test(text) || /^(?:localhost|127\.)/.test(host)) return undefined;
  const payload = text.replace(HEADER_OR_LOGIN, '');
  const sources = [...step.scope.ofText(payload), ...variablesIn(payload).flatMap((name) => variables.get(name) ?? [])];
  const names = secretsIn(sources).filter((name) =>
    ISSUERS.some(([secret, issuer]) => secret.test(name) && !issuer.test(host)),
  );
  return names.length > 0 ? { names, host } : undefined;
}

const plainPath = (path: string): string => path.trim().replace(/^\.\//, '');

function uploadsOf({ steps }: Job): Set<string> {
  const uploads = steps.filter(({ action }) => action.name === 'actions/upload-artifact');
  return new Set(uploads.flatMap(({ node }) => node.get('with', 'path').text.split('\n').map(plainPath)));
}

function leak(command: Command, step: Step, uploads: ReadonlySet<string>): Weakness[] {
  const { text, line, sources } = command;
  const isEnvironment = PRINTS_ENVIRONMENT.test(text);
  if (!isEnvironment && sources.length === 0) return [];
  const names = secretsIn(isEnvironment ? step.scope.below('env') : sources);
  if (names.length === 0 || names.includes('*')) return [];
  const found = (some: string[], fate: string): Weakness[] => [
    dump(step, line, text, `The step ${fate}: ${some.join(', ')}.`, some.join()),
  ];
  const sent = sentAway(command, step);
  if (sent) return found(sent.names, `sends ${sent.host} a secret that belongs to another service`);
  if (!isEnvironment && !/^(?:echo|printf|printenv)\b/.test(text)) return [];
  if (UNMASKS.test(text)) return found(names, "prints a secret in a form that the log's masking misses");
  const file = />\s*["']?([\w./-]+)["']?$/.exec(text.slice(-300))?.[1];
  return file && uploads.has(plainPath(file))
    ? found(names, 'writes a secret to a file that is uploaded as an artifact')
    : [];
}

export function secretDumps(job: Job): Weakness[] {
  const uploads = uploadsOf(job);
  return [
    ...allSecrets(job),
    ...job.steps.flatMap((step) => step.commands.flatMap((command) => leak(command, step, uploads))),
  ];
}
