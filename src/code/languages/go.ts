import { lazy } from '../../text/memo.ts';
import { LAST, NONE, type Row } from '../catalogue/calls.ts';
import * as ir from '../ir.ts';
import { type Lower, lowerWith, type Syntax, unescaped } from '../syntax.ts';
import type { Language } from './language.ts';

const CALLS: Row[] = [
  ['{os,syscall}.Environ godotenv.Read', 'environment'],
  ['{os,syscall}.Getenv os.LookupEnv', 'variable'],
  [
    '*.{FormValue,PostFormValue} URL.Query {r,req}.{Form,PostForm} {Context,c}.{Query,PostForm,Param,QueryParam}',
    'input',
  ],
  ['{os,ioutil}.ReadFile', 'read'],
  ['os.{Open,OpenFile,Create}', 'open'],
  ['{os,ioutil}.ReadDir filepath.{Glob,Walk,WalkDir}', 'list'],
  ['http.{Get,Post,PostForm,Head} retryablehttp.{Get,Post} grequests.{Get,Post} smtp.SendMail', 'request'],
  ['{http,retryablehttp}.NewRequest fasthttp.{Get,Post}', 'request', 1],
  ['http.NewRequestWithContext', 'request', 2],
  ['DefaultDialer.Dial websocket.Dial', 'request'],
  ['http.{Client,DefaultClient} resty.New retryablehttp.NewClient gorequest.New req.{C,R}', 'client'],
  ['{net,tls}.{Dial,DialTimeout} net.{DialTCP,DialUDP,Dialer}', 'socket', 1],
  ['{net,tls}.Listen net.ListenTCP', 'listen', 1],
  ['net.{LookupHost,LookupIP,LookupTXT,LookupCNAME}', 'lookup'],
  ['*.PutObject', 'upload', NONE],
  ['interp.New.Eval *.RunString', 'evaluate'],
  ['exec.Command', 'builder'],
  ['exec.CommandContext', 'builder', 1],
  ['{syscall,unix}.{Exec,ForkExec} os.StartProcess', 'spawn', 1],
  ['plugin.Open', 'load'],
  ['{syscall,unix}.Dup2', 'stdin'],
  ['{os,ioutil}.WriteFile', 'write'],
  ['os.Rename', 'copy'],
  ['os.RemoveAll', 'remove'],
  ['{db,DB,tx}.{Query,QueryRow,Exec,Raw}', 'query'],
  ['*.DecodeString', 'decode'],
  ['{base64,hex}.NewDecoder', 'decode', LAST],
  ['{gzip,zlib,flate}.NewReader', 'unpack'],
  ['os.UserHomeDir homedir.Dir user.Current.HomeDir', 'home'],
  ['os.TempDir', 'temp'],
  ['os.CreateTemp ioutil.TempFile', 'scratch'],
  ['{filepath,path}.Join url.JoinPath', 'path'],
  ['string url.Parse os.ExpandEnv filepath.{Clean,Abs} exec.LookPath strings.TrimSpace', 'same'],
  ['fmt.Sprintf', 'format'],
  ['io.{Copy,CopyN,WriteString} fmt.{Fprint,Fprintf,Fprintln} copy *.{Read,Decode,WriteTo}', 'into'],
  ['{json,yaml}.Unmarshal io.ReadFull', 'into', 1],
];

/** By custom these hold whether a call worked, and none of its data. */
const STATUS_NAMES = ['err', 'ok', '_'];

function bind(targets: Syntax[], values: Syntax[], lower: Lower, declares?: 'block'): ir.Expr {
  const lowered = targets.map((target) => (STATUS_NAMES.includes(target.text) ? ir.NOTHING : lower(target)));
  if (values.length === 1 && targets.length > 1) return ir.assign(ir.list(lowered), lower(values[0]), declares);
  return ir.statements(lowered.map((target, at) => ir.assign(target, lower(values[at]), declares)));
}

function functionOf(node: Syntax, lower: Lower): ir.Expr {
  const params = (node.field('parameters')?.children ?? []).flatMap((group) =>
    group.fields('name').map(
      (name): ir.Parameter => ({
        target: lower(name),
        type: lower(group.field('type')),
        rest: group.type.startsWith('variadic') ? 'positional' : undefined,
      }),
    ),
  );
  const self = node.field('receiver')?.children[0]?.field('name')?.text;
  const results = node.field('result')?.all('identifier').map(lower) ?? [];
  const named = results.length > 1 ? ir.list(results) : (results[0] ?? ir.NOTHING);
  const body = ir.sequence([ir.statements(node.field('body')?.children.map(lower) ?? []), named]);
  return { kind: 'function', name: node.field('name')?.text, self, params, body, start: node.start, end: node.end };
}

function classOf({ start, end }: Syntax, name: Syntax | undefined, members: ir.Entry[]): ir.Expr {
  return { kind: 'class', name: name?.text ?? '', bases: [], members, start, end };
}

function entriesOf(node: Syntax | undefined, lower: Lower, isMap = false): ir.Entry[] {
  return (node?.children ?? []).map((child) => {
    if (child.type !== 'keyed_element') return { value: lower(child), spread: child.type === 'variadic_argument' };
    const key = lower(child.field('key'));
    return { key: key.kind === 'name' && !isMap ? ir.text(key.name) : key, value: lower(child.field('value')) };
  });
}

function callOf(node: Syntax, lower: Lower): ir.Expr {
  const callee = node.field('function');
  const args = entriesOf(node.field('arguments'), lower);
  const [first, second] = args;
  if (callee?.text === 'append' && first) return ir.collection([{ ...first, spread: true }, ...args.slice(1)]);
  if (callee?.text === 'make') return ir.list([]);
  if (callee?.text === 'strings.Join' && first && second)
    return ir.method(first.value, 'join', [second.value], node.start);
  return ir.call(lower(callee), args, callee?.field('field')?.start ?? node.start);
}

const lowerer = lazy(() =>
  lowerWith({
    source_file: (node, lower) => {
      const isLate = ({ type }: Syntax): boolean => !/^(?:import|const|type|function|method)_declaration$/.test(type);
      return ir.statements(
        [...node.children.filter((child) => !isLate(child)), ...node.children.filter(isLate)].map(lower),
      );
    },
    block: (node, lower) => ({ kind: 'block', body: node.children.map(lower), yields: 'none', scoped: true }),
    'identifier type_identifier package_identifier': (node) => ir.name(node.text),
    'int_literal true false': (node) => ir.text(node.text),
    'interpreted_string_literal rune_literal': (node) => ir.text(unescaped(node.text.slice(1, -1))),
    raw_string_literal: (node) => ir.text(node.text.slice(1, -1)),
    'selector_expression qualified_type': ({ children: [object, key] }, lower) =>
      ir.member(lower(object), key?.text ?? ''),
    index_expression: (node, lower) => ir.member(lower(node.field('operand')), lower(node.field('index'))),
    'slice_expression type_assertion_expression type_conversion_expression': (node, lower) =>
      lower(node.field('operand')),
    call_expression: callOf,
    literal_value: (node, lower) => ir.collection(entriesOf(node, lower)),
    composite_literal: (node, lower) => {
      const type = node.field('type');
      const entries = entriesOf(node.field('body'), lower, type?.type === 'map_type');
      const isNamed = type?.type === 'type_identifier' || type?.type === 'qualified_type';
      if (type?.text === '[]byte') return ir.call(ir.name('(arithmetic)'), entries, node.start);
      return isNamed ? ir.call(lower(type), entries, node.start, true) : ir.collection(entries);
    },
    'short_var_declaration assignment_statement': (node, lower) => {
      const [targets = [], values = []] = [node.field('left')?.children, node.field('right')?.children];
      const operator = node.field('operator')?.text ?? ':=';
      if (operator === '=' || operator === ':=')
        return bind(targets, values, lower, operator === '=' ? undefined : 'block');
      return ir.update(operator, lower(targets[0]), lower(values[0]), node.start);
    },
    'var_spec const_spec': (node, lower) => {
      const [names, values] = [
        node.fields('name').filter(({ type }) => type === 'identifier'),
        node.field('value')?.children,
      ];
      if (values) return bind(names, values, lower, 'block');
      const isText = node.field('type')?.text === 'string';
      const zero = isText ? ir.text('') : ir.call(lower(node.field('type')), [], node.start, true);
      return ir.statements(names.map((name) => ir.assign(lower(name), zero, 'block')));
    },
    send_statement: (node, lower) =>
      ir.method(lower(node.field('channel')), 'push', [lower(node.field('value'))], node.start),
    binary_expression: (node, lower) =>
      ir.binary(node.field('operator')?.text ?? '', lower(node.field('left')), lower(node.field('right')), node.start),
    unary_expression: (node, lower) => {
      const operand = lower(node.field('operand'));
      if (node.text.startsWith('<-')) return ir.method(operand, 'pop', [], node.start);
      return node.text[0] === '!' ? ir.test([operand], true) : operand;
    },
    if_statement: (node, lower) =>
      ir.statements([
        lower(node.field('initializer')),
        ir.test([lower(node.field('condition'))]),
        ir.either([lower(node.field('consequence')), lower(node.field('alternative'))]),
      ]),
    'expression_case type_case default_case communication_case': (node, lower) =>
      ir.either([ir.statements(node.children.map(lower))]),
    for_statement: (node, lower) => {
      const range = node.child('range_clause');
      if (!range) return ir.either([ir.statements(node.children.map(lower))]);
      const [first, second] = range.field('left')?.children.map(lower) ?? [];
      // With one name it is a channel's element, or else a key, which is taken for the element too.
      const [key, element] = second ? [first, second] : [undefined, first];
      return { kind: 'loop', key, element, over: lower(range.field('right')), body: lower(node.field('body')) };
    },
    return_statement: (node, lower) => {
      const values = node.children[0]?.children.map(lower) ?? [];
      return ir.returns(values.length > 1 ? ir.list(values) : (values[0] ?? ir.NOTHING));
    },
    func_literal: functionOf,
    function_declaration: (node, lower) => ir.assign(lower(node.field('name')), functionOf(node, lower), 'block'),
    method_declaration: (node, lower) => {
      const method = { key: ir.text(node.field('name')?.text ?? ''), value: functionOf(node, lower) };
      return classOf({ ...node, start: -1 } as Syntax, node.field('receiver')?.all('type_identifier')[0], [method]);
    },
    type_spec: (node) => classOf(node, node.field('name'), []),
    import_spec: (node) => {
      const module = node.field('path')?.text.slice(1, -1) ?? '';
      const local = node.field('name')?.text ?? module.replace(/[/.]v\d+$/, '').replace(/.*\/(?:go-)?/, '');
      return ir.assign(ir.name(local), { kind: 'import', module, merges: local === '.', at: node.start }, 'block');
    },
    package_clause: () => ir.NOTHING,
  }),
);

export const go: Language = {
  name: 'go',
  grammars: { go: 'go' },
  interpreters: [],
  calls: CALLS,
  lower: (root) => lowerer()(root),
  // A package is a folder, and the module's own name stands before its path.
  locate: (module) =>
    module
      .split('/')
      .flatMap((_, at, segments) =>
        at > 0 && segments[0] !== 'net' && segments[0] !== 'os' ? `${segments.slice(at).join('/')}/*` : [],
      ),
  sharesFolder: true,
};
