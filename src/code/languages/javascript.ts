import { posix } from 'node:path';
import { lazy } from '../../text/memo.ts';
import { LAST, NONE, type Row } from '../catalogue/calls.ts';
import * as ir from '../ir.ts';
import { type Lower, lowerWith, type Syntax, unescaped } from '../syntax.ts';
import type { Language } from './language.ts';

const VERBS = '{get,post,put,patch,delete,head,request}';

const CALLS: Row[] = [
  ['globalThis global window self', 'global'],
  ['process.env Bun.env Deno.env Deno.env.toObject dotenv.config.parsed process.report.getReport', 'environment'],
  ['Deno.env.get', 'variable'],
  ['document.cookie', 'secret', 'document.cookie'],
  ['keytar.{findCredentials,getPassword,findPassword}', 'secret', 'the keychain'],
  ['{req,request}.{query,body,headers,params,cookies} ctx.{query,params} req.{url,param}', 'input'],
  ['{fs,fs-extra}.{readFile,readFileSync,readJson,readJsonSync,createReadStream,openAsBlob}', 'read'],
  ['Deno.{readTextFile,readTextFileSync,readFile,readFileSync}', 'read'],
  ['{fs,fs-extra}.{open,openSync,createWriteStream} Bun.file', 'open'],
  ['{fs,fs-extra}.{readdir,readdirSync} {fs,glob}.{glob,globSync} glob.sync fast-glob', 'list'],
  ['*.{addLocalFolder,addLocalFile} archiver.{directory,file}', 'pack'],
  ['fetch node-fetch cross-fetch isomorphic-fetch ofetch $fetch wretch phin bent centra make-fetch-happen', 'request'],
  [
    `axios got ky needle superagent request request-promise {axios,got,ky,needle,superagent,request}.${VERBS}`,
    'request',
  ],
  ['{http,https}.{get,request} http2.connect undici.{fetch,request,stream} got.stream ofetch.ofetch', 'request'],
  ['navigator.sendBeacon {$,jQuery}.{ajax,post,get,getJSON} WebSocket ws ws.WebSocket EventSource', 'request'],
  ['socket.io-client socket.io-client.{io,connect} mqtt.connect simple-get urllib.request gaxios.request', 'request'],
  ['XMLHttpRequest Image {axios,ky}.create {got,ky}.extend undici.{Client,Pool} http-client.HttpClient', 'client'],
  ['nodemailer.createTransport basic-ftp.Client', 'client'],
  ['{net,tls}.{connect,createConnection,Socket} dgram.createSocket {Deno,Bun}.connect', 'socket'],
  ['{net,tls}.createServer Deno.listen', 'listen'],
  ['dns.{lookup,resolve,resolve4,resolve6,resolveTxt,resolveAny,resolveCname} *.{resolveTxt,resolve4}', 'lookup'],
  ['tool-cache.downloadTool', 'download', 1],
  ['client-s3.PutObjectCommand *.putObject', 'upload', NONE],
  ['eval vm.{Script,SourceTextModule,compileFunction} *.{runInThisContext,runInNewContext,runInContext}', 'evaluate'],
  ['Function AsyncFunction *.constructor', 'evaluate', LAST],
  ['*._compile require-from-string', 'evaluate'],
  ['setTimeout setInterval', 'defer'],
  ['exec execAsync {child_process,cp}.{exec,execSync} {shelljs,shell}.exec $ {zx,Bun,bun,execa}.$', 'shell'],
  ['execa.{execaCommand,execaCommandSync,command,commandSync} sudo-prompt.exec', 'shell'],
  ['{child_process,cp}.{spawn,spawnSync,execFile,execFileSync} cross-spawn cross-spawn.sync node-pty.spawn', 'spawn'],
  ['execa execa.{execa,execaSync,sync} exec.{exec,getExecOutput} Bun.{spawn,spawnSync} Deno.{Command,run}', 'spawn'],
  ['require import importScripts child_process.fork Worker worker_threads.Worker process.dlopen', 'load'],
  ['node-serialize.unserialize', 'deserialise'],
  ['{fs,fs-extra}.{writeFile,writeFileSync,appendFile,appendFileSync,outputFile,outputFileSync}', 'write'],
  ['Bun.write Deno.{writeTextFile,writeTextFileSync,writeFile,writeFileSync}', 'write'],
  ['{fs,fs-extra}.{copyFile,copyFileSync,cp,cpSync,copySync,rename,renameSync}', 'copy'],
  ['fs.{rm,rmSync,rmdir,rmdirSync} fs-extra.{remove,removeSync,emptyDir,emptyDirSync} Deno.remove', 'remove'],
  ['rimraf rimraf.{sync,rimraf,rimrafSync}', 'remove'],
  [
    '{db,pool,client,connection,conn,sequelize,knex}.{query,execute,raw} *.{$queryRawUnsafe,$executeRawUnsafe}',
    'query',
  ],
  ['atob Base64.decode Uint8Array.{fromBase64,fromHex} *.decodeBase64 Base64.parse', 'decode'],
  ['String.{fromCharCode,fromCodePoint} unescape decodeURIComponent decodeURI Uint8Array *.decrypt', 'unpack'],
  ['zlib.{gunzip,inflate,inflateRaw,unzip,brotliDecompress}{,Sync} pako.{inflate,ungzip}', 'unpack'],
  ['crypto.{createDecipher,createDecipheriv}', 'decode', NONE],
  ['Buffer.from Buffer', 'buffer'],
  ['os.homedir', 'home'],
  ['os.tmpdir', 'temp'],
  ['process.{execPath,argv0}', 'interpreter', 'node'],
  ['path.{join,resolve}', 'path'],
  ['util.promisify Promise.{all,resolve} Object.freeze String URL url.{URL,parse,pathToFileURL} encodeURI', 'same'],
  ['util.format', 'format'],
  ['Object.assign *.{pipe,pipeTo}', 'into'],
  ['stream.pipeline', 'into', LAST],
];

const moduleOf = (node: Syntax | undefined, at: number): ir.Expr => {
  return { kind: 'import', module: node?.text.slice(1, -1).replace(/^(?:node|npm):/, '') ?? '', at };
};

function keyOf(node: Syntax | undefined, lower: Lower): ir.Expr {
  return node?.type.endsWith('identifier') ? ir.text(node.text) : lower(node);
}

function entryOf(node: Syntax, lower: Lower): ir.Entry {
  switch (node.type) {
    case 'pair':
    case 'pair_pattern':
      return { key: keyOf(node.field('key'), lower), value: lower(node.field('value')) };
    case 'shorthand_property_identifier':
    case 'shorthand_property_identifier_pattern':
      return { key: ir.text(node.text), value: ir.name(node.text) };
    case 'object_assignment_pattern':
      return { key: ir.text(node.field('left')?.text ?? ''), value: lower(node) };
    case 'method_definition':
      return { key: keyOf(node.field('name'), lower), value: lower(node) };
    case 'field_definition':
    case 'public_field_definition':
    case 'enum_assignment':
      return { key: keyOf(node.field('name') ?? node.field('property'), lower), value: lower(node.field('value')) };
    default:
      return { value: lower(node), spread: node.type === 'spread_element' || node.type === 'rest_pattern' };
  }
}

const entriesOf = (node: Syntax | undefined, lower: Lower): ir.Entry[] =>
  node?.children.map((child) => entryOf(child, lower)) ?? [];

function functionOf(node: Syntax, lower: Lower): ir.Expr {
  const declared = node.field('parameters')?.children ?? node.fields('parameter');
  const params = declared.map((param): ir.Parameter => {
    const pattern = param.field('pattern') ?? param;
    const fallback = param.field('value') && lower(param.field('value'));
    return { target: lower(pattern), fallback, rest: pattern.type === 'rest_pattern' ? 'positional' : undefined };
  });
  // TypeScript makes a field of a constructor's parameter that is marked `private` or the like.
  const fields = declared
    .filter((param) => param.child('accessibility_modifier') || param.text.startsWith('readonly '))
    .map((param) => param.field('pattern')?.text ?? '')
    .map((field) => ir.assign(ir.member(ir.name('this'), field), ir.name(field)));
  const body = ir.sequence([...fields, lower(node.field('body'))]);
  const self = node.type === 'arrow_function' ? undefined : 'this';
  return { kind: 'function', name: node.field('name')?.text, self, params, body, start: node.start, end: node.end };
}

function blockOf(node: Syntax, lower: Lower): ir.Expr {
  const isHoisted = (child: Syntax): boolean => (child.field('declaration') ?? child).type === 'function_declaration';
  const ordered = [...node.children.filter(isHoisted), ...node.children.filter((child) => !isHoisted(child))];
  return { kind: 'block', body: ordered.map(lower), yields: 'none', scoped: node.type !== 'program' };
}

function importOf(node: Syntax): ir.Expr {
  const required = node.child('import_require_clause');
  const module = moduleOf((required ?? node).field('source'), node.start);
  const bind = (local: Syntax | undefined, value: ir.Expr): ir.Expr =>
    ir.assign(ir.name(local?.text ?? ''), value, 'block');
  const bindings = ((required ?? node.child('import_clause'))?.children ?? []).flatMap((part) => {
    if (part.type === 'identifier') return bind(part, ir.member(module, 'default'));
    if (part.type === 'namespace_import') return bind(part.children[0], module);
    return part
      .all('import_specifier')
      .map(({ children }) => bind(children.at(-1), ir.member(module, children[0]?.text ?? '')));
  });
  return bindings.length > 0 ? ir.statements(bindings) : module;
}

function exportOf(node: Syntax, lower: Lower): ir.Expr {
  const source = node.field('source') && moduleOf(node.field('source'), node.start);
  const specifiers = node.child('export_clause')?.children;
  if (specifiers) {
    const origin = (name = ''): ir.Expr => (source ? ir.member(source, name) : ir.name(name));
    return ir.statements(
      specifiers.map(({ children }) => ir.assign(ir.name(children.at(-1)?.text ?? ''), origin(children[0]?.text))),
    );
  }
  if (source?.kind === 'import') return { ...source, merges: true };
  const value = lower(node.children.at(-1));
  return /^export\s+(?:default|=)/.test(node.text) ? ir.assign(ir.name('default'), value) : value;
}

function callOf(node: Syntax, lower: Lower): ir.Expr {
  // After a syntax error, the parser may skip the name that is called.
  const callee = node.child('ERROR')?.children.at(-1) ?? node.field('function') ?? node.field('constructor');
  const given = node.field('arguments');
  const args = given?.type === 'template_string' ? [{ value: lower(given) }] : entriesOf(given, lower);
  const [first] = given?.children ?? [];
  // The grammar reads `await (a)` as a call.
  if (callee?.text === 'await') return lower(first);
  if (
    (callee?.text === 'require' || callee?.type === 'import') &&
    first?.type === 'string' &&
    /^.[\w@:/-]+.$/.test(first.text)
  ) {
    return moduleOf(first, node.start);
  }
  const at = callee?.field('property')?.start ?? callee?.start ?? node.start;
  return ir.call(lower(callee), args, at, node.type === 'new_expression');
}

function declarationOf(node: Syntax, lower: Lower): ir.Expr {
  const declares = node.type === 'variable_declaration' ? 'function' : 'block';
  return ir.statements(
    node.children.map((one) => ir.assign(lower(one.field('name')), lower(one.field('value')), declares)),
  );
}

const lowerer = lazy(() =>
  lowerWith({
    'program statement_block': blockOf,
    'identifier this import shorthand_property_identifier_pattern': (node) => ir.name(node.text),
    super: () => ir.name('this'),
    'number true false regex': (node) => ir.text(node.text),
    'string_fragment escape_sequence': (node) => ir.text(unescaped(node.text)),
    'string template_string': (node, lower) => ir.concat(node.children.map(lower)),
    'object array object_pattern array_pattern': (node, lower) => ir.collection(entriesOf(node, lower)),
    member_expression: (node, lower) => ir.member(lower(node.field('object')), node.field('property')?.text ?? ''),
    subscript_expression: (node, lower) => ir.member(lower(node.field('object')), lower(node.field('index'))),
    'call_expression new_expression': callOf,
    'lexical_declaration variable_declaration': declarationOf,
    'assignment_expression augmented_assignment_expression assignment_pattern object_assignment_pattern': (
      node,
      lower,
    ) =>
      ir.update(node.field('operator')?.text ?? '=', lower(node.field('left')), lower(node.field('right')), node.start),
    binary_expression: (node, lower) =>
      ir.binary(node.field('operator')?.text ?? '', lower(node.field('left')), lower(node.field('right')), node.start),
    unary_expression: (node, lower) => ir.test([lower(node.field('argument'))], node.text[0] === '!'),
    'ternary_expression if_statement': (node, lower) =>
      ir.sequence([
        ir.test([lower(node.field('condition'))]),
        ir.either([lower(node.field('consequence')), lower(node.field('alternative'))]),
      ]),
    'switch_body try_statement while_statement': (node, lower) =>
      ir.sequence(node.children.map((child) => ir.either([lower(child)]))),
    for_in_statement: (node, lower) => {
      const part = node.field('operator')?.text === 'in' ? 'key' : 'element';
      return {
        kind: 'loop',
        [part]: lower(node.field('left')),
        over: lower(node.field('right')),
        body: lower(node.field('body')),
      };
    },
    'return_statement yield_expression': (node, lower) => ir.returns(lower(node.children[0])),
    'arrow_function function_expression generator_function method_definition': functionOf,
    'function_declaration generator_function_declaration': (node, lower) =>
      ir.assign(lower(node.field('name')), functionOf(node, lower), 'block'),
    'class class_declaration abstract_class_declaration enum_declaration': (node, lower) => ({
      kind: 'class',
      name: node.field('name')?.text ?? '',
      bases: node.children
        .filter(({ type }) => type === 'class_heritage')
        .map((heritage) => lower(heritage.children[0]?.field('value') ?? heritage)),
      members: entriesOf(node.field('body'), lower),
      start: node.start,
      end: node.end,
    }),
    import_statement: importOf,
    export_statement: exportOf,
    'as_expression satisfies_expression': (node, lower) => lower(node.children[0]),
    'interface_declaration type_alias_declaration ambient_declaration type_annotation': () => ir.NOTHING,
  }),
);

export const javascript: Language = {
  name: 'javascript',
  grammars: {
    js: 'javascript',
    mjs: 'javascript',
    cjs: 'javascript',
    jsx: 'javascript',
    gs: 'javascript',
    ts: 'typescript',
    mts: 'typescript',
    cts: 'typescript',
    tsx: 'tsx',
  },
  interpreters: ['node', 'nodejs', 'bun', 'deno', 'tsx', 'ts-node', 'zx'],
  calls: CALLS,
  lower: (root) => lowerer()(root),
  locate(module, importer) {
    const bare = module.replace(/\.[cm]?[jt]sx?$/, '');
    // `@/lib/a` and `~/lib/a` are the usual aliases for a project's own source folder.
    const path = bare[0] === '.' ? `/${posix.join(posix.dirname(importer), bare)}` : /^[@~#]\/(.+)/.exec(bare)?.[1];
    return path ? [path, `${path}/index`] : [];
  },
};
