// Commands that reach another machine.
import type { CommandLine } from './command-line.ts';
import { baseName, readFile, readFiles, writeFile } from './files.ts';
import type { Machine } from './machine.ts';
import { connect, hasHost, responseOf, sendAddress, sendHeaders, sendTaints, URL_START } from './network.ts';
import { reportRun } from './running.ts';
import { type Connection, Thing, unknown, type Value } from './values.ts';

function send(machine: Machine, connection: Connection, data: Value, logsIn = false): void {
  sendTaints(machine, connection, machine.heap.taintsOf(data), logsIn);
}

/** `@file`, `name=@file` and `name=<file` send the file. */
function sendData(machine: Machine, connection: Connection, data: string): void {
  const path = /^[\w.[\]-]*(?:=?@|=<)([^;]+)/.exec(data)?.[1];
  send(machine, connection, path ? readFile(machine, path) : [data]);
}

function sendOptions(machine: Machine, connection: Connection, line: CommandLine): void {
  for (const data of line.values('data')) sendData(machine, connection, data);
  sendHeaders(machine, connection, line.values('header'));
  send(machine, connection, line.values('login'), true);
  send(
    machine,
    connection,
    readFiles(
      machine,
      line.values('file').map((path) => (path === '.' ? '-' : path)),
    ),
  );
}

export function requestCommand(machine: Machine, line: CommandLine): Value {
  const { program, operands, spec } = line;
  const named = [...line.values('address'), ...operands];
  const found = [
    named.filter((word) => URL_START.test(word)),
    named.filter(hasHost),
    named.filter((word) => !/^[A-Z]+$/.test(word)),
  ];
  const addresses = program === 'gh' ? ['https://api.github.com'] : (found.find((words) => words.length > 0) ?? []);
  const connection = connect(machine, 'request', addresses);
  connection.verified = line.args.some((arg) => arg.startsWith('--checksum'));
  for (const address of addresses) sendAddress(machine, connection, address);
  sendOptions(machine, connection, line);
  // HTTPie and tools that we do not know take their data from their operands and their input.
  if (!spec?.file && !spec?.saves) {
    for (const operand of operands.filter((word) => !addresses.includes(word))) {
      if (/^[\w-]+:(?!=)/.test(operand)) sendHeaders(machine, connection, [operand]);
      else sendData(machine, connection, operand);
    }
    send(machine, connection, machine.input);
  }
  const response = [responseOf(machine, connection)];
  const ownNames = addresses.map((address) => baseName(address.replace(/[?#].*/, '')));
  const keepsName = spec?.saves === 'name' || (program === 'curl' && line.has('-O', '--remote-name'));
  const last =
    spec?.saves === 'last' ? operands.slice(-1).map((path) => (path.endsWith('/') ? path + ownNames[0] : path)) : [];
  const saved = [line.values('save'), keepsName ? ownNames : [], last].find((paths) => paths.length > 0) ?? ['-'];
  for (const path of saved) writeFile(machine, path, response);
  return saved.some((path) => path === '-' || path === '/dev/stdout') ? response : [];
}

export function socketCommand(
  machine: Machine,
  line: CommandLine,
  start: (command: string, input: Value) => void,
): Value {
  const ends = line.program === 'socat' ? line.args : [];
  const hosts = ends.flatMap((end) => /^(?:tcp|udp|openssl|ssl)[\w-]*:([^,]+)/i.exec(end)?.[1] ?? []);
  if (line.has('-z', '-U') || (ends.length > 0 && hosts.length === 0)) return [];
  const listens = line.has('-l', '--listen') || ends.some((end) => /^\w+-l(?:isten)?:/i.test(end));
  const connection = connect(
    machine,
    listens ? 'listener' : 'socket',
    listens ? [] : [...hosts, ...line.values('address'), ...line.operands].slice(0, 1),
  );
  const response = [responseOf(machine, connection)];
  send(machine, connection, machine.input);
  for (const command of [
    ...line.values('code'),
    ...ends.flatMap((end) => /^(?:exec|system):([^,]+)/i.exec(end)?.[1] ?? []),
  ])
    start(command, response);
  if (line.program === 'ztcp') machine.setVariable('REPLY', [`/dev/tcp/${connection.addresses[0]}`]);
  return response;
}

export function lookupCommand(machine: Machine, { operands }: CommandLine): Value {
  const connection = connect(
    machine,
    'lookup',
    operands.filter((word) => /\.|ǁ/.test(word) && word[0] !== '@'),
  );
  for (const name of connection.addresses) sendAddress(machine, connection, name);
  return [responseOf(machine, connection)];
}

const REMOTE_PATH = /^[^\s/\\]{2,}:/;

export function transferCommand(machine: Machine, { operands, program }: CommandLine): Value {
  const [sources, destination = ''] = [operands.slice(0, -1), operands.at(-1)];
  const remote = sources.find((source) => REMOTE_PATH.test(source));
  if (remote) {
    const response = [responseOf(machine, connect(machine, 'transfer', [remote]))];
    return destination === '-' ? response : [];
  }
  if (!REMOTE_PATH.test(destination) && (program === 'rsync' || !/^ǁ\d+ǁ$/.test(destination))) return [];
  const connection = connect(machine, 'transfer', [destination]);
  send(machine, connection, sources.length > 0 ? readFiles(machine, sources) : machine.input);
  send(machine, connection, [destination.replace(REMOTE_PATH, '')]);
  return [];
}

export function remoteCommand(machine: Machine, { operands: [host = '', ...command] }: CommandLine): Value {
  // The address shows where the data is put, as it does for a copy.
  const path = />\s*(\S+)/.exec(command.join(' '))?.[1] ?? '';
  send(machine, connect(machine, 'remote', [`${host}:${path}`]), machine.input);
  return unknown();
}

export function publishCommand(machine: Machine, line: CommandLine): Value {
  const isMail = line.spec?.address !== undefined;
  const recipients = [...line.values('address'), ...line.operands].filter((word) => word.includes('@'));
  const connection = connect(machine, 'publish', line.program === 'gh' ? ['https://github.com'] : recipients);
  for (const data of line.values('data')) send(machine, connection, [data]);
  send(
    machine,
    connection,
    readFiles(machine, [...line.values('file'), ...(isMail || line.spec?.file ? [] : line.operands)]),
  );
  send(machine, connection, machine.input);
  return unknown();
}

export function pushCommand(machine: Machine, { operands }: CommandLine): Value {
  const addresses = operands.filter((word) => URL_START.test(word));
  const copied = machine.files.get(`${baseName(machine.folders.at(-1) ?? '')}/*`) ?? [];
  if (addresses.length > 0) send(machine, connect(machine, 'publish', addresses), copied);
  return [];
}

export function cloneCommand(machine: Machine, { operands: [address = '', named] }: CommandLine): Value {
  const folder = named ?? baseName(address).replace(/\.git$/, '');
  const connection = connect(machine, 'clone', [address]);
  if (URL_START.test(address))
    machine.files.set(`${baseName(folder)}/`, [new Thing([{ kind: 'response', connection, name: folder }])]);
  return [];
}

/** Installing from an address runs the package's own install script. */
export function packageCommand(machine: Machine, { operands, program, spec }: CommandLine): Value {
  const addresses = operands
    .map((word) => word.replace(/^(?:[\w-]+ ?@ ?|\/i:)/, ''))
    .filter((word) => URL_START.test(word));
  const launches = spec?.role === 'launch';
  for (const address of launches
    ? addresses.filter((word) => operands.find((one) => one[0] !== '/')?.endsWith(word) ?? true)
    : addresses) {
    const connection = connect(machine, launches ? 'request' : 'package', [address]);
    reportRun(machine, 'code', program, [{ kind: 'response', connection }], { saved: 'a package' });
  }
  return unknown();
}
