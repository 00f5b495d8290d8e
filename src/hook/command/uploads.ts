// What curl and its kin would send.
import type { Word } from '../../code/shell/syntax.ts';
import { type Arguments, readArguments } from '../../code/shell/words.ts';
import { afterMark, type Content, knownTextOf, splitAt, stringOf, text, unknown } from './content.ts';
import { mayWriteMentioned, outputOf, type Program } from './programs.ts';
import type { Call } from './shell.ts';

/** A credential in one of these logs in at the server, which is what it is for. */
const LOGS_IN = /^\s*[\w-]*(?:auth|token|key|cookie|secret|signature|session)[\w-]*\s*:/i;

const CURL_DATA = ['-d', '--data', '--data-ascii', '--data-binary', '--json', '--data-urlencode', '--url-query'];
const CURL_TEXT = ['--data-raw', '--form-string', '-A', '--user-agent', '-e', '--referer'];
const CURL_OTHERS =
  `--variable -F --form -T --upload-file -H --header -K --config --url -o --output -u --user -X --request -b --cookie
  -c --cookie-jar -x --proxy -w --write-out -m --max-time -D --dump-header -E --cert -r -C -U --oauth2-bearer`.split(
    /\s+/,
  );

const CURL_LOGINS = ['-u', '--user', '-b', '--cookie', '--oauth2-bearer'];
/** Most addresses have no word this long, and then no rule is loaded for them. */
const MAY_HOLD_CREDENTIAL = /[\w-]{20}/;

function publishLogin({ program, shell }: Call, login: Content, addresses: readonly Content[]): void {
  shell.publish(`the login of ${program}`, login, 'argument', { logsInAt: addresses.map(knownTextOf) });
}

/** The host and the path of an address may be a credential in proper use, as a webhook's is. Its query is data. */
function publishAddress(call: Call, address: Content): void {
  const [place = address, , query = []] = splitAt(address, /\?/) ?? [];
  if (MAY_HOLD_CREDENTIAL.test(stringOf(place) ?? knownTextOf(place))) publishLogin(call, place, [address]);
  call.shell.publish(`the address that ${call.program} asks for`, query, 'argument');
}

function publishHeader(call: Call, header: Content, addresses: readonly Content[]): void {
  const { program, stdin, shell } = call;
  const file = afterMark(header, /@/);
  const headers = file ? (stringOf(shell.read(file, stdin)) ?? '').split('\n').map(text) : [header];
  for (const each of headers) {
    if (LOGS_IN.test(knownTextOf(each))) publishLogin(call, each, addresses);
    else shell.publish(`a header of ${program}`, each.length > 0 ? each : stdin, 'argument');
  }
}

/** `-T "{a,b}"` uploads both files. */
function curlFiles(name: Content): Content[] {
  const [, before = '', list, after = ''] = /^([^{]*)\{([^}]*)\}(.*)$/s.exec(knownTextOf(name)) ?? [];
  return list?.split(',').map((item) => text(before + item + after)) ?? [name];
}

const CURL_VALUED = [...CURL_DATA, ...CURL_TEXT, ...CURL_OTHERS].flatMap((name) =>
  name.startsWith('--') ? [name, `--expand-${name.slice(2)}`] : name,
);
/** A line of curl's settings: an option, perhaps without its dashes, and a value that is bare or in double quotes. */
const CONFIG_LINE = /^[ \t]*([^\s#=:][^\s=:]*)(?:[ \t=:]+(?:"((?:[^"\\\n]|\\.)*)|(\S+)))?/gm;
const CONFIG_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', v: '\v' };
const MAX_CONFIG_DEPTH = 4;

/** The arguments, with those that `-K` reads from files. */
function withConfigs(call: Call, args: readonly Word[], depth = 0): Word[] {
  const { stdin, shell } = call;
  const configs = readArguments(args, CURL_VALUED).options.filter(({ name }) => name === '-K' || name === '--config');
  const more = configs.flatMap(({ value }) => {
    const content = shell.read(shell.contentOf(value), stdin);
    const config = depth < MAX_CONFIG_DEPTH ? stringOf(content) : undefined;
    if (config === undefined) {
      const isUnknown = content.some(({ kind }) => kind === 'unknown');
      shell.publish('the options of curl', isUnknown ? content : unknown('a -K file that cannot be read here'), 'file');
      return [];
    }
    const words = [...config.matchAll(CONFIG_LINE)].flatMap(([, name = '', quoted, bare]) => [
      name.startsWith('-') ? name : `--${name}`,
      ...[quoted?.replace(/\\(.)/g, (_, letter: string) => CONFIG_ESCAPES[letter] ?? letter) ?? bare ?? []].flat(),
    ]);
    return withConfigs(
      call,
      words.map((word) => shell.wordOf(text(word))),
      depth + 1,
    );
  });
  return [...more, ...args];
}

/** `--variable` takes `name=text`, `name@file` or `%NAME`. The `--expand-` options then use it as `{{name}}`. */
function variablesOf({ stdin, shell }: Call, options: Arguments['options']): Map<string, Content> {
  const variables = new Map<string, Content>();
  for (const { value } of options.filter(({ name }) => name === '--variable')) {
    const content = shell.contentOf(value);
    const [before = content, mark, rest = []] = splitAt(content, /[=@]/) ?? [];
    const given = knownTextOf(before);
    const name = given.replace(/^%/, '');
    const imported = name === given ? [] : shell.variable(name).flat();
    variables.set(name, [...imported, ...(mark === '@' ? shell.read(rest, stdin) : rest)]);
  }
  return variables;
}

export const curl: Program = (call) => {
  const { args, stdin, shell } = call;
  const { options, operands } = readArguments(withConfigs(call, args), CURL_VALUED);
  const send = (option: string, content: Content): void => shell.publish(`the ${option} of curl`, content, 'file');
  const fileIn = (path: Content | undefined): Content | undefined => path && shell.read(path, stdin);
  const variables = variablesOf(call, options);
  const expanded = (content: Content): Content => [
    ...content,
    ...[...knownTextOf(content).matchAll(/\{\{(\w+)/g)].flatMap(([, name = '']) => [
      ...text('\n'),
      ...(variables.get(name) ?? []),
    ]),
  ];
  const urls = options.filter(({ name }) => /^--(?:expand-)?url$/.test(name)).map(({ value }) => value);
  const addresses = [...operands, ...urls].map((word) => shell.contentOf(word));
  for (const { name: given, value } of options) {
    const name = given.replace('--expand-', '--');
    const content = name === given ? shell.contentOf(value) : expanded(shell.contentOf(value));
    if (name === '--data-urlencode' || name === '--url-query') {
      const [, mark, rest] = splitAt(content, /[=@]/) ?? [];
      send(name, (mark === '@' && fileIn(rest)) || content);
    } else if (CURL_DATA.includes(name)) send(name, fileIn(afterMark(content, /@/)) ?? content);
    else if (name === '-F' || name === '--form') {
      const path = afterMark(splitAt(content, /=/)?.[2] ?? [], /[@<]"?/);
      send(name, fileIn(path && (splitAt(path, /[";]/)?.[0] ?? path)) ?? content);
    } else if (name === '-T' || name === '--upload-file') {
      for (const path of curlFiles(content)) send(name, knownTextOf(path) === '.' ? stdin : shell.read(path, stdin));
    } else if (CURL_TEXT.includes(name))
      shell.publish(`the ${name} of curl`, content, /form|data/.test(name) ? 'file' : 'argument');
    else if (name === '-H' || name === '--header') publishHeader(call, content, addresses);
    else if (CURL_LOGINS.includes(name)) publishLogin(call, content, addresses);
    else if (name === '--url') publishAddress(call, content);
    else if (name === '-o' || name === '--output') shell.write(shell.stringOf(value), outputOf('curl'), 'curl');
    else if (name === '-O' || name.startsWith('--remote-name')) shell.mayChangeFiles('curl');
  }
  for (const word of operands) publishAddress(call, shell.contentOf(word));
  return outputOf('curl');
};

const WGET_VALUED =
  '--post-data --body-data --post-file --body-file --header --password --http-password -O --output-document'.split(' ');

export const wget: Program = (call) => {
  const { args, stdin, shell } = call;
  const { options, operands } = readArguments(args, WGET_VALUED);
  const addresses = operands.map((word) => shell.contentOf(word));
  for (const { name, value } of options) {
    const content = shell.contentOf(value);
    if (/^--(?:post|body)-/.test(name)) {
      shell.publish(`the ${name} of wget`, name.endsWith('file') ? shell.read(content, stdin) : content, 'file');
    } else if (name === '--header') publishHeader(call, content, addresses);
    else if (name.endsWith('password')) publishLogin(call, content, addresses);
  }
  for (const address of addresses) publishAddress(call, address);
  const output = options.find(({ name }) => name === '-O' || name === '--output-document');
  if (!output) shell.mayChangeFiles('wget');
  else if (output.value?.literal !== '-') shell.write(shell.stringOf(output.value), outputOf('wget'), 'wget');
  return outputOf('wget');
};

/** After the address come items such as `name=text`, `name=@file`, `field@file` and `Header:value`. */
export const httpie: Program = (call) => {
  const { program, args, stdin, shell } = call;
  const { options, operands } = readArguments(args, ['-a', '--auth', '-A', '--auth-type', '-o', '--output', '--raw']);
  const contents = operands.map((word) => shell.contentOf(word));
  const [address = [], ...items] = /^[A-Z]+$/.test(knownTextOf(contents[0] ?? [])) ? contents.slice(1) : contents;
  const label = `the body that ${program} sends`;
  publishAddress(call, address);
  publishLogin(call, shell.contentOf(options.find(({ name }) => /^-a$|^--auth$/.test(name))?.value), [address]);
  for (const item of items) {
    const [, mark = '=', value = item] = splitAt(item, /:?=@|:=|==?|@|:/) ?? [];
    if (mark === ':') publishHeader(call, item, [address]);
    else shell.publish(label, mark.endsWith('@') ? shell.read(splitAt(value, /;type=/)?.[0] ?? value) : item, 'file');
  }
  shell.publish(label, [...stdin, ...shell.contentOf(options.find(({ name }) => name === '--raw')?.value)], 'file');
  if (options.some(({ name }) => /^-[od]$|^--(?:output|download)/.test(name))) {
    mayWriteMentioned(call);
    shell.mayChangeFiles(program);
  }
  return outputOf(program);
};

export const powershellClient: Program = (call) => {
  const { program, args, shell } = call;
  for (const [at, { literal = '' }] of args.entries()) {
    const content = shell.contentOf(args[at + 1]);
    if (/^https?:/i.test(knownTextOf(shell.contentOf(args[at])))) publishAddress(call, shell.contentOf(args[at]));
    if (/^-body$/i.test(literal)) shell.publish(`the -Body of ${program}`, content, 'file');
    if (/^-infile$/i.test(literal)) shell.publish(`the -InFile of ${program}`, shell.read(content), 'file');
    if (/^-outfile$/i.test(literal)) shell.mayChangeFiles(program);
  }
  return outputOf(program);
};

export const socketClient: Program = ({ program, stdin, shell }) => {
  shell.publish(`the input of ${program}`, stdin, 'file');
  return outputOf(program);
};
