import { lazy } from '../../text/memo.ts';
import type { Row } from '../catalogue/calls.ts';
import * as ir from '../ir.ts';
import { type Lower, lowerWith, type Syntax } from '../syntax.ts';
import type { Language } from './language.ts';

// PowerShell ignores case, so names are lowered. Its cmdlets are in the catalogue of commands.
const CALLS: Row[] = [
  ['env: environment.getenvironmentvariables', 'environment'],
  ['environment.getenvironmentvariable', 'variable'],
  ['file.{readalltext,readallbytes,readalllines,openread}', 'read'],
  [
    'webrequest.create httpwebrequest.create *.{downloadstring,downloaddata,uploadstring,uploaddata,uploadvalues}',
    'request',
  ],
  ['net.webclient http.httpclient mail.smtpclient msxml2.{xmlhttp,serverxmlhttp} winhttp.winhttprequest.5.1', 'client'],
  ['sockets.{tcpclient,udpclient}', 'socket'],
  ['sockets.tcplistener', 'listen'],
  ['dns.{gethostaddresses,gethostentry}', 'lookup'],
  ['*.downloadfile', 'download', 1],
  ['scriptblock.create assembly.load *.{invokescript,addscript,newscriptblock}', 'evaluate'],
  ['process.start', 'shell'],
  ['file.{writealltext,writeallbytes,appendalltext}', 'write'],
  ['directory.delete', 'remove'],
  ['convert.{frombase64string,fromhexstring}', 'decode'],
  ['path.gettemppath', 'temp'],
  ['path.combine', 'path'],
  ['*.{getstring,getbytes} io.{streamreader,streamwriter}', 'same'],
  ['*.read', 'into'],
];

function variableOf(written: string): ir.Expr {
  const name = written.replace(/^[$@]\{?|\}$/g, '').replace(/^(?:script|global|local|using):/i, '');
  if (/^env:/i.test(name)) return ir.member(ir.name('env:'), name.slice(4).toUpperCase());
  const known = { home: '~', profile: '~/profile.ps1', true: 'true', psscriptroot: '.' }[name.toLowerCase()];
  return typeof known === 'string' ? ir.text(known) : ir.name(`$${name.toLowerCase().replace(/^psitem$/, '_')}`);
}

/** Text with variables in it, as a bare argument is. The grammar trips over a path such as `$env:TEMP\a.exe`. */
function bareOf(written: string): ir.Expr {
  const pieces = written.replace(/["']/g, '').split(/(\$\{[^}]+\}|\$(?:\w+:)?\w+)/);
  return ir.concat(pieces.map((piece, at) => (at % 2 === 0 ? ir.text(piece) : variableOf(piece))));
}

function expandableOf(node: Syntax, lower: Lower): ir.Expr {
  const quotes = node.text[0] === '@' ? 2 : 1;
  const literal = (from: number, to: number): ir.Expr =>
    ir.text(
      node.text.slice(from - node.start, to - node.start).replace(/`(.)/g, (_, one) => (one === 'n' ? '\n' : one)),
    );
  let done = node.start + quotes;
  const parts = node.children.flatMap((child) => {
    const before = literal(done, child.start);
    done = child.end;
    return [before, lower(child)];
  });
  return ir.concat([...parts, literal(done, node.end - quotes)]);
}

const typeOf = (written: string): ir.Expr =>
  ir.dotted(
    written
      .toLowerCase()
      .replace(/^\[|\]$/g, '')
      .replace(/^system\./, '')
      .split('.'),
  );

function commandOf(node: Syntax, lower: Lower): ir.Expr {
  const groups: Syntax[][] = [[]];
  const redirections: Syntax[] = [];
  for (const element of node.field('command_elements')?.children ?? []) {
    if (element.type === 'redirection') redirections.push(element);
    else if (element.type === 'command_argument_sep' || element.type === 'argument_list')
      groups.push(element.type === 'argument_list' ? [element] : []);
    else groups.at(-1)?.push(element);
  }
  const wordOf = (group: Syntax[]): ir.Entry => {
    const written = node.text.slice((group[0]?.start ?? 0) - node.start, (group.at(-1)?.end ?? 0) - node.start);
    const isBare = /^[^("'@{[]/.test(written) && (written[0] !== '$' || /^[\w${}:]+[\\/]/.test(written));
    if (isBare) return { value: written.includes('$') ? bareOf(written) : ir.text(written) };
    return { value: ir.concat(group.map(lower)), spread: /^@\w/.test(written) };
  };
  const elements = node.field('command_elements');
  const [program, ...parsed] = [node.fields('command_name'), ...groups].filter((group) => group.length > 0).map(wordOf);
  const isMisread = elements && elements.all('ERROR').length > 0 && !/[({]/.test(elements.text);
  const args = isMisread
    ? ir.positional(elements.text.match(/(?:"[^"]*"|'[^']*'|[^\s`])+/g)?.map(bareOf) ?? [])
    : parsed;
  if (!program) return ir.NOTHING;
  if (/^new-object\b/i.test(node.text)) {
    const [type, ...rest] = args.filter(({ value }) => value.kind !== 'text' || value.value[0] !== '-');
    const given = rest.map(({ value }) => ({ value, spread: true }));
    if (type?.value.kind === 'text') return ir.call(typeOf(type.value.value), given, node.start, true);
  }
  const started: ir.Expr = {
    kind: 'command',
    words: [...(node.text[0] === '.' && node.text[1] === ' ' ? [{ value: ir.text('.') }] : []), program, ...args],
    at: node.start,
  };
  const target = redirections.find(({ text }) => text[0] === '>')?.child('redirected_file_name');
  return target
    ? ir.statements([ir.pipe([started, ir.command([ir.text('tee'), bareOf(target.text.trim())], node.start)])])
    : started;
}

function functionOf(node: Syntax, lower: Lower): ir.FunctionExpr {
  const block = node.child('script_block');
  const declaration =
    node.child('function_parameter_declaration') ?? node.child('param_block') ?? block?.child('param_block');
  const params = (declaration?.all('script_parameter') ?? []).map((param) => ({
    target: lower(param.child('variable')),
    fallback: param.child('script_parameter_default') && lower(param.child('script_parameter_default')),
  }));
  const name = node.child('function_name')?.text.toLowerCase();
  return { kind: 'function', name, params, body: lower(block), start: node.start, end: node.end };
}

function operationOf(node: Syntax, lower: Lower): ir.Expr {
  const [left, right] = [node.children[0], node.children.at(-1)];
  if (!left || !right || left === right) return lower(left);
  const operator = node.text
    .slice(left.end - node.start, right.start - node.start)
    .trim()
    .toLowerCase();
  if (operator === '-f')
    return ir.call(ir.member(lower(left), 'format'), [{ value: lower(right), spread: true }], node.start);
  if (/^-[ic]?(?:join|replace|split)$/.test(operator))
    return ir.method(lower(left), operator.slice(1), [lower(right)], node.start);
  if (operator.startsWith('-not')) return ir.test([lower(left), lower(right)], true);
  return ir.binary(operator === '-bxor' ? '^' : operator, lower(left), lower(right), node.start);
}

const OPERATIONS = ['logical', 'bitwise', 'comparison', 'additive', 'multiplicative', 'format', 'range']
  .flatMap((level) => [`${level}_expression`, `${level}_argument_expression`])
  .join(' ');

const lowerer = lazy(() =>
  lowerWith({
    statement_list: (node, lower) => ir.output(node.children.map(lower)),
    'pipeline pipeline_chain': (node, lower) =>
      node.children.length === 1
        ? lower(node.children[0])
        : (node.type === 'pipeline' ? ir.output : ir.pipe)(node.children.map(lower)),
    variable: (node) => variableOf(node.text),
    'integer_literal simple_name': (node) => ir.text(node.text),
    verbatim_string_characters: (node) => ir.text(node.text.slice(1, -1).replaceAll("''", "'")),
    verbatim_here_string_characters: (node) => ir.text(node.text.slice(2, -2)),
    'expandable_string_literal expandable_here_string_literal': expandableOf,
    type_literal: (node) => typeOf(node.text),
    'array_literal_expression argument_expression_list': (node, lower) =>
      node.children.length === 1 ? lower(node.children[0]) : ir.list(node.children.map(lower)),
    array_expression: (node, lower) =>
      ir.collection((node.children[0]?.children ?? []).map((one) => ({ value: lower(one), spread: true }))),
    hash_literal_expression: (node, lower) =>
      ir.collection(
        node.all('hash_entry').map(({ children: [key, value] }) => ({
          key: ir.text(key?.text.replace(/["']/g, '').toLowerCase() ?? ''),
          value: lower(value),
        })),
      ),
    member_access: (node, lower) =>
      ir.member(lower(node.children[0]), node.child('member_name')?.text.toLowerCase() ?? ''),
    element_access: ({ children: [object, index] }, lower) =>
      index?.text.includes('..') ? lower(object) : ir.member(lower(object), lower(index)),
    invokation_expression: (node, lower) => {
      const args = node.child('argument_list')?.children[0]?.children.map(lower) ?? [];
      const [receiver, name = 'foreach'] = [lower(node.children[0]), node.child('member_name')?.text.toLowerCase()];
      return name === 'new'
        ? ir.call(receiver, ir.positional(args), node.start, true)
        : ir.method(receiver, name, args, node.start);
    },
    cast_expression: ({ children: [type, value], start }, lower) =>
      /^\[char/i.test(type?.text ?? '')
        ? ir.call(ir.name('(arithmetic)'), [{ value: lower(value) }], start)
        : lower(value),
    [OPERATIONS]: operationOf,
    assignment_expression: ({ children: [target, operator, value], start }, lower) =>
      ir.statements([ir.update(operator?.text ?? '=', lower(target), lower(value), start)]),
    command: commandOf,
    'if_statement while_statement switch_statement': ({ children: [condition, ...branches] }, lower) =>
      ir.sequence([ir.test([lower(condition)]), ir.either(branches.map(lower))]),
    try_statement: (node, lower) => ir.output(node.children.map((child) => ir.either([lower(child)]))),
    foreach_statement: ({ children: [element, over, body] }, lower) => ({
      kind: 'loop',
      element: lower(element),
      over: lower(over),
      body: lower(body),
    }),
    script_block_expression: functionOf,
    function_statement: (node, lower) => {
      const defined = functionOf(node, lower);
      return ir.statements([ir.assign(ir.name(`${defined.name}()`), defined)]);
    },
    script_parameter: (node, lower) =>
      node.child('script_parameter_default')
        ? ir.statements([ir.assign(lower(node.child('variable')), lower(node.child('script_parameter_default')))])
        : ir.NOTHING,
    script_block: (node, lower) => lower(node.children.at(-1)),
  }),
);

export const powershell: Language = {
  name: 'powershell',
  grammars: { ps1: 'powershell', psm1: 'powershell' },
  interpreters: ['pwsh', 'powershell'],
  calls: CALLS,
  lower: (root) => lowerer()(root),
};
