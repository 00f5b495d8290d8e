import { posix } from 'node:path';
import { lazy } from '../../text/memo.ts';
import { NONE, RECEIVER, type Row } from '../catalogue/calls.ts';
import * as ir from '../ir.ts';
import { type Lower, lowerWith, type Syntax, unescaped } from '../syntax.ts';
import type { Language } from './language.ts';

const CALLS: Row[] = [
  ['Kernel Object', 'global'],
  ['ENV Dotenv.parse', 'environment'],
  ['application.credentials.config application.secret_key_base', 'secret', 'SECRET_KEY_BASE'],
  ['params request.{params,body,headers,query_string,raw_post}', 'input'],
  ['{File,IO}.{read,binread,readlines,foreach} YAML.load_file Pathname.new.read', 'read'],
  ['File.{open,new} open', 'open'],
  ['Dir.{glob,children,entries,each_child}', 'list'],
  [
    'Net.HTTP.{get,get_response,post,post_form,put} Net.HTTP.{Get,Post,Put,Patch}.new URI.open OpenURI.open_uri',
    'request',
  ],
  [
    '{HTTParty,Faraday,RestClient,Excon,Typhoeus,HTTP,HTTPX,Curl}.{get,post,put,patch} RestClient.Request.execute',
    'request',
  ],
  [
    'Net.{HTTP,SMTP,FTP}.{new,start,open} {Faraday,Excon,HTTPClient,Mechanize}.new HTTP.{headers,auth,timeout}',
    'client',
  ],
  ['{TCPSocket,UDPSocket}.{new,open} Socket.tcp', 'socket'],
  ['TCPServer.{new,open}', 'listen'],
  ['Resolv.{getaddress,getaddresses} {Socket,Addrinfo}.getaddrinfo IPSocket.getaddress *.getresources', 'lookup'],
  ['Down.download', 'request'],
  ['*.put_object', 'upload', NONE],
  [
    'eval instance_eval class_eval module_eval *.{instance_eval,class_eval,module_eval} {binding,TOPLEVEL_BINDING}.eval',
    'evaluate',
  ],
  ['InstructionSequence.compile ERB.new', 'evaluate'],
  ['system exec spawn sh ` {Process,PTY}.spawn Process.exec IO.popen', 'shell'],
  ['Open3.{capture2,capture2e,capture3,popen2,popen2e,popen3,pipeline}', 'shell'],
  ['load require require_relative', 'load'],
  ['Marshal.load YAML.unsafe_load', 'deserialise'],
  ['{STDIN,$stdin}.reopen', 'stdin'],
  ['{File,IO}.{write,binwrite}', 'write'],
  ['FileUtils.{cp,cp_r,mv,copy} File.rename', 'copy'],
  ['FileUtils.{rm_rf,rm_r,remove_dir,remove_entry,rmtree}', 'remove'],
  ['*.{find_by_sql,exec_query} {connection,db,DB}.execute', 'query'],
  ['Base64.{decode64,strict_decode64,urlsafe_decode64}', 'decode'],
  ['*.{unpack,unpack1}', 'decode', RECEIVER],
  ['*.{pack,chr,tr}', 'unpack', RECEIVER],
  ['Zlib.{inflate,gunzip} Zlib.Inflate.inflate', 'unpack'],
  ['Dir.home Gem.user_home', 'home'],
  ['Dir.tmpdir', 'temp'],
  ['Tempfile.{new,create,open}', 'scratch'],
  ['RbConfig.ruby Gem.ruby', 'interpreter', 'ruby'],
  ['File.join Pathname Pathname.new', 'path'],
  ['URI URI.parse File.expand_path lambda proc Proc.new Shellwords.escape', 'same'],
  ['format sprintf', 'format'],
  ['IO.copy_stream', 'into', 1],
];

const SELF = ir.name('self');

/** The body of each here-document by where it opens, in the file being lowered. The tree holds it elsewhere. */
let hereDocuments = new Map<number, Syntax | undefined>();

function entryOf(node: Syntax, lower: Lower): ir.Entry {
  if (node.type !== 'pair') return { value: lower(node), spread: /splat_argument|rest_assignment/.test(node.type) };
  const [key, value] = node.children;
  return { key: lower(key), value: value ? lower(value) : ir.name(key?.text ?? '') };
}

const entriesOf = (node: Syntax | undefined, lower: Lower): ir.Entry[] =>
  node?.children.filter(({ type }) => type !== 'heredoc_body').map((child) => entryOf(child, lower)) ?? [];

function functionOf(node: Syntax, lower: Lower): ir.Expr {
  const params = (node.field('parameters')?.children ?? []).map(
    (param): ir.Parameter => ({
      target: lower(param.field('name') ?? param),
      fallback: param.field('value') && lower(param.field('value')),
      rest:
        param.type === 'splat_parameter' ? 'positional' : param.type === 'hash_splat_parameter' ? 'named' : undefined,
    }),
  );
  const name = node.field('name')?.text;
  const body = node.field('body');
  const lowered = lower(node.type === 'lambda' ? body?.field('body') : body);
  return { kind: 'function', name, self: name && 'self', params, body: lowered, start: node.start, end: node.end };
}

function callOf(node: Syntax, lower: Lower): ir.Expr {
  const [receiver, method] = [node.field('receiver'), node.field('method')];
  const args = [...entriesOf(node.field('arguments'), lower), ...ir.positional(node.fields('block').map(lower))];
  const [first] = node.field('arguments')?.children ?? [];
  const at = method?.start ?? node.start;
  if (!receiver && /^require/.test(method?.text ?? '') && first?.type === 'string' && !first.child('interpolation')) {
    const module = (method?.text === 'require_relative' ? './' : '') + first.text.slice(1, -1);
    return { kind: 'import', module, merges: true, at };
  }
  if (/^(?:public_|__)?send/.test(method?.text ?? '') && first?.type === 'simple_symbol') {
    const target = first.text.slice(1);
    return ir.call(receiver ? ir.member(lower(receiver), target) : ir.name(target), args.slice(1), at);
  }
  return ir.call(receiver ? ir.member(lower(receiver), method?.text ?? 'call') : ir.name(method?.text ?? ''), args, at);
}

function targetOf(node: Syntax | undefined, lower: Lower): ir.Expr {
  return node?.type === 'call'
    ? ir.member(lower(node.field('receiver')), node.field('method')?.text ?? '')
    : lower(node);
}

function membersOf(body: Syntax | undefined, lower: Lower): ir.Entry[] {
  return (body?.children ?? []).flatMap((node): ir.Entry | ir.Entry[] => {
    if (node.type === 'singleton_class') return membersOf(node.field('body'), lower);
    const key = ir.text((node.field('name') ?? node.field('left'))?.text ?? '');
    return { key, value: node.type.endsWith('method') ? functionOf(node, lower) : lower(node) };
  });
}

const joined = (node: Syntax | undefined, lower: Lower): ir.Expr => ir.concat(node?.children.map(lower) ?? []);

const lowerer = lazy(() =>
  lowerWith({
    'program body_statement block_body then else do': (node, lower) =>
      ir.sequence(node.children.filter(({ type }) => type !== 'heredoc_body').map(lower)),
    'identifier constant global_variable self': (node) => ir.name(node.text),
    'instance_variable class_variable': (node) => ir.member(SELF, node.text.replace(/^@+/, '')),
    'integer true false hash_key_symbol heredoc_content string_content': (node) => ir.text(node.text),
    simple_symbol: (node) => ir.text(node.text.slice(1)),
    escape_sequence: (node) => ir.text(unescaped(node.text)),
    'string bare_string chained_string regex': joined,
    heredoc_beginning: (node, lower) =>
      ir.concat(hereDocuments.get(node.start)?.children.slice(0, -1).map(lower) ?? []),
    subshell: (node, lower) => ir.call(ir.name('`'), [{ value: joined(node, lower) }], node.start),
    'array hash string_array left_assignment_list right_assignment_list destructured_parameter': (node, lower) =>
      ir.collection(entriesOf(node, lower)),
    scope_resolution: (node, lower) =>
      node.field('scope')
        ? ir.member(lower(node.field('scope')), node.field('name')?.text ?? '')
        : lower(node.field('name')),
    element_reference: ({ children: [object, index], start }, lower) =>
      object?.text === 'Dir'
        ? ir.method(lower(object), 'glob', [lower(index)], start)
        : ir.member(lower(object), lower(index)),
    call: callOf,
    block_argument: ({ children: [given], start, end }, lower) => {
      if (given?.type !== 'simple_symbol') return lower(given);
      const body = ir.method(ir.name('it'), given.text.slice(1), [], start);
      return { kind: 'function', params: [{ target: ir.name('it') }], body, start, end };
    },
    'assignment operator_assignment': (node, lower) =>
      ir.update(
        node.field('operator')?.text ?? '=',
        targetOf(node.field('left'), lower),
        lower(node.field('right')),
        node.start,
      ),
    binary: (node, lower) => {
      const [left, right, operator] = [
        lower(node.field('left')),
        lower(node.field('right')),
        node.field('operator')?.text ?? '',
      ];
      if (operator === '<<') return ir.method(left, 'push', [right], node.start);
      if (operator === '%') return ir.call(ir.member(left, 'format'), [{ value: right, spread: true }], node.start);
      return ir.binary(operator, left, right, node.start);
    },
    unary: (node, lower) =>
      node.text[0] === '+' ? lower(node.field('operand')) : ir.test([lower(node.field('operand'))], true),
    'if unless elsif conditional while until if_modifier unless_modifier while_modifier until_modifier case': (
      node,
      lower,
    ) => {
      const condition = node.field('condition') ?? node.field('value');
      return ir.sequence([
        ir.test([lower(condition)]),
        ir.either(node.children.filter((child) => child !== condition).map(lower)),
      ]);
    },
    rescue: (node, lower) => ir.returns(ir.either([lower(node.field('body'))])),
    rescue_modifier: (node, lower) => ir.either(node.children.map(lower)),
    for: (node, lower) => ({
      kind: 'loop',
      element: lower(node.field('pattern')),
      over: lower(node.field('value')),
      body: lower(node.field('body')),
    }),
    return: (node, lower) => ir.returns(lower(node.children[0])),
    yield: (node, lower) => ir.call(ir.name('(block)'), entriesOf(node.children[0], lower), node.start),
    'block do_block lambda': functionOf,
    'method singleton_method': (node, lower) =>
      ir.assign(lower(node.field('name')), functionOf(node, lower), 'function'),
    'class module': (node, lower) => ({
      kind: 'class',
      name: node.field('name')?.text.replace(/.*::/, '') ?? '',
      bases: node.fields('superclass').map(lower),
      members: membersOf(node.field('body'), lower),
      start: node.start,
      end: node.end,
    }),
  }),
);

export const ruby: Language = {
  name: 'ruby',
  grammars: { rb: 'ruby', rake: 'ruby', gemspec: 'ruby', podspec: 'ruby', ru: 'ruby' },
  interpreters: ['ruby', 'jruby'],
  calls: CALLS,
  lower(root) {
    const bodies = root.all('heredoc_body');
    hereDocuments = new Map(root.all('heredoc_beginning').map(({ start }, at) => [start, bodies[at]]));
    return lowerer()(root);
  },
  locate(module, importer) {
    const bare = module.replace(/\.rb$/, '');
    return [bare[0] === '.' ? `/${posix.join(posix.dirname(importer), bare)}` : `lib/${bare}`];
  },
  callsBareNames: true,
};
