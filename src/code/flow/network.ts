// Connections, their addresses, and what is given to them to send.
import { credentialAt } from '../catalogue/secrets.ts';
import type { Machine } from './machine.ts';
import { type Connection, isSecret, stringsIn, type Taint, Thing, thingsIn, type Value } from './values.ts';

export const URL_START = /^\s*(?:git\+)?(?:https?|s?ftp|wss?|smtps?|mqtts?):\/\//i;
const HOST = /^(?:[\w.ǁ-]+@)?(?:localhost|[\wǁ.-]+\.[a-z]{2,}|\d+(?:\.\d+){3})(?:[:/]|$)/i;
const ADDRESS_KEYS = /^(?:ur[li]|base_?ur[li]|prefixUrl|host|hostname|endpoint|server|addr)$/i;
const LOGIN_KEY = /^(?:auth|basic_?auth|user(?:name)?|password|pass|token|bearer|credentials)$/i;
/** Options that say how to connect, and are not sent. */
const UNSENT_KEY =
  /^(?:cert|key|ca|pfx|passphrase|verify|ssl|tls|context|\w*agent|dispatcher|prox(?:y|ies)|env|transport)$/i;
export const LOGIN_HEADER = /^\s*(?:[\w-]*(?:auth\w*|token|key|secret|password|signature)|cookie)\s*(?::|$)/i;

export const hasHost = (address: string): boolean =>
  /^\s*[\w+]+:\/\/[^/]*\w\.\w|^\w+:\/\/localhost/.test(address) || HOST.test(address);

export function connect(machine: Machine, kind: Connection['kind'], addresses: string[]): Connection {
  const isHidden = machine.heap
    .taintsOf(
      addresses.map((address) => address.replace(/^(\w+:\/\/[^/]*|ǁ\d+ǁ).*/s, '$1')),
      0,
    )
    .some(({ kind, name }) => kind === 'decoded' && name !== undefined);
  const connection = { kind, addresses, sent: [], isHidden };
  machine.report({ kind: 'connect', connection });
  return connection;
}

export function responseOf(machine: Machine, connection: Connection, name?: string): Thing {
  const taints: Taint[] = [{ kind: 'response', connection }];
  // A cloud's metadata service answers with the machine's own credentials.
  const credential = connection.addresses
    .filter((address) => /169\.254|metadata/.test(address))
    .map(credentialAt)
    .find(Boolean);
  if (credential) taints.push({ kind: 'credential', name: credential });
  if (credential) machine.report({ kind: 'secret', name: credential });
  return new Thing(taints, { connection, name });
}

/** The address among a call's arguments: a URL, a field that names one, a host, or else the argument at `index`. */
export function addressesIn(machine: Machine, args: Thing, index: number): string[] {
  const near = (args.items ?? []).slice(0, index + 2).flat();
  const texts = [...stringsIn(near), ...thingsIn(near).flatMap(({ items }) => stringsIn(items?.[0] ?? []))];
  const fields = [args, ...thingsIn(near)].flatMap(({ fields, name }) =>
    name?.startsWith('?') ? [] : [...(fields ?? [])],
  );
  const named = fields.filter(([key]) => ADDRESS_KEYS.test(key)).flatMap(([, value]) => machine.heap.textsOf(value));
  const own = machine.heap.textsOf(args.items?.[index] ?? []);
  const isOwnAddress = own.some((text) => URL_START.test(text) || hasHost(text));
  const choices = [
    isOwnAddress ? own : [],
    texts.filter((text) => URL_START.test(text)),
    named,
    texts.filter((text) => HOST.test(text)),
    own,
  ];
  return choices.find((found) => found.length > 0) ?? [];
}

export function sendTaints(machine: Machine, connection: Connection, taints: readonly Taint[], logsIn: boolean): void {
  for (const taint of taints) {
    if (isSecret(taint) || taint.kind === 'shell') connection.sent.push({ taint, logsIn, site: machine.site() });
  }
}

/** A value that only supplies the address is not sent. One that follows the start of it is, and so is a password in it. */
export function sendAddress(machine: Machine, connection: Connection, address: string): void {
  const [, login = '', rest = ''] = /^\s*(?:ǁ\d+ǁ(?![^/]*\.\w))?(?:\w+:\/\/([^/]*@)?)?(.*)$/s.exec(address) ?? [];
  sendTaints(machine, connection, machine.heap.taintsOf([login]), true);
  sendTaints(machine, connection, machine.heap.taintsOf([rest]), false);
}

export function sendHeaders(machine: Machine, connection: Connection, headers: Value): void {
  for (const atom of headers) {
    const whole = typeof atom === 'string' ? machine.heap.atomOf(atom) : atom;
    if (typeof whole === 'string')
      sendTaints(machine, connection, machine.heap.taintsOf([whole]), whole[0] === 'ǁ' || LOGIN_HEADER.test(whole));
    else {
      sendTaints(
        machine,
        connection,
        machine.heap.taintsOf([...whole.taints.map((taint) => new Thing([taint])), ...(whole.items ?? []).flat()]),
        true,
      );
      for (const [key, value] of whole.fields ?? [])
        sendTaints(machine, connection, machine.heap.taintsOf(value), LOGIN_HEADER.test(key));
    }
  }
}

export function sendField(machine: Machine, connection: Connection, key: string, value: Value): void {
  if (/headers?$/i.test(key)) sendHeaders(machine, connection, value);
  else if (ADDRESS_KEYS.test(key))
    for (const text of machine.heap.textsOf(value)) sendAddress(machine, connection, text);
  else if (!UNSENT_KEY.test(key))
    sendTaints(machine, connection, machine.heap.taintsOf(value), LOGIN_KEY.test(key) || /^authorization$/i.test(key));
}

/** Sends a call's arguments. An object among them may be options, whose fields say what is a login, or may be the data. */
export function sendArguments(machine: Machine, connection: Connection, args: Thing): void {
  for (const [key, value] of args.fields ?? []) sendField(machine, connection, key, value);
  sendTaints(machine, connection, args.taints, false);
  for (const atom of (args.items ?? []).flat()) {
    const text = typeof atom === 'string' ? atom : atom.hole === undefined ? '' : machine.heap.textOf(atom);
    if (connection.addresses.includes(text)) sendAddress(machine, connection, text);
    else if (
      typeof atom !== 'string' &&
      [...(atom.fields?.keys() ?? [])].some((key) =>
        /^(?:headers?|method|body|auth|host(?:name)?|base_?url|\w*agent)$/i.test(key),
      )
    ) {
      for (const [key, value] of atom.fields ?? []) sendField(machine, connection, key, value);
      sendTaints(machine, connection, atom.taints, false);
    } else if (typeof atom === 'string' || !atom.connection)
      sendTaints(machine, connection, machine.heap.taintsOf([atom]), false);
  }
}

/** Opens a connection, or carries out the prepared request that is given. `client` is what it is made through. */
export function request(
  machine: Machine,
  kind: Connection['kind'],
  args: Thing,
  index: number,
  client?: Connection,
): Connection {
  const prepared = thingsIn((args.items ?? []).flat()).find(
    ({ connection, name }) => connection && !/\.(?:body|text|content|data)$/i.test(name ?? ''),
  )?.connection;
  const base = client?.addresses.filter(hasHost) ?? [];
  const own = prepared?.addresses ?? addressesIn(machine, args, index);
  const addresses =
    own.some((address) => URL_START.test(address)) || base.length === 0
      ? own
      : base.map((address) => `${address}/${own[0] ?? ''}`);
  const connection = prepared ?? connect(machine, kind, addresses);
  if (prepared && addresses !== own) for (const sent of prepared.sent) sent.site = machine.site();
  connection.addresses = addresses;
  if (client && client !== connection) connection.sent.push(...client.sent);
  if (client && client !== connection) client.isClient = true;
  sendArguments(machine, connection, args);
  return connection;
}
