// Chains that end in code being run.
import { addressesIn } from '../hosts.ts';
import { PATCH } from '../rules.ts';
import { around, type Call, callsIn, processesIn, receiverOf } from './calls.ts';
import type { Behaviour } from './chain.ts';
import type { Flow } from './flow.ts';
import type { Span } from './syntax.ts';
import { CHECKS_DIGEST, importsUrl, runsDecoded, runsDownload } from './verdicts.ts';
import {
  DECODING,
  INTERACTIVE_SHELL,
  JOINS_STREAMS,
  RECEIVE,
  REQUEST,
  REQUEST_FIELD,
  REVERSAL,
  RUNS_HIDDEN,
  SOCKET,
  SOCKET_READ,
  WRITE_FILE,
} from './vocabulary.ts';

const REMOTE_SHELL: Behaviour = { rule: PATCH.remoteShell, blocks: 'always', identity: '' };
const AFTER_CODE_FLAG = /["'](?:-[ce]|\/c|-Command)["']\s*(?:,|\)\s*\.arg\()\s*(\S.*)/s;
/** A string that goes on with other values, or a list that starts with one: those values are arguments, not code. */
const FIXED_COMMAND = /^\s*\[\s*["']|^[\s(]*f?["'`]¤[^\n]*?(?:\{|["'`]\s*(?:[+%]|\.format))/;
const SHELL_WITH_VALUE = /^\s*f?["`](?:(?:ba)?sh -c|node -e|python3? -c) [$#]?(?=\{)/;
const LEADING_VALUE = /^\s*(?:\[\s*[\w.]+(?=,)|f?["`][$#]?\{[^{}]+\}(?=[ /]))/;
const INTERPRETER_NAME = /executable|execPath|python|node|ruby|shell|sudo|sh\b/i;

function codeArgument(flow: Flow, call: Call): Span | undefined {
  const { name, args } = call;
  if (name.startsWith('.then')) return receiverOf(flow, call);
  const flagged = AFTER_CODE_FLAG.exec(flow.textOf(args))?.[1];
  const piped = /^\W*(?:\/bin\/)?(?:(?:ba)?sh|python3?|node|sys\.executable)\W.*?\binput ?[=:] ?(\S.*)/s.exec(
    flow.textOf(args),
  )?.[1];
  if (piped) return flow.syntax.expression(args.end - piped.length);
  if (flagged) return { start: args.end - flagged.length, end: args.end };
  return flow.syntax.arguments(args).at(name.includes('Function') ? -1 : 0);
}

/** As `codeArgument`, for a process. Where a list or a string goes on after its program, the rest is only arguments. */
export function programOf(flow: Flow, call: Call): Span | undefined {
  const code = codeArgument(flow, call);
  if (!code) return undefined;
  const text = flow.textOf(code);
  const script = SHELL_WITH_VALUE.exec(text)?.[0];
  if (script) return { start: code.start + script.length, end: code.end };
  const program = LEADING_VALUE.exec(text)?.[0];
  return program && !INTERPRETER_NAME.test(program) ? { start: code.start, end: code.start + program.length } : code;
}

function fetches(flow: Flow, origin: Span): boolean {
  if (flow.has(REQUEST, origin) || flow.has(RECEIVE, origin)) return true;
  return (
    /curl|wget/.test(flow.textOf(origin)) &&
    processesIn(flow, origin).some(({ args }) => /^\s*(?:curl|wget) [^|]*$/.test(flow.render(args)))
  );
}

/** Judges where the text that a call runs comes from. */
export function evaluated(flow: Flow, call: Call, code = codeArgument(flow, call)): Behaviour | undefined {
  if (!code) return undefined;
  const origins = flow.origins(code);
  const value = /^\s*[\w$]+\s*$/.test(flow.textOf(code)) ? (origins[1] ?? code) : code;
  if (
    !/^(?:import|require)$/.test(call.name) &&
    FIXED_COMMAND.test(flow.syntax.after(value.start, Math.min(400, value.end - value.start)))
  )
    return undefined;
  if (REQUEST_FIELD.test(flow.textOf(value))) return REMOTE_SHELL;
  if (flow.has(SOCKET, ...origins) && flow.has(SOCKET_READ, ...origins)) return REMOTE_SHELL;
  const fetched = origins.filter((origin) => fetches(flow, origin));
  if (fetched.length > 0) {
    const request = fetched.map((origin) => flow.render(origin)).join(' ');
    const hidesAddress = addressesIn(request).length === 0 && flow.has(DECODING, ...origins);
    if (hidesAddress) return runsDecoded(request);
    return runsDownload({ request, within: 'program', detached: RUNS_HIDDEN.test(flow.textOf(around(call))) });
  }
  // Lists are reversed all the time, so reversal counts only right beside the call.
  const isDecoded = flow.has(DECODING, ...origins) || (flow.has(REVERSAL, value) && /\).*\(/.test(flow.render(value)));
  return isDecoded ? runsDecoded(flow.textOf(...origins)) : undefined;
}

/** Caches and workers exchange pickles all the time, so only one from a named host or from a literal counts. */
export function deserialised(flow: Flow, call: Call): Behaviour | undefined {
  const found = evaluated(flow, call);
  return found?.identity ? found : undefined;
}

export function loadsModule(flow: Flow, call: Call): Behaviour | undefined {
  const name = flow.render(call.args);
  if (call.name.startsWith('import') && /^\s*https?:/.test(name)) return importsUrl(name);
  return /te?mp|\.[cm]?js|\.py/.test(name + flow.textOf(...flow.origins(call.args))) && !name.includes('.json')
    ? startsWrittenFile(flow, call, `./${name}`)
    : undefined;
}

export function servesShell(flow: Flow, call: Call, command: string): Behaviour | undefined {
  const near = around(call);
  const serves = INTERACTIVE_SHELL.test(command) && flow.has(SOCKET, near) && JOINS_STREAMS.test(flow.textOf(near));
  return serves ? REMOTE_SHELL : undefined;
}

/** The path that a call writes to, unless it only opens a file to read. */
export function writtenPath(flow: Flow, call: Call): Span | undefined {
  const { name, args } = call;
  if (name === 'open' && !/["'][wa][b+]?["']/.test(flow.textOf(args))) return undefined;
  if (name.startsWith('write_') || /^["'][wa]b?["']/.test(flow.textOf(args)))
    return { start: receiverOf(flow, call).start, end: call.index - 1 };
  return flow.syntax.arguments(args)[/urlretrieve|Key$/.test(name) ? 1 : 0];
}

/** A file is written and then started, with a download or a decoding close by. */
export function startsWrittenFile(flow: Flow, call: Call, command: string): Behaviour | undefined {
  const near = around(call);
  const text = flow.textOf(near);
  const [program = call.args] = flow.syntax.arguments(call.args);
  const passesFile = flow.render(program).trim() !== '' || /execPath|sys\.executable/.test(flow.textOf(program));
  const started = new Set(flow.textOf(passesFile ? call.args : program).match(/[\w$./-]{1,200}/g));
  const isDataFor =
    /^\s*(?!(?:ba)?sh\b|node\b|python|ruby|perl|p(?:ower|w)sh|cmd\b|chmod|nohup|start\b)[a-z\d][\w-]*\s/.test(command);
  if (isDataFor || CHECKS_DIGEST.test(text)) return undefined;
  const write = callsIn(flow, WRITE_FILE, near).find((candidate) => {
    const path = writtenPath(flow, candidate);
    const name = path && flow.textOf(path).replace(/^[\s"'&]+|["']$/g, '');
    return name && (started.has(name) || started.has(`./${name}`));
  });
  if (!write) return undefined;
  const requests = callsIn(flow, REQUEST, near);
  if (requests.length > 0) {
    const request = requests.map(({ args }) => flow.render(args)).join(' ');
    return runsDownload({
      request,
      within: 'program',
      detached: RUNS_HIDDEN.test(text),
      saved: `${command} ${flow.textOf(call.args)}`,
    });
  }
  const contents = flow.origins({ start: write.args.start, end: Math.max(write.args.end, call.index) });
  return flow.has(DECODING, ...contents) ? runsDecoded(flow.textOf(...contents)) : undefined;
}
