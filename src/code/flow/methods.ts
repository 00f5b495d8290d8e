// Calls that are neither catalogued nor defined by the program. All these languages name such methods much alike.
import { format } from './apis.ts';
import { argumentsOf, type Call, words } from './call.ts';
import { onConnection, onProcess } from './handles.ts';
import type { Machine } from './machine.ts';
import { elementsOf, memberOf, noteTest } from './members.ts';
import { request, responseOf, URL_START } from './network.ts';
import { feed } from './streams.ts';
import {
  atomsOf,
  contentsOf,
  distinct,
  isSecret,
  listOf,
  stringsIn,
  type Taint,
  Thing,
  thingsIn,
  unknown,
  type Value,
} from './values.ts';

const STORES = words(
  'push\\w* append\\w* add\\w* write\\w* put\\w* set\\w* insert extend\\w* update merge! unshift store enqueue send puts print encode concat!',
);
const TESTS = words(
  'startswith endswith startwith endwith includes? contains\\w* has\\w* test match\\w* search fullmatch indexof equals?\\w* is\\w+ exists\\w* empty key',
);
const SCALARS = words(
  'len length size count close destroy \\w*hash\\w* hexdigest digest sign\\w* hmac\\w* int float bool number parseint',
);
const WALKS = words(
  'map foreach each\\w* flatmap filtermap collect filter select reject find some every any all reduce inject sortby\\w* transformvalues toh',
);
const KEEPS = words('filter select reject find each\\w* sortby\\w*');
/** Calls whose result holds their data in another form. Any other is taken to use a secret, and not to repeat it. */
const CONVERTS =
  /encod|stringify|dump|marshal|serial|json|yaml|compress|gzip|deflate|encrypt|cipher|base64|b64|btoa|hexl|quote|escape|inspect|pformat|^(?:str|repr|bytes\w*|list|tuple|dict|set|array|sorted|reversed|zip|enumerate|iter|next|vars|\w*copy|\w*clone\w*|from\w*|of|to\w+|as\w+|into\w*|join|concat|chain|format|sprint\w*|entries|items|values|merge|getvalue|read\w*|new\w*(?:reader|buffer|scanner)\w*|nopcloser|\w+io|trim\w*|split\w*|cut|fields|replace\w*|sub|wrap|chunk\w*|slice|pack|blob|arraybuffer|stream|collect|unwrap\w*|expect|string|text|mimetext|bufreader|lines)$/;
const CHECKS_DIGEST = /sha(?:256|384|512)|checksum|createhash|verifysig|integrity/;
const FETCHES = /^(?:get|post|put|patch|request|send|fetch|upload|download|submit|http|urlopen|beacon)/;

function onText(machine: Machine, text: string, { args }: Call, word: string): Value | undefined {
  const { heap } = machine;
  const [first = [], second = []] = args.items ?? [];
  const [pattern] = stringsIn(first);
  if (word === 'format') return format(machine, [text], args);
  if (
    word === 'joinpath' ||
    (word === 'join' &&
      stringsIn(first).length > 0 &&
      text.length > 0 &&
      /[~/ǁ]/.test(text) &&
      machine.language !== 'python')
  )
    return heap.concat([[text], ...(args.items ?? [])], '/');
  if (word === 'join') return joined(machine, first, text);
  if (word === 'concat') return heap.concat([[text], ...(args.items ?? [])]);
  if (word === 'split' && text.length < 2000)
    return listOf(text.split(pattern ?? /\s+/).map((piece) => [heap.atomOf(piece)]));
  if (/^(?:replace(?:all)?|g?sub)$/.test(word) && pattern && second.length > 0)
    return heap.textsOf(second).map((by) => text.replaceAll(pattern, () => by));
  if (/^(?:reverse|rev)$/.test(word) && !text.includes('ǁ'))
    return [new Thing([{ kind: 'unpacked', name: text }], { constant: true })];
  const keepsText =
    /^(?:to\w+|as\w+|into|[lr]?strip|trim\w*|chomp|encode|decode|expanduser|resolve|absolute|clone|unwrap\w*|expect|freeze|dup|display|string|host|read|slice)$/.test(
      word,
    );
  return keepsText && !/^(?:tojson|toarray)$/.test(word) && !(word === 'tostring' && pattern?.startsWith('base'))
    ? [text]
    : undefined;
}

function joined(machine: Machine, list: Value, separator: string): Value {
  const [only] = thingsIn(list);
  const isPlain = list.length === 1 && only?.items && only.taints.length === 0 && only.items.length < 200;
  return isPlain
    ? machine.heap.concat(only.items ?? [], separator)
    : [new Thing(machine.heap.taintsOf(list), { constant: machine.heap.isConstant(list) })];
}

function walk(machine: Machine, { receiver, args, callbacks }: Call, word: string): Value {
  const data = (args.items ?? []).filter((value) => !value.some((atom) => callbacks.includes(atom)));
  const folds = word === 'reduce' || word === 'inject';
  const over =
    thingsIn(receiver).some(({ name, taints, items }) => name && taints.length === 0 && !items) || receiver.length === 0
      ? machine.heap.union(data)
      : receiver;
  const results = elementsOf(machine, over).map(({ key, value }) => {
    const isPair = machine.language === 'ruby' && (stringsIn(key).length > 0 || machine.heap.taintsOf(key).length > 0);
    const given = isPair ? [listOf([key, value])] : [value];
    const result = machine.call(
      callbacks,
      folds
        ? argumentsOf(data[0] ?? unknown(), ...given)
        : argumentsOf(...given, ...(word === 'eachwithobject' ? data : [key])),
    );
    return KEEPS.test(word) ? value : result;
  });
  if (word === 'eachwithobject') return data[0] ?? [];
  return folds || word === 'find' ? machine.heap.union(results) : listOf(results);
}

/** A handler gets what its owner holds, and a thread or a timer the arguments that follow it. */
function callBack(machine: Machine, { receiver, args, callbacks }: Call, word: string): Value {
  const listed = thingsIn(args.fields?.get('args') ?? []).flatMap(({ items }) => items ?? []);
  const items = args.items ?? [];
  const position = items.findIndex((value) => value.some((atom) => callbacks.includes(atom)));
  const following = items
    .slice(position + (/^set(?:timeout|interval)$/.test(word) ? 2 : 1))
    .filter((value) => !value.some((atom) => callbacks.includes(atom)));
  const leading = machine.language === 'ruby' && word === 'new' ? items.slice(0, position) : [];
  const isData =
    word === 'then' || word === 'andthen' || word === 'tap' || machine.heap.taintsOf(receiver, 1).length > 0;
  const passed =
    [listed, following, leading, isData && word !== 'catch' ? [receiver] : []].find((values) => values.length > 0) ??
    [];
  const run = (): Value =>
    machine.call(
      callbacks,
      new Thing([], { items: passed, fields: thingsIn(args.fields?.get('kwargs') ?? [])[0]?.fields }),
    );
  if (/^(?:on|once|add\w*listener)$/.test(word)) {
    machine.later(run);
    for (const thing of thingsIn(receiver)) thing.set(`on ${stringsIn(items[0] ?? [])[0]}`, callbacks);
  }
  const result = run();
  return /^(?:on|once|catch|finally|tap|add\w*listener|maperr|unwraporelse)$/.test(word) ? receiver : result;
}

function entriesOf(map: Value, word: string): Value | undefined {
  if (!/^(?:keys|values|items|entries|getenumerator)$/.test(word)) return undefined;
  const lists = thingsIn(map).map((thing) => {
    const fields = thing.name ? [] : [...(thing.fields ?? [])];
    const items = fields.map(([key, value]) =>
      word === 'keys' ? [key] : word === 'values' ? value : listOf([[key], value]),
    );
    const names = thing.taints.flatMap((taint): Taint[] =>
      taint.kind === 'environment' ? [{ kind: 'names', walk: taint.walk }] : [],
    );
    return new Thing(word === 'keys' ? names : thing.taints, {
      items: word === 'keys' ? items : [...items, ...(thing.items ?? [])],
    });
  });
  return lists.length > 0 ? lists : undefined;
}

/** The result of a call that we know nothing of. */
function derived(machine: Machine, { name, receiver, args, constructs }: Call, word: string): Value {
  const { heap } = machine;
  const parses = /^(?:parse|loads?|safeload)$/.test(word) && /json|ya?ml|toml|dotenv|ini/i.test(name);
  const converts = (parses || CONVERTS.test(word)) && !/jwt|jose/i.test(name);
  const data = /crypt|cipher/.test(word) ? (args.items?.[0] ?? []) : [args];
  const own = heap.taintsOf(receiver, converts ? undefined : 0);
  // An address or a prompt that was downloaded is no reason to distrust all that a library gives back.
  const held = heap.taintsOf(data, converts ? undefined : 1);
  const result = new Thing();
  if (own.length + held.length > 0) {
    // An address or a prompt that was downloaded is no reason to distrust all that a library gives back.
    const given = converts
      ? held
      : held.flatMap((taint) => (isSecret(taint) || taint.kind === 'shell' ? [] : { ...taint, indirect: true }));
    // A download that is written out as JSON is data.
    const kept = /^(?:stringify|dumps?)$/.test(word)
      ? given.map((taint) => (taint.connection ? { ...taint, indirect: true } : taint))
      : given;
    result.taints = distinct([...own, ...kept]);
  }
  const inputs = receiver.filter((atom) => typeof atom === 'string' || !atom.name || atom.constant);
  result.name = name;
  result.constant = heap.isConstant(atomsOf([inputs, ...contentsOf(args)]));
  result.unbound = thingsIn(receiver)[0]?.unbound;
  if (constructs || /^(?:new|dict|[A-Z])/.test(name.slice(name.lastIndexOf('.') + 1))) {
    result.fields = args.fields && new Map(args.fields);
    if (constructs || /writer|encoder|buffer|stream/.test(word))
      [result.items, result.wraps] = [
        args.items && [...args.items],
        /writer|encoder|stream/.test(word) ? args.items?.[0] : undefined,
      ];
  }
  if (/^(?:new)?(?:buf\w*reader|reader|scanner|makefile)$/.test(word) || /Reader\.new$/.test(name))
    result.connection = thingsIn(contentsOf(args).flat())[0]?.connection;
  return [result];
}

export function callUnknown(machine: Machine, call: Call): Value {
  const { heap } = machine;
  const { key, name, receiver, args, callbacks } = call;
  const word = key.toLowerCase().replaceAll('_', '');
  const items = args.items ?? [];
  const [first = [], second = []] = items;
  const [atom] = receiver;
  const isLibrary =
    atom === undefined ||
    (typeof atom !== 'string' && atom.name !== undefined && atom.taints.length === 0 && !atom.items);
  if (CHECKS_DIGEST.test(name.toLowerCase())) machine.verifyDownloads();
  if (typeof atom === 'string') {
    const result = onText(machine, atom, call, word);
    if (result) return result;
  } else if (atom) {
    const result = atom.connection
      ? onConnection(machine, atom, atom.connection, call, word)
      : atom.process && onProcess(machine, atom, atom.process, call, word);
    if (result && callbacks.length > 0) machine.call(callbacks, argumentsOf(result));
    if (result) return result;
  }
  if (callbacks.length > 0) return WALKS.test(word) ? walk(machine, call, word) : callBack(machine, call, word);
  const handlers =
    word === 'emit' && typeof atom !== 'string' ? atom?.fields?.get(`on ${stringsIn(first)[0]}`) : undefined;
  if (handlers) return machine.call(handlers, argumentsOf(...items.slice(1)));
  if (
    FETCHES.test(word) &&
    !/cache|map|store|mock|nock|route|app\.|url$/i.test(name) &&
    items.slice(0, 2).some((value) => stringsIn(value).some((text) => URL_START.test(text)))
  ) {
    return [responseOf(machine, request(machine, 'request', args, 0), name)];
  }
  if (
    /^(?:post|put|patch)$/.test(word) &&
    /client|session|http|api/i.test(name) &&
    items.length + (args.fields?.size ?? 0) > 1
  )
    return [responseOf(machine, request(machine, 'request', args, 0), name)];
  const paths = thingsIn(receiver)[0]?.paths;
  if (paths && /^(?:name|path)$/.test(word)) return paths;
  if (TESTS.test(word)) {
    noteTest(machine, [...(isLibrary && items.length > 1 ? [] : [receiver]), ...items], false);
    return /^(?:match|search)/.test(word)
      ? unknown(
          heap
            .taintsOf([...receiver, args], 1)
            .filter((taint) => !isSecret(taint) || /token|secret|key|pass/i.test(stringsIn(items.flat()).join())),
        )
      : unknown();
  }
  if (SCALARS.test(word)) return unknown();
  if (/^(?:get|fetch|dig|getitem|pop|shift|first|last|at|next|recv|take|getnowait)$/.test(word) && !isLibrary) {
    if (first.length > 0) return heap.union([memberOf(machine, receiver, first), second]);
    return heap.union(elementsOf(machine, receiver).map(({ value }) => value));
  }
  const entries = entriesOf(isLibrary ? first : receiver, word);
  if (entries) return entries;
  // A separator holds no letter, so this joins the parts of a path.
  if (/^join(?:path)?$/.test(word) && stringsIn(items.flat()).some((text) => /\w\w/.test(text))) {
    return heap.concat(items.length > 1 && isLibrary ? items : [receiver, ...items], '/');
  }
  if (word === 'join' && !isLibrary) return joined(machine, receiver, stringsIn(first)[0] ?? '');
  if (/^(?:reverse|rev|reversed)$/.test(word) && heap.isConstant(isLibrary ? first : receiver))
    return [new Thing([{ kind: 'unpacked' }], { constant: true })];
  if (
    /^(?:unwrap\w*|expect|ok|iter|intoiter|clone|tovec|toowned|asref|lock|await|promise|wait|freeze|flatten|compact|cloned)$/.test(
      word,
    ) &&
    !isLibrary
  )
    return heap.union([receiver, /^unwrapor/.test(word) ? first : []]);
  if (word === 'split' && isLibrary && name.includes('shlex'))
    return heap.union(
      first.map((one) =>
        typeof one === 'string' ? (onText(machine, one, { ...call, args: new Thing() }, word) ?? []) : [one],
      ),
    );
  const isModule =
    typeof atom !== 'string' &&
    atom?.name !== undefined &&
    !atom.items &&
    !atom.wraps &&
    !atom.paths &&
    /^(?:encode|print|send|update)$/.test(word) &&
    atom.taints.length === 0 &&
    !atom.name.includes('.');
  if (
    STORES.test(word) &&
    atom !== undefined &&
    !isModule &&
    contentsOf(args).length > 0 &&
    (word !== 'encode' || thingsIn(receiver)[0]?.wraps)
  ) {
    const keys = /^(?:set|put|insert|store)/.test(word) && second.length > 0 ? stringsIn(first) : [];
    for (const thing of thingsIn(receiver)) {
      for (const field of keys) thing.set(field, heap.union([second, thing.fields?.get(field) ?? []]));
      if (/^(?:update|merge|extend)/.test(word))
        thing.taints = distinct([...thing.taints, ...thingsIn(first).flatMap(({ taints }) => taints)]);
    }
    if (keys.length === 0)
      for (const value of /^(?:push|append|add)$/.test(word) && second.length === 0 ? [first] : contentsOf(args))
        feed(machine, receiver, value);
    return word === 'update' ? derived(machine, call, 'copy') : receiver;
  }
  return derived(machine, call, word);
}
