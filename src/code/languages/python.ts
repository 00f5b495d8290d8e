import { posix } from 'node:path';
import { lazy } from '../../text/memo.ts';
import { NONE, RECEIVER, type Row } from '../catalogue/calls.ts';
import * as ir from '../ir.ts';
import { type Lower, lowerWith, type Syntax, unescaped } from '../syntax.ts';
import type { Language } from './language.ts';

const CALLS: Row[] = [
  ['builtins __builtins__ globals', 'global'],
  ['{os,posix}.environ os.environb dotenv.dotenv_values psutil.Process.environ', 'environment'],
  ['os.{getenv,getenvb}', 'variable'],
  [
    'get_credentials.secret_key get_frozen_credentials.secret_key *.get_frozen_credentials',
    'secret',
    'AWS_SECRET_ACCESS_KEY',
  ],
  ['keyring.{get_password,get_credential}', 'secret', 'the keychain'],
  ['browser_cookie3.{load,chrome,firefox,edge,brave}', 'secret', "the browser's cookies"],
  ['netrc.netrc', 'secret', '.netrc'],
  ['request.{args,form,json,get_json,data,get_data,values,headers,cookies,body,GET,POST,query_params}', 'input'],
  ['open {io,codecs,gzip,os,aiofiles,tarfile}.open zipfile.ZipFile', 'open'],
  ['*.{read_text,read_bytes}', 'read', RECEIVER],
  ['*.open', 'open', RECEIVER],
  ['os.{listdir,walk,scandir} glob.{glob,iglob}', 'list'],
  ['*.{iterdir,rglob,glob}', 'list', RECEIVER],
  ['tarfile.open.add ZipFile.write ConfigParser.read', 'pack'],
  ['shutil.make_archive', 'archive', 2],
  ['{requests,httpx,niquests,grequests,treq}.{get,post,put,patch,delete,head,options}', 'request'],
  ['{requests,httpx,aiohttp,urllib3}.request httpx.stream requests.Request', 'request', 1],
  ['{urllib.request,urllib,urllib2}.{urlopen,Request} {websocket,websockets}.{create_connection,connect}', 'request'],
  ['{http.client,httplib}.{HTTPConnection,HTTPSConnection} xmlrpc.client.ServerProxy', 'client'],
  ['requests.{Session,session} httpx.{Client,AsyncClient} aiohttp.ClientSession httplib2.Http pycurl.Curl', 'client'],
  [
    'urllib3.{PoolManager,HTTPSConnectionPool} urllib.request.build_opener httpclient.{HTTPClient,AsyncHTTPClient}',
    'client',
  ],
  ['smtplib.{SMTP,SMTP_SSL} ftplib.{FTP,FTP_TLS} cloudscraper.create_scraper websocket.WebSocket', 'client'],
  ['socket.{socket,create_connection} asyncio.open_connection telnetlib.Telnet', 'socket'],
  ['socket.create_server', 'listen'],
  ['socket.{gethostbyname,gethostbyname_ex,getaddrinfo} dns.resolver.{resolve,query}', 'lookup'],
  ['{urllib.request,urllib}.urlretrieve wget.download', 'download', 1],
  ['*.{put_object,upload_fileobj,upload_from_string,upload_blob}', 'upload', NONE],
  ['*.{upload_file,upload_from_filename}', 'upload'],
  ['exec eval types.FunctionType *.{runsource,runcode} timeit.timeit', 'evaluate'],
  [
    'os.{system,popen,startfile} {subprocess,commands}.{getoutput,getstatusoutput} asyncio.create_subprocess_shell',
    'shell',
  ],
  ['{subprocess,sp}.{run,call,check_call,check_output,Popen} pexpect.{run,spawn} pty.spawn invoke.run', 'shell'],
  ['asyncio.create_subprocess_exec', 'spawn'],
  ['os.{execl,execlp,execle,execv,execvp,execve,execvpe,posix_spawn,posix_spawnp}', 'spawn', 1],
  ['os.{spawnl,spawnlp,spawnv,spawnvp}', 'spawn', 2],
  ['__import__ importlib.import_module runpy.run_path execfile ctypes.{CDLL,WinDLL} cdll.LoadLibrary', 'load'],
  ['importlib.util.spec_from_file_location machinery.SourceFileLoader imp.load_source', 'load', 1],
  ['{pickle,cPickle,dill,cloudpickle}.{load,loads} joblib.load jsonpickle.decode yaml.unsafe_load', 'deserialise'],
  ['os.dup2', 'stdin'],
  ['*.{write_text,write_bytes}', 'write', RECEIVER],
  ['winreg.{OpenKey,CreateKey,OpenKeyEx,CreateKeyEx}', 'open', 1],
  ['shutil.{copy,copy2,copyfile,copytree,move} os.{rename,replace}', 'copy'],
  ['shutil.rmtree', 'remove'],
  ['*.{executescript,executemany} {cursor,cur,conn,connection,db,session}.execute objects.raw', 'query'],
  [
    'base64.{b64decode,urlsafe_b64decode,standard_b64decode,b32decode,b16decode,b85decode,a85decode,decodebytes}',
    'decode',
  ],
  ['binascii.{unhexlify,a2b_base64,a2b_hex} {bytes,bytearray}.fromhex codecs.decode marshal.loads', 'decode'],
  ['{zlib,gzip,lzma,bz2,brotli}.decompress *.decrypt chr bytes bytearray urllib.parse.unquote codecs.encode', 'unpack'],
  ['Path.home', 'home'],
  ['tempfile.gettempdir', 'temp'],
  ['tempfile.NamedTemporaryFile', 'scratch'],
  ['sys.executable', 'interpreter', 'python'],
  ['os.path.join pathlib.{Path,PurePath} urllib.parse.urljoin', 'path'],
  ['os.path.{expanduser,expandvars,abspath,realpath,normpath} os.fspath str compile textwrap.dedent', 'same'],
  ['shlex.quote shutil.which asyncio.{run,create_task,wait_for} sqlalchemy.text staticmethod', 'same'],
  ['shutil.copyfileobj {json,pickle,yaml}.dump', 'into', 1],
  ['winreg.SetValueEx', 'into'],
];

const isOf = (node: Syntax | undefined, ...types: string[]): boolean => types.includes(node?.type ?? '');

function entryOf(node: Syntax, lower: Lower): ir.Entry {
  if (node.type === 'pair') return { key: lower(node.field('key')), value: lower(node.field('value')) };
  if (node.type === 'keyword_argument')
    return { key: ir.text(node.field('name')?.text ?? ''), value: lower(node.field('value')) };
  return { value: lower(node), spread: node.type.includes('splat') };
}

function stringOf(node: Syntax, lower: Lower): ir.Expr {
  const isRaw = /r/i.test(node.children[0]?.text ?? '');
  return ir.concat(
    node.children.slice(1, -1).map((part) => {
      if (part.type === 'interpolation') return lower(part.field('expression'));
      return ir.text(isRaw ? part.text : unescaped(part.text));
    }),
  );
}

function functionOf(node: Syntax, lower: Lower, isMethod = false): ir.Expr {
  const declared = (node.field('parameters')?.children ?? []).filter(({ type }) => !type.endsWith('separator'));
  const params = declared.map(
    (param): ir.Parameter => ({
      target: ir.name(/\w+/.exec(param.text)?.[0] ?? ''),
      fallback: param.field('value') && lower(param.field('value')),
      rest: param.text.startsWith('**') ? 'named' : param.text[0] === '*' ? 'positional' : undefined,
    }),
  );
  const self =
    isMethod && /^(?:self|cls)\b/.test(declared[0]?.text ?? '') ? declared[0]?.text.split(':')[0] : undefined;
  const { start, end } = node;
  const body = lower(node.field('body'));
  return {
    kind: 'function',
    name: node.field('name')?.text,
    self,
    params: params.slice(self ? 1 : 0),
    body,
    start,
    end,
  };
}

function memberOf(statement: Syntax, lower: Lower): ir.Entry {
  const node =
    statement.field('definition') ?? (statement.type === 'expression_statement' ? statement.children[0] : statement);
  const key = ir.text((node?.field('name') ?? node?.field('left'))?.text ?? '');
  if (node?.type === 'function_definition') return { key, value: functionOf(node, lower, true) };
  return { key, value: lower(node?.type === 'assignment' ? node.field('right') : node) };
}

function importOf(node: Syntax): ir.Expr {
  const from = node.field('module_name')?.text;
  const moduleOf = (module: string, merges = false): ir.Expr => ({ kind: 'import', module, merges, at: node.start });
  if (from && node.child('wildcard_import')) return moduleOf(from, true);
  return ir.statements(
    node.fields('name').map((one) => {
      const [path, alias] = [(one.field('name') ?? one).text, one.field('alias')?.text];
      if (from) return ir.assign(ir.name(alias ?? path), ir.member(moduleOf(from), path), 'function');
      const [root = ''] = path.split('.');
      return ir.assign(ir.name(alias ?? root), moduleOf(alias ? path : root), 'function');
    }),
  );
}

function comprehensionOf(node: Syntax, lower: Lower): ir.Expr {
  const [body, ...clauses] = node.children;
  const element = body?.type === 'pair' ? ir.list(body.children.map(lower)) : lower(body);
  return clauses.reduceRight<ir.Expr>((inner, clause) => {
    if (clause.type !== 'for_in_clause') return ir.sequence([ir.test([lower(clause)]), inner]);
    return { kind: 'loop', element: lower(clause.field('left')), over: lower(clause.field('right')), body: inner };
  }, element);
}

function operatorOf(node: Syntax, lower: Lower): ir.Expr {
  const [left, right] = [lower(node.children[0]), lower(node.children.at(-1))];
  const operator = node.children[1]?.text ?? '';
  if (operator === '/') return ir.concat([left, ir.text('/'), right]);
  if (operator !== '%') return ir.binary(operator, left, right, node.start);
  return ir.call(
    ir.member(left, 'format'),
    right.kind === 'collection' ? right.entries : [{ value: right }],
    node.start,
  );
}

/** The names that some function declares `global` or `nonlocal`, in the file being lowered. */
let outerNames = new Set<string>();

function assignmentOf(target: Syntax | undefined, value: ir.Expr, lower: Lower): ir.Expr {
  return ir.assign(lower(target), value, outerNames.has(target?.text ?? '') ? undefined : 'function');
}

const lowerer = lazy(() =>
  lowerWith({
    'module block': (node, lower) => ir.statements(node.children.map(lower)),
    identifier: (node) => ir.name(node.text),
    'integer true false': (node) => ir.text(node.text.toLowerCase()),
    string: stringOf,
    concatenated_string: (node, lower) => ir.concat(node.children.map(lower)),
    'list tuple set dictionary expression_list pattern_list tuple_pattern list_pattern': (node, lower) =>
      ir.collection(node.children.map((child) => entryOf(child, lower))),
    'list_comprehension set_comprehension dictionary_comprehension generator_expression': comprehensionOf,
    attribute: (node, lower) => ir.member(lower(node.field('object')), node.field('attribute')?.text ?? ''),
    subscript: (node, lower) => {
      const [value, index] = [lower(node.field('value')), node.field('subscript')];
      if (index?.type !== 'slice') return ir.member(value, lower(index));
      return ir.method(value, /^::\s*-1$/.test(index.text) ? 'reverse' : 'slice', [lower(index)], node.start);
    },
    call: (node, lower) => {
      const [callee, given] = [node.field('function'), node.field('arguments')];
      const args = (isOf(given, 'argument_list') ? (given?.children ?? []) : node.fields('arguments')).map((arg) =>
        entryOf(arg, lower),
      );
      if (callee?.text === 'getattr' && args[0] && args[1]) return ir.member(args[0].value, args[1].value);
      if (callee?.text === 'super') return ir.name('self');
      return ir.call(lower(callee), args, callee?.field('attribute')?.start ?? node.start);
    },
    exec_statement: (node, lower) => ir.call(ir.name('exec'), [{ value: lower(node.field('code')) }], node.start),
    'assignment named_expression': (node, lower) =>
      assignmentOf(node.children[0], lower(node.field('right') ?? node.field('value')), lower),
    as_pattern: (node, lower) => assignmentOf(node.field('alias'), lower(node.children[0]), lower),
    augmented_assignment: (node, lower) =>
      ir.update(node.field('operator')?.text ?? '', lower(node.field('left')), lower(node.field('right')), node.start),
    'binary_operator boolean_operator comparison_operator': operatorOf,
    not_operator: (node, lower) => ir.test(node.children.map(lower), true),
    conditional_expression: ({ children: [yes, condition, no] }, lower) =>
      ir.sequence([ir.test([lower(condition)]), ir.either([lower(yes), lower(no)])]),
    'if_statement elif_clause while_statement': ({ children: [condition, ...branches] }, lower) =>
      ir.sequence([ir.test([lower(condition)]), ir.either(branches.map(lower))]),
    'except_clause case_clause': (node, lower) => ir.either([ir.statements(node.children.map(lower))]),
    for_statement: (node, lower) => ({
      kind: 'loop',
      element: lower(node.field('left')),
      over: lower(node.field('right')),
      body: lower(node.field('body')),
    }),
    return_statement: (node, lower) => ir.returns(lower(node.children[0])),
    yield: (node, lower) => ir.returns(ir.list([lower(node.children[0])])),
    lambda: (node, lower) => functionOf(node, lower),
    function_definition: (node, lower) => ir.assign(lower(node.field('name')), functionOf(node, lower), 'function'),
    class_definition: (node, lower) => ({
      kind: 'class',
      name: node.field('name')?.text ?? '',
      bases: node.field('superclasses')?.children.map(lower) ?? [],
      members: node.field('body')?.children.map((statement) => memberOf(statement, lower)) ?? [],
      start: node.start,
      end: node.end,
    }),
    'import_statement import_from_statement': importOf,
  }),
);

export const python: Language = {
  name: 'python',
  grammars: { py: 'python', pyw: 'python', pyi: 'python', pyx: 'python', pth: 'python', bzl: 'python' },
  interpreters: ['python', 'pypy', 'uv'],
  calls: CALLS,
  lower(root) {
    const declarations = [...root.all('global_statement'), ...root.all('nonlocal_statement')];
    outerNames = new Set(declarations.flatMap(({ children }) => children.map(({ text }) => text)));
    return lowerer()(root);
  },
  locate(module, importer) {
    const dots = module.search(/[^.]|$/);
    const rest = module.slice(dots).replaceAll('.', '/');
    const path = dots > 0 ? `/${posix.join(importer, '../'.repeat(dots), rest)}`.replace(/\/\.?\/?$/, '') : rest;
    return [path, `${path}/__init__`];
  },
};
