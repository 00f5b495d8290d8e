import { lazy } from '../../text/memo.ts';
import { NONE, RECEIVER, type Row } from '../catalogue/calls.ts';
import * as ir from '../ir.ts';
import { type Lower, lowerWith, type Syntax, unescaped } from '../syntax.ts';
import type { Language } from './language.ts';
import { readTokens } from './tokens.ts';

const CALLS: Row[] = [
  ['env.{vars,vars_os} {dotenv,dotenvy}.vars', 'environment'],
  ['env.{var,var_os} env! option_env! {dotenv,dotenvy}.var', 'variable'],
  ['req.{query_string,match_info}', 'input'],
  ['fs.{read,read_to_string}', 'read'],
  ['File.{open,create} OpenOptions.new.open *.open', 'open'],
  ['fs.read_dir WalkDir.new glob.glob', 'list'],
  ['*.append_dir_all', 'pack', 1],
  ['{reqwest,reqwest.blocking,ureq,minreq,isahc,attohttpc,surf}.{get,post,put,patch}', 'request'],
  ['tungstenite.connect tokio_tungstenite.connect_async', 'request'],
  ['{Client,ClientBuilder}.{new,builder,default} ureq.{agent,Agent.new,AgentBuilder.new} Easy.new', 'client'],
  ['TcpStream.{connect,connect_timeout}', 'socket'],
  ['UdpSocket.bind', 'socket', NONE],
  ['TcpListener.bind', 'listen'],
  ['*.to_socket_addrs', 'lookup', RECEIVER],
  ['net.lookup_host', 'lookup'],
  ['Command.new', 'builder'],
  ['duct.cmd cmd!', 'spawn'],
  ['Exec.shell libc.system duct_sh.sh', 'shell'],
  ['Library.new', 'load'],
  ['{libc,unistd}.dup2', 'stdin'],
  ['fs.write', 'write'],
  ['fs.{copy,rename}', 'copy'],
  ['fs.remove_dir_all', 'remove'],
  ['sqlx.query diesel.sql_query', 'query'],
  ['{base64,hex}.decode {STANDARD,BASE64_STANDARD,URL_SAFE,STANDARD_NO_PAD,URL_SAFE_NO_PAD}.decode', 'decode'],
  ['{GzDecoder,ZlibDecoder}.new', 'unpack'],
  ['{dirs,home,env,dirs_next}.home_dir', 'home'],
  ['env.temp_dir', 'temp'],
  ['NamedTempFile.new', 'scratch'],
  ['{Path,PathBuf}.{new,from}', 'path'],
  ['Ok Some {Box,Arc,Rc,Mutex,CString}.new Arc.clone String.{from,from_utf8,from_utf8_lossy} str.from_utf8', 'same'],
  ['Url.parse Stdio.{from,from_raw_fd} shellexpand.tilde', 'same'],
  ['format!', 'format'],
  ['write! writeln! serde_json.to_writer *.{read,read_to_string,read_to_end,read_line,read_exact,copy_to}', 'into'],
  ['io.copy', 'into', 1],
];

/** The type whose `impl` is being lowered, for which `Self` stands. */
let selfType = '';

function imports(node: Syntax | undefined, prefix: string[]): ir.Expr[] {
  if (!node) return [];
  const segments = (path: Syntax | undefined): string[] =>
    [...prefix, ...(path?.text.split('::') ?? [])].filter((one) => one !== 'self');
  if (node.type === 'use_list') return node.children.flatMap((child) => imports(child, prefix));
  if (node.type === 'scoped_use_list') return imports(node.field('list'), segments(node.field('path')));
  const at = node.start;
  if (node.type === 'use_wildcard')
    return [{ kind: 'import', module: segments(node.children[0]).join('.'), merges: true, at }];
  const path = segments(node.type === 'use_as_clause' ? node.field('path') : node);
  const last = path.at(-1) ?? '';
  const value: ir.Expr =
    path.length > 1
      ? ir.member({ kind: 'import', module: path.slice(0, -1).join('.'), at }, last)
      : { kind: 'import', module: last, at };
  return [ir.assign(ir.name(node.field('alias')?.text ?? last), value, 'block')];
}

function functionOf(node: Syntax, lower: Lower): ir.Expr {
  const declared = node.field('parameters')?.children ?? [];
  const params = declared
    .filter(({ type }) => type !== 'self_parameter')
    .map(
      (param): ir.Parameter => ({ target: lower(param.field('pattern') ?? param), type: lower(param.field('type')) }),
    );
  const self = declared[0]?.type === 'self_parameter' ? 'self' : undefined;
  const body = lower(node.field('body'));
  return { kind: 'function', name: node.field('name')?.text, self, params, body, start: node.start, end: node.end };
}

function fieldsOf(node: Syntax | undefined, lower: Lower): ir.Entry[] {
  return (node?.children ?? [])
    .filter(({ role }) => role !== 'type')
    .map(({ type, children: [first, second] }) => {
      if (type === 'base_field_initializer') return { value: lower(first), spread: true };
      return { key: ir.text(first?.text ?? ''), value: second ? lower(second) : ir.name(first?.text ?? '') };
    });
}

function macroOf(node: Syntax): ir.Expr {
  const name = `${node.field('macro')?.text.replace(/.*::/, '')}!`;
  const tokens = node.child('token_tree');
  // The grammar leaves a macro's arguments as bare tokens.
  const args = readTokens(tokens?.text.slice(1, -1) ?? '', 'rust', (tokens?.start ?? 0) + 1);
  if (name === 'vec!') return ir.collection(args);
  if (name === 'concat!') return ir.concat(args.map(({ value }) => value));
  if (name === 'json!') return args[0]?.value ?? ir.NOTHING;
  const [stream, ...rest] = args;
  const isWrite = name.startsWith('write') && stream;
  return ir.call(
    ir.name(name),
    isWrite ? [stream, { value: ir.call(ir.name('format!'), rest, node.start) }] : args,
    node.start,
  );
}

function blockOf(node: Syntax, lower: Lower): ir.Expr {
  const isItem = ({ type }: Syntax): boolean => type.endsWith('_item') || type === 'use_declaration';
  const body = [...node.children.filter(isItem), ...node.children.filter((child) => !isItem(child))].map(lower);
  return {
    kind: 'block',
    body,
    yields: node.children.at(-1)?.text.endsWith(';') ? 'none' : 'last',
    scoped: node.type === 'block',
  };
}

const lowerer = lazy(() =>
  lowerWith({
    'source_file block declaration_list': blockOf,
    'identifier type_identifier self': (node) => ir.name(node.text === 'Self' ? selfType : node.text),
    'crate super': (node) => ({ kind: 'import', module: node.type, at: node.start }),
    'integer_literal boolean_literal string_content': (node) => ir.text(node.text),
    escape_sequence: (node) => ir.text(unescaped(node.text)),
    'string_literal raw_string_literal': (node, lower) => ir.concat(node.children.map(lower)),
    'array_expression tuple_expression tuple_pattern slice_pattern': (node, lower) => ir.list(node.children.map(lower)),
    'field_expression scoped_identifier scoped_type_identifier': ({ children: [object, key] }, lower) =>
      key ? ir.member(lower(object), key.text) : lower(object),
    index_expression: ({ children: [object, index] }, lower) =>
      index?.type === 'range_expression' ? lower(object) : ir.member(lower(object), lower(index)),
    'generic_function generic_type type_cast_expression match_pattern': (node, lower) => lower(node.children[0]),
    'tuple_struct_pattern reference_expression reference_type': (node, lower) => lower(node.children.at(-1)),
    struct_pattern: (node, lower) => ir.collection(fieldsOf(node, lower)),
    call_expression: (node, lower) => {
      const callee = node.field('function');
      const args = ir.positional(node.field('arguments')?.children.map(lower) ?? []);
      return ir.call(lower(callee), args, callee?.field('field')?.start ?? node.start);
    },
    struct_expression: (node, lower) =>
      ir.call(lower(node.field('name')), fieldsOf(node.field('body'), lower), node.start, true),
    macro_invocation: macroOf,
    'let_declaration let_condition const_item static_item': (node, lower) =>
      ir.assign(lower(node.field('pattern') ?? node.field('name')), lower(node.field('value')), 'block'),
    'assignment_expression compound_assignment_expr': (node, lower) =>
      ir.update(node.field('operator')?.text ?? '=', lower(node.field('left')), lower(node.field('right')), node.start),
    binary_expression: (node, lower) =>
      ir.binary(node.field('operator')?.text ?? '', lower(node.field('left')), lower(node.field('right')), node.start),
    unary_expression: (node, lower) =>
      node.text[0] === '!' ? ir.test(node.children.map(lower), true) : lower(node.children[0]),
    'if_expression while_expression': ({ children: [condition, ...branches] }, lower) =>
      ir.sequence([ir.test([lower(condition)]), ir.either(branches.map(lower))]),
    match_expression: (node, lower) => {
      const matched = ir.name('(matched)');
      const arms = (node.field('body')?.children ?? []).map((arm): ir.Expr => {
        const pattern = arm.field('pattern');
        const bound = pattern?.text.startsWith('Err') ? ir.NOTHING : ir.assign(lower(pattern), matched, 'block');
        return { kind: 'block', body: [bound, lower(arm.field('value'))], yields: 'last', scoped: true };
      });
      return ir.sequence([ir.assign(matched, lower(node.field('value')), 'block'), ir.either(arms)]);
    },
    for_expression: (node, lower) => ({
      kind: 'loop',
      element: lower(node.field('pattern')),
      over: lower(node.field('value')),
      body: lower(node.field('body')),
    }),
    return_expression: (node, lower) => ir.returns(lower(node.children[0])),
    closure_expression: functionOf,
    function_item: (node, lower) => ir.assign(lower(node.field('name')), functionOf(node, lower), 'block'),
    'struct_item impl_item trait_item': (node, lower) => {
      const name = (node.field('type') ?? node.field('name'))?.text.replace(/<.*/s, '') ?? '';
      selfType = name;
      const members = (node.field('body')?.children ?? []).flatMap((item) => {
        const value =
          item.type === 'function_item' ? functionOf(item, lower) : item.field('value') && lower(item.field('value'));
        return value ? { key: ir.text(item.field('name')?.text ?? ''), value } : [];
      });
      return { kind: 'class', name, bases: [], members, start: node.start, end: node.end };
    },
    mod_item: (node, lower) => {
      const name = node.field('name')?.text ?? '';
      if (!node.field('body'))
        return ir.assign(ir.name(name), { kind: 'import', module: `crate.${name}`, at: node.start }, 'block');
      const members = (node.field('body')?.children ?? []).map((item) => ({
        key: ir.text(item.field('name')?.text ?? ''),
        value: lower(item),
      }));
      return { kind: 'class', name, bases: [], members, start: -1, end: node.end };
    },
    use_declaration: (node) => ir.statements(imports(node.field('argument'), [])),
    'attribute_item macro_definition enum_item type_item': () => ir.NOTHING,
  }),
);

export const rust: Language = {
  name: 'rust',
  grammars: { rs: 'rust' },
  interpreters: ['rust-script'],
  calls: CALLS,
  lower: (root) => lowerer()(root),
  locate(module) {
    const path = module.replace(/^(?:(?:crate|super)(?:\.|$))+/, '').replaceAll('.', '/');
    return path ? [path, `${path}/mod`] : [];
  },
};
