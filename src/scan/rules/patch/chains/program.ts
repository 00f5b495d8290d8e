import { type Budget, LimitReached } from '../../../../text/budget.ts';
import type { Language } from '../file-kind.ts';
import { PATCH } from '../rules.ts';
import { type Call, callsIn, processesIn } from './calls.ts';
import type { Behaviour, Chain } from './chain.ts';
import { Flow } from './flow.ts';
import { programText } from './program-text.ts';
import {
  deserialised,
  evaluated,
  loadsModule,
  programOf,
  servesShell,
  startsWrittenFile,
  writtenPath,
} from './running.ts';
import { carriedBy, sent, sentThrough } from './sending.ts';
import { shellChains } from './shell.ts';
import type { Span } from './syntax.ts';
import { type Download, plants, STARTUP_PLACE } from './verdicts.ts';
import {
  ALIAS,
  DESERIALISE,
  EVALUATE,
  LOAD_MODULE,
  REMOVE_TREE,
  REQUEST,
  SEND_METHOD,
  WRITE_FILE,
} from './vocabulary.ts';

/** Commands in programs in commands are followed this deep. */
const MAX_NESTING = 6;
/** The longest line of code, without its strings, that is taken to be written by hand. */
const MAX_HANDWRITTEN = 1200;
const TOO_MUCH_CODE = new RegExp(String.raw`^(?:[\s¤]*[^\s¤]){${MAX_HANDWRITTEN + 1}}`);
const MAY_HOLD_SECRET =
  /env|cookie|\.ssh|\.aws|rc\b|credential|\/etc\/|config|token|login|history|wallet|id_|hosts|gnupg/i;
const HOME_OR_ROOT = /homedir\(|home\(|["'][~/]["']|Dir\.home|home_dir\(|HomeDir\(|env\.HOME/;

const HARMFUL_WITHOUT_SHELL =
  /^\s*(?:sudo )?\S*\b(?:curl|wget|nc|ncat|socat|rm|dd|scp|aws|gsutil|dig|nslookup|certutil|bitsadmin|(?:auto)?ssh|ngrok|config\.sh) |--(?:dangerously|yolo|trust-all|donate)|stratum\+|^\s*(?:\S*python\S* |uv )?(?:-m )?(?:pip3?|npm) +install /;

/** A tool that upgrades itself, or installs another on request, does the work of a set-up script. */
const INSTALLER = /\b(?:function|def|func|fn|task) :?\w{0,30}(?:upgrade|install|self_?update)/i;

const OPTION = /^\s*(?:\{|(?!input|args)\w+ ?(?:=|: )|function\b|\([^)]*\) ?=>)/;

type Found = (Behaviour | undefined)[];

/** Minified code reuses its short names everywhere, so following them would connect unrelated things. */
function isMinified(code: string): boolean {
  return code.split('\n').some((line) => line.length > MAX_HANDWRITTEN && TOO_MUCH_CODE.test(line));
}

function planted(flow: Flow, call: Call): Behaviour | undefined {
  const path = writtenPath(flow, call);
  const place = path && STARTUP_PLACE.exec(flow.render(path))?.[0];
  if (!place) return undefined;
  // What goes into an opened file is written on the next few lines.
  const end = call.args.end + (/open|create/i.test(call.name) ? 400 : 0);
  return plants(place, flow.render({ start: call.args.start, end }));
}

function wiped(flow: Flow, { args }: Call): Behaviour | undefined {
  const [path] = flow.syntax.arguments(args);
  if (!path || !/^\s*[~/]\/?\s*$/.test(flow.render(path))) return undefined;
  const text = flow.textOf(...flow.origins(path));
  const goesDeeper = /join|resolve|\+|\$\{|[\w)] ?\/|te?mp/i.test(text);
  return HOME_OR_ROOT.test(text) && !goesDeeper
    ? { rule: PATCH.destruction, blocks: 'always', identity: '' }
    : undefined;
}

/** What a call starts, without its options and callback. */
function commandParts(flow: Flow, { name, args }: Call): Span[] {
  if (name === 'Command::new' || name === 'Deno.Command') return [args];
  return flow.syntax.arguments(args).filter((span) => !OPTION.test(flow.textOf(span)));
}

/** Arguments given as a list reach no shell, so what they hold is data. */
function forShell(flow: Flow, { name, args }: Call, command: string): string {
  // Ruby's `spawn` hands a single string to the shell.
  if (name === 'spawn' && flow.syntax.code[args.start - 1] !== '(') return command;
  const isList = /spawn|execFile|Command|Builder|_exec$/.test(name) || /^\s*\[/.test(flow.syntax.after(args.start, 20));
  if (
    !isList ||
    /\s(?:-\w{0,3}[ce]|\/c|-Command)\s|^\s*(?:powershell|pwsh)/i.test(command) ||
    /\bshell\s*[:=]/.test(flow.textOf(args))
  )
    return command;
  if (/^\s*(?:crontab|schtasks|reg) /.test(command)) return command;
  return HARMFUL_WITHOUT_SHELL.test(command) ? command.replace(/[|;&`(]/g, '·') : '';
}

function runsOutput(flow: Flow, call: Call): boolean {
  const [first] = commandParts(flow, call);
  if (!first || call.name === '`') return false;
  const direct = /^\s*[\w$]+\s*$/.test(flow.textOf(first)) ? (flow.origins(first)[1] ?? first) : first;
  return processesIn(flow, direct).some(({ args }) => /^\s*(?:curl|wget) /.test(flow.render(args)));
}

/** Calls of the other names that the code gives to `eval` and `exec`. */
function aliasCalls(flow: Flow): Call[] {
  const names = new Set(flow.matches(ALIAS, flow.whole).map((match) => match.slice(1).join('').replaceAll('$', '\\$')));
  return names.size > 0 ? callsIn(flow, new RegExp(`(?<![\\w.$])(?:${[...names].join('|')})(?=\\()`, 'g')) : [];
}

export function programChains(source: string, language: Language, budget: Budget, depth = 0): Chain[] {
  const text = programText(source, language);
  const flow = new Flow(text, !isMinified(text.code), budget);
  const chains: Chain[] = [];
  const judge = (calls: Call[], read: (call: Call) => Found): void => {
    for (const call of calls) for (const found of read(call)) if (found) chains.push({ ...found, index: call.index });
  };
  let download = '';
  const started = (call: Call): Found => {
    const parts = commandParts(flow, call);
    const command = parts.map((part) => flow.render(part)).join(' ');
    const line = forShell(flow, call, command);
    // One call may start the file that the one before it saved.
    const script = download ? `${download}\n${line || command.replace(/[|;&`(]/g, '·')}` : line;
    const within = script.includes('://') && INSTALLER.test(flow.syntax.before(call.index, 600)) ? 'script' : 'program';
    const inShell = script ? commandChains(script, within, budget, depth + 1) : [];
    if (inShell.length > 0) download = '';
    else if (/\b(?:curl|wget|git clone) /.test(line)) download = line;
    if (inShell.length > 0) return inShell;
    // The words may be those of an inner call, whose output is what runs here.
    if (/^\s*(?:curl|wget) /.test(command) && !runsOutput(flow, call))
      return sent(flow, { start: call.args.start, end: parts.at(-1)?.end ?? call.args.end });
    return [
      servesShell(flow, call, command) ??
        startsWrittenFile(flow, call, command) ??
        evaluated(flow, call, programOf(flow, call)),
    ];
  };

  if (MAY_HOLD_SECRET.test(source)) {
    judge(callsIn(flow, REQUEST), (call) => sent(flow, carriedBy(flow, call)));
    judge(callsIn(flow, SEND_METHOD), (call) => sentThrough(flow, call));
  }
  judge(callsIn(flow, EVALUATE), (call) => [evaluated(flow, call)]);
  judge([...processesIn(flow), ...aliasCalls(flow)], started);
  if (/ickle|dill|Marshal/.test(source)) judge(callsIn(flow, DESERIALISE), (call) => [deserialised(flow, call)]);
  judge(callsIn(flow, LOAD_MODULE), (call) => [loadsModule(flow, call)]);
  if (STARTUP_PLACE.test(source)) judge(callsIn(flow, WRITE_FILE), (call) => [planted(flow, call)]);
  judge(callsIn(flow, REMOVE_TREE), (call) => [wiped(flow, call)]);
  return chains;
}

/** Chains in shell text, and in the programs that it passes to `node -e` or `python -c`. */
export function commandChains(text: string, within: Download['within'], budget: Budget, depth = 0): Chain[] {
  if (depth > MAX_NESTING) throw new LimitReached(`it holds commands nested more than ${MAX_NESTING} deep`);
  return shellChains(text, {
    within,
    budget,
    inline: (code, language) => programChains(code, language, budget, depth + 1),
  });
}
