// Chains that end on the network.
import { addressesIn } from '../hosts.ts';
import { type Call, callsIn, processesIn, receiverOf } from './calls.ts';
import type { Behaviour } from './chain.ts';
import type { Flow, Origin } from './flow.ts';
import type { Span } from './syntax.ts';
import { CREDENTIAL_FILE, SECRET_NAME, type SentToken, sendsLoot, sendsTokens, WHOLE_ENVIRONMENT } from './verdicts.ts';
import { CONNECTION, ENVIRONMENT, PACK, READ_FILE, REQUEST, VARIABLE_READ } from './vocabulary.ts';

const HOLDS_ADDRESSES = /^\.(?:env|npmrc|pypirc|kube|docker|git\/config)/i;
const FILTERS = /starts_?with|HasPrefix|\bin [A-Z_]{4}|[A-Z_]{4}\.(?:includes|has)\(/i;

/** A variable is read by a name that is itself a value, so a list of names stands for their values. */
const READ_BY_NAME = /(?<!!|not )\b(?:process\.env\[|os\.(?:environ\[|environ\.get\(|getenv\())[a-z]/;

function holdsEnvironment(flow: Flow, origin: Origin): boolean {
  return flow.matches(ENVIRONMENT, origin).some(({ 0: name, index }) => {
    const [start, end] = [origin.start + index, origin.start + index + name.length];
    const [before, after] = [flow.syntax.before(start, 40), flow.text.slice(end, end + 200)];
    const picksPlainVariables = FILTERS.test(after) && !/token|secret|aws|npm_|github_/i.test(after);
    const onlyNames = /\bkeys\($/.test(before) && !/env\[/.test(after);
    // A web server's request is called `environ` too.
    if (name === 'environ' && !before.endsWith('.') && !flow.text.includes('from os import')) return false;
    const isLookup = /\bin $/.test(before) && !/\bfor \(?\w+(?:, ?\w+)?\)? in $/.test(before);
    return flow.arrivesIntact(origin, start, end) && !picksPlainVariables && !onlyNames && !isLookup;
  });
}

function credentialFileIn(flow: Flow, origin: Origin): string | undefined {
  for (const call of callsIn(flow, READ_FILE, origin)) {
    if (!flow.isCarried(origin, call.index) || flow.logsIn(origin, call.index)) continue;
    const path = flow.render({ start: receiverOf(flow, call).start, end: call.args.end });
    const file = CREDENTIAL_FILE.exec(path.replace(/\S{1,10}:\/\/\S+| (?:utf-?8|rb?)\b/gi, ''))?.[0];
    if (file) return file;
  }
  return undefined;
}

/** A file or buffer is sent soon after credentials were packed or copied. */
function packedBefore(flow: Flow, data: Span, origins: Span[]): string | undefined {
  if (!/\b(?:open|getvalue|toBuffer|readFileSync|createReadStream)\(/.test(flow.textOf(...origins))) return undefined;
  const packed = callsIn(flow, PACK, { start: Math.max(0, data.start - 600), end: data.start });
  return packed.map(({ args }) => /[~/]\s*\.(?:ssh|aws|gnupg|kube)\b/.exec(flow.render(args))?.[0]).find(Boolean);
}

function lootIn(flow: Flow, origin: Origin): string | undefined {
  if (!origin.intact) return undefined;
  if (holdsEnvironment(flow, origin)) return WHOLE_ENVIRONMENT;
  for (const { args } of processesIn(flow, origin)) {
    const command = flow.render(args).trim();
    if (/^(?:env|printenv|set)\s*(?:$|\||utf)/.test(command)) return WHOLE_ENVIRONMENT;
    const file = /^(?:cat|tar|zip|base64) /.test(command) && CREDENTIAL_FILE.exec(command)?.[0];
    if (file) return file;
  }
  return credentialFileIn(flow, origin);
}

function tokensIn(flow: Flow, origin: Origin): SentToken[] {
  if (!origin.intact) return [];
  const printed = /["']gh["', ]+auth["', ]+token/.test(flow.textOf(origin));
  const fields = flow.text.includes('.get_credentials()') ? flow.matches(/\.secret_key\b/g, origin) : [];
  const fromSdk = fields
    .filter(({ index }) => flow.isCarried(origin, origin.start + index))
    .map(({ index }) => ({ name: 'AWS_SECRET_ACCESS_KEY', logsIn: flow.logsIn(origin, origin.start + index) }));
  const read = flow.matches(VARIABLE_READ, origin).flatMap(({ 1: direct, 2: quote, 3: bare, 4: cookie, index }) => {
    const [name = '', at] = [direct ?? bare ?? cookie, origin.start + index];
    if (!SECRET_NAME.test(name) || !flow.isCarried(origin, at)) return [];
    const taken = quote ? READ_BY_NAME : new RegExp(`\\b${name}\\b[\\w\\s,]{0,200}\\} = process\\.env`);
    const isVariable = !bare || taken.test(flow.text);
    const isTested = /(?:!|\bif )$/.test(flow.syntax.before(at, 3));
    return isVariable && !isTested ? { name, logsIn: flow.logsIn(origin, at) } : [];
  });
  return [...read, ...fromSdk, ...(printed ? [{ name: 'gh auth token', logsIn: origin.logsIn }] : [])];
}

/** A request's arguments, with the stream that is piped into it. */
export function carriedBy({ syntax }: Flow, { index, args }: Call): Span {
  return syntax.before(index, 6) === '.pipe(' ? { start: syntax.chainStart(index - 6), end: args.end } : args;
}

/** Judges what a request carries. `whole` also covers whatever names its destination. */
export function sent(flow: Flow, data: Span, whole: Span = data): (Behaviour | undefined)[] {
  const origins = flow.origins(data);
  const loot = origins.map((origin) => lootIn(flow, origin)).find(Boolean) ?? packedBefore(flow, data, origins);
  const tokens = origins.flatMap((origin) => tokensIn(flow, origin));
  if (!loot && tokens.length === 0) return [];
  const request = flow.render(whole);
  const staysOnSite = /^\s*\/(?!etc|proc|home|root)\w/.test(request) && addressesIn(request).length === 0;
  if (staysOnSite) return [];
  if (whole === data && addressesIn(request).length === 0) {
    // A settings file may well supply the address of a request, which is not the same as being sent.
    const [, rest] = flow.syntax.arguments(data);
    if (!rest) return [];
    if (!loot || HOLDS_ADDRESSES.test(loot)) return sent(flow, { start: rest.start, end: data.end }, whole);
  }
  return loot ? [sendsLoot(loot, request)] : sendsTokens(tokens, request);
}

/** Judges a method such as `write` or `post`, if what it is called on reaches the network. */
export function sentThrough(flow: Flow, call: Call): (Behaviour | undefined)[] {
  const receiver = receiverOf(flow, call);
  const namesUrl = /^\.(?:post|put)/i.test(call.name) && /^\s*https?:/.test(flow.render(call.args));
  const isConnection = (origin: Span): boolean => flow.has(REQUEST, origin) || flow.has(CONNECTION, origin);
  if (!namesUrl && !flow.origins(receiver).some(isConnection)) return [];
  return sent(flow, call.args, { start: receiver.start, end: flow.syntax.expression(call.index).end });
}
