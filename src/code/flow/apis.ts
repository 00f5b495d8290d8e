// What a catalogued call does with its arguments, by its role.
import { type Api, LAST, NONE, RECEIVER } from '../catalogue/calls.ts';
import { copyFile, pathsIn, readFiles, writeFile } from './files.ts';
import type { Machine } from './machine.ts';
import { memberOf, variableOf } from './members.ts';
import { addressesIn, connect, request, responseOf, sendAddress, sendArguments, sendTaints } from './network.ts';
import { optionOf, startProcess } from './processes.ts';
import { reportRun, runCode, runPath } from './running.ts';
import { feed } from './streams.ts';
import { stringsIn, type Taint, Thing, thingsIn, unknown, type Value } from './values.ts';

/** Fills `%s`, `{}`, `{0}` and `{name}`. */
export function format(machine: Machine, template: Value, args: Thing): Value {
  const { heap } = machine;
  const results = template.map((atom) => {
    const rest = [...(args.items ?? [])];
    const pieces = heap.textOf(atom).split(/(%[-+#\d.]*[a-z]|%\(\w+\)s|\{\w*(?:[:!][^{}]*)?\})/);
    const filled = pieces.map((piece, at): Value => {
      const key = /^(?:\{|%\()(\w+)/.exec(piece)?.[1];
      if (at % 2 === 0) return [piece];
      return (key ? (args.fields?.get(key) ?? args.items?.[Number(key)]) : rest.shift()) ?? [piece];
    });
    return heap.concat(pieces.length > 1 ? filled : [...filled, ...rest]);
  });
  return heap.union(results);
}

function decoded(machine: Machine, data: Value, isTelling: boolean): Value {
  const { heap } = machine;
  const constant = heap.isConstant(data);
  const [name] = constant ? heap.textsOf(data) : [];
  const taints: Taint[] =
    isTelling || constant ? [{ kind: isTelling ? 'decoded' : 'unpacked', name, site: machine.site() }] : [];
  return [new Thing([...heap.taintsOf(data), ...taints], { constant })];
}

/** What a catalogued name is when it is read and not called. */
export function sourceOf(machine: Machine, { role, label = '' }: Api, name: string): Value | undefined {
  if (role === 'environment') return [new Thing([{ kind: 'environment' }], { name })];
  if (role === 'input') return [new Thing([{ kind: 'request' }], { name })];
  if (role === 'interpreter') return [label];
  if (role === 'home' && /HomeDir$/.test(name) && !name.includes('os.')) return ['~'];
  if (role !== 'secret') return undefined;
  machine.report({ kind: 'secret', name: label });
  return [new Thing([{ kind: /^[A-Z_]+$|cookie$/.test(label) ? 'token' : 'credential', name: label }])];
}

export function callApi(machine: Machine, api: Api, args: Thing, receiver: Value, name: string): Value | undefined {
  const { heap } = machine;
  const { role, argument: index } = api;
  const items = args.items ?? [];
  const at = index === LAST ? items.length - 1 : index;
  const subject =
    (index === RECEIVER ? receiver : items[at]) ?? (index === NONE ? [] : [...(args.fields?.values() ?? [])][0]) ?? [];
  const next = items[at + 1] ?? [];
  const texts = (): string[] => heap.textsOf(subject);
  const by = api.name.replace('*.', '');
  switch (role) {
    case 'environment':
    case 'input':
    case 'secret':
    case 'interpreter':
      return sourceOf(machine, api, name);
    case 'variable': {
      const environment = unknown([{ kind: 'environment' }]);
      if (items.length === 0) return environment;
      return heap.union([
        ...subject.map((key) =>
          typeof key === 'string' && !key.includes('ǁ')
            ? variableOf(machine, key)
            : memberOf(machine, environment, [key]),
        ),
        ...items.slice(1),
      ]);
    }
    case 'read':
      return readFiles(machine, texts());
    case 'open': {
      // `*.open` is the method of a path, or of options that are given one.
      const paths =
        index === RECEIVER &&
        stringsIn(receiver).length === 0 &&
        machine.language === 'python' &&
        !/^[rwax]/.test(stringsIn(items[0] ?? [])[0] ?? 'r')
          ? []
          : texts();
      const mode = [...(index === RECEIVER ? items : items.slice(at + 1)).flat(), ...optionOf(args, /^mode$/)];
      const writes = /create|write|output|Key/i.test(by) || stringsIn(mode).some((text) => /^[wax]/.test(text));
      const content = writes ? [] : readFiles(machine, paths);
      const wraps = [
        ...thingsIn(subject).filter((thing) => !thing.name?.startsWith('?') || thing.items),
        ...optionOf(args, /^fileobj$/),
      ];
      const connection = thingsIn(content)[0]?.connection;
      const file = new Thing(heap.taintsOf([...content, ...(writes ? [] : wraps)]), {
        name,
        paths,
        connection,
        openedAt: machine.site(),
      });
      return /tarfile|ZipFile/.test(by) && wraps.length > 0
        ? [Object.assign(file, { paths: undefined, wraps: [...wraps, new Thing([], { paths })] })]
        : [file];
    }
    case 'list':
      return [new Thing([], { items: texts().map((folder) => [pathsIn(machine, folder)]) })];
    case 'pack':
      feed(machine, receiver, readFiles(machine, texts()));
      return receiver;
    case 'archive':
      for (const base of heap.textsOf(items[0] ?? []))
        writeFile(
          machine,
          base.replace(/\.(?:tar\.gz|zip)$/, ''),
          readFiles(machine, heap.textsOf([...subject, ...optionOf(args, /_dir$/)])),
        );
      return items[0];
    case 'request':
    case 'client':
    case 'socket':
    case 'listen': {
      const kind = role === 'listen' ? 'listener' : role === 'socket' ? 'socket' : 'request';
      const connection = request(machine, kind, args, index, thingsIn(receiver)[0]?.connection);
      // A token that a client is made with is its login.
      if (role === 'client') for (const sent of connection.sent) sent.logsIn ||= sent.taint.kind === 'token';
      if (role === 'client' && !connection.addresses.some((address) => /\w\.\w|^localhost/.test(address)))
        connection.addresses = [];
      return [responseOf(machine, connection, name)];
    }
    case 'lookup': {
      const connection = connect(machine, 'lookup', texts());
      for (const address of connection.addresses) sendAddress(machine, connection, address);
      return [new Thing([{ kind: 'response', connection }])];
    }
    case 'download': {
      const [paths, connection] = [
        heap.textsOf(items[at] ?? optionOf(args, /^(?:filename|out)$/)),
        connect(machine, 'request', addressesIn(machine, args, 0)),
      ];
      if (paths.length === 0) paths.push(`/tmp/${heap.textOf(new Thing())}`);
      for (const address of connection.addresses) sendAddress(machine, connection, address);
      for (const path of paths) writeFile(machine, path, [responseOf(machine, connection)]);
      return /retrieve/.test(by) ? [new Thing([], { items: [paths] })] : paths;
    }
    case 'upload': {
      const buckets = [optionOf(args, /^bucket$/i), items[1] ?? []].find((value) => value.length > 0) ?? unknown();
      const connection = connect(
        machine,
        'transfer',
        heap.textsOf(buckets).map((bucket) => `s3://${bucket}`),
      );
      if (items[at]) sendTaints(machine, connection, heap.taintsOf(readFiles(machine, texts())), false);
      sendArguments(machine, connection, args);
      return unknown();
    }
    case 'defer':
      return thingsIn(subject).some(({ taints }) => taints.some(({ kind }) => kind === 'decoded'))
        ? runCode(machine, machine.language, subject, by)
        : undefined;
    case 'evaluate':
      if (thingsIn(subject).some(({ closure }) => closure)) return undefined;
      // `new this.constructor(…)` makes another of the same class.
      if (
        by === 'constructor' &&
        !thingsIn(receiver).some((one) => one.closure ?? /constructor$|Function|Proto/.test(one.name ?? ''))
      )
        return undefined;
      return runCode(machine, machine.language, subject, by);
    case 'shell':
    case 'spawn':
    case 'builder':
      return startProcess(machine, args, index, role, by);
    case 'load':
      if (by.endsWith('Worker') && optionOf(args, /^eval$/).length > 0)
        return runCode(machine, machine.language, subject, by);
      return heap.union(
        texts().map((path) => {
          const inline = /^data:[^,]*?(;base64)?,(.*)/s.exec(path);
          if (inline)
            return runCode(
              machine,
              machine.language,
              inline[1] ? decoded(machine, [inline[2] ?? ''], true) : [heap.atomOf(inline[2] ?? '')],
              by,
            );
          if (/^[\w@:./-]+$/.test(path) && !/^\w+:\/\//.test(path) && !machine.files.has(path.replace(/.*\//, '')))
            return machine.importModule(path.replace(/^node:/, ''));
          return (path.endsWith('.json') ? undefined : runPath(machine, path, [], by, machine.language)) ?? unknown();
        }),
      );
    case 'deserialise':
      reportRun(machine, 'object', by, heap.taintsOf(subject, 1));
      return unknown();
    case 'stdin':
      if (heap.taintsOf(subject, 0).length > 0) machine.input = subject;
      return [];
    case 'write':
      for (const path of texts()) writeFile(machine, path, next);
      return unknown();
    case 'copy':
      for (const from of texts()) for (const to of heap.textsOf(next)) copyFile(machine, from, to);
      return next;
    case 'remove':
      for (const path of texts()) machine.report({ kind: 'remove', path });
      return unknown();
    case 'query':
      machine.report({ kind: 'query', taints: heap.taintsOf(stringsIn(subject), 0) });
      return undefined;
    case 'decode':
    case 'unpack':
      return decoded(
        machine,
        subject,
        role === 'decode' && !(by === 'codecs.decode' && stringsIn(next).some((text) => /utf|ascii|latin/i.test(text))),
      );
    case 'buffer':
      if (stringsIn(next).some((text) => /^(?:base64|hex)/.test(text))) return decoded(machine, subject, true);
      return stringsIn(subject).length > 0 ? subject : decoded(machine, subject, false);
    case 'home':
      return ['~'];
    case 'temp':
      return ['/tmp'];
    case 'scratch':
      return [new Thing([], { name, paths: [`/tmp/${heap.textOf(new Thing())}`] })];
    case 'path':
      return items.length > 0 ? heap.concat(items, '/') : ['.'];
    case 'same':
      // `new URL(path, base)` has its base last.
      return /URL$/.test(by) && next.length > 0 && !stringsIn(subject).some((text) => text.includes('://'))
        ? heap.concat([next, subject], '/')
        : subject;
    case 'format':
      return format(machine, subject, new Thing([], { items: items.slice(at + 1), fields: args.fields }));
    case 'into': {
      const others = items.filter((_, position) => position !== at);
      const data = api.name[0] === '*' ? receiver : heap.union(others);
      if (by === 'Object.assign')
        for (const target of thingsIn(subject))
          target.taints = [...target.taints, ...thingsIn(data).flatMap(({ taints }) => taints)];
      feed(machine, subject, data);
      return api.name[0] === '*' && !/pipe/.test(by) ? receiver : subject;
    }
    case 'global':
      return undefined;
  }
}
