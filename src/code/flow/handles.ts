// The methods of connections and processes. All these languages' libraries name them much alike.
import { argumentsOf, type Call, words } from './call.ts';
import type { Machine } from './machine.ts';
import {
  addressesIn,
  LOGIN_HEADER,
  request,
  responseOf,
  sendArguments,
  sendHeaders,
  sendTaints,
  URL_START,
} from './network.ts';
import { runProcess, wordsIn } from './processes.ts';
import { type Connection, contentsOf, type Process, stringsIn, Thing, thingsIn, type Value } from './values.ts';

const REQUESTS = words(
  'get post put patch delete head request postform do fetch stream (?:get|post|put|send)\\w*async getresponse',
);
const SENDS = words(
  'send\\w* write\\w* end emit publish puts print push body json form query multipart params? field attach data stor\\w+ upload\\w* set\\w* add\\w* append with\\w* post\\w*',
);
const READS = words(
  'json text body content read\\w* recv\\w* bytes blob arraybuffer gets lines getreader intostring toobject',
);

export function onConnection(
  machine: Machine,
  thing: Thing,
  connection: Connection,
  { key, args }: Call,
  word: string,
): Value | undefined {
  const [first = [], second = []] = args.items ?? [];
  const isSocket = connection.kind !== 'request';
  if (/^(?:connect\w*|open|bind|url|uri|dial\w*|setopt)$/.test(word) || (word === 'sendto' && isSocket)) {
    const addresses = addressesIn(
      machine,
      word === 'sendto' ? argumentsOf(second) : args,
      word === 'open' || word === 'setopt' ? 1 : 0,
    );
    if (addresses.length > 0 && (word !== 'setopt' || addresses.some((address) => URL_START.test(address))))
      connection.addresses = addresses;
    if (word === 'bind') connection.kind = 'listener';
    sendArguments(machine, connection, args);
  } else if (/auth|login/.test(word)) sendTaints(machine, connection, machine.heap.taintsOf([args]), true);
  else if (
    /header/.test(word) ||
    /headers?$/i.test(thing.name ?? '') ||
    (/^(?:set|add)/.test(word) && stringsIn(first).some((text) => LOGIN_HEADER.test(text)))
  ) {
    sendHeaders(
      machine,
      connection,
      second.length > 0
        ? machine.heap.concat([first, second], ': ')
        : [...first, new Thing([], { fields: args.fields })],
    );
  } else if (
    !isSocket &&
    REQUESTS.test(word) &&
    first.length + (args.fields?.size ?? 0) > 0 &&
    !(word === 'get' && /\.(?:get|json|request|fetch)$/i.test(thing.name ?? ''))
  ) {
    return [
      responseOf(
        machine,
        request(machine, 'request', args, word === 'request' && second.length > 0 ? 1 : 0, connection),
        `?.${key}`,
      ),
    ];
  } else if (SENDS.test(word) && (first.length > 0 || args.fields)) {
    if (isSocket && connection.addresses.length === 0)
      connection.addresses = stringsIn((args.items ?? []).slice(2).flat());
    if (/^(?:send|execute)$/.test(word) && thingsIn(first)[0]?.connection)
      request(machine, 'request', args, 0, connection);
    else sendTaints(machine, connection, machine.heap.taintsOf([args]), false);
  } else if (READS.test(word) || /^(?:get|fetch|then|on|once|map)$/.test(word)) return undefined;
  return [thing];
}

export function onProcess(
  machine: Machine,
  thing: Thing,
  process: Process,
  { args }: Call,
  word: string,
): Value | undefined {
  const data = machine.heap.union(contentsOf(args));
  if (word === 'arg' || word === 'args') process.words.push(...wordsIn(args.items ?? []));
  else if (/^(?:stdin|communicate|write\w*|end|puts|sendline)$/.test(word) && data.length > 0)
    return runProcess(machine, process, data);
  else if (thing.name !== '?.builder') return /^(?:unwrap|expect|take|asmut)$/.test(word) ? [thing] : undefined;
  else if (/^(?:run|start|spawn|status|exec|output|combinedoutput)$/.test(word))
    return runProcess(machine, process, []);
  return [thing];
}
