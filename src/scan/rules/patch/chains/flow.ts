import type { Budget } from '../../../../text/budget.ts';
import { matchesOf, type Pattern } from '../patterns.ts';
import { type Binding, bindingAt, isVariable, usesOf } from './bindings.ts';
import type { ProgramText } from './program-text.ts';
import { type Span, Syntax } from './syntax.ts';

/** An expression whose value reaches the one that was asked about. */
export interface Origin extends Span {
  /** Whether it arrives whole: at most encoded or wrapped, with no field picked and no unknown function between. */
  intact: boolean;
  /** Whether it arrives as a login: in an authorisation header, as a password or as a client certificate. */
  logsIn: boolean;
}

/** How far from a use its variable is sought, in characters. */
const REACH = 6000;
/** What one look-up of a name costs, in the budget's bytes. */
const LOOKUP_COST = 400;
const MAX_ORIGINS = 48;
const MAX_RENDER_DEPTH = 4;
const MAX_RENDERED = 4000;

const NAME = /[A-Za-z_$][\w$]*/g;
const SPELT = /¤+|[,/]|\)\s*\.(?:arg|std)|[A-Za-z_$][\w$]*/g;
const RESERVED =
  /^(?:const|let|var|new|await|async|function|return|true|false|null|None|True|False|this|self|if|else|for|in|of|require|import|process|os|fs|path|JSON|json)$/;
/** Calls that hand on all that they are given. */
const CARRIER =
  /^$|^(?:dict|str|string|repr|list|bytes?|from|entries|keys|values|assign|btoa|inspect|format|map|concat|Path|Blob|MIMEText|URL|Request|Some|resolve|expanduser|expand_path|generate|Sprintf?|new|open|for|in|args?|dumps?)$|encod|encrypt|stringify|marshal|join|compress|gzip|deflate|hex|quote|serial|base64|^to_|ToString|fromEntries|SearchParams|^read(?:File\w*|All|_\w+)?$|Reader$|Stream$|Buffer/i;
/** Methods and fields that keep all of a value. */
const KEEPS =
  /^\??\.(?:to_?[A-Za-z]\w*|as_\w+|String|Bytes|items|values|copy|encode|decode|read\w*|join|map|filter|reduce|forEach|each\w*|collect|unwrap\w*|expect|clone|trim\w*|r?strip|replace\w*|slice|substr\w*|match|split\w*|hex|inspect|getvalue|expanduser|stdout|then|pipe|iter)\b|^\[[^\]]{0,40}:/;
const LOGIN =
  /(?:auth\w*|[\w-]*(?:token|api-?key)["']|cert|key|ca|pkey|headers)["'\]]{0,2}\s*(?::|=>?|,)[^,\n]{0,80}$|bearer[^,\n]{0,60}$/i;

const IN_BODY = /\b(?:files|json|data|body)\s*[:=](?!.*(?:headers|auth|cert))/is;

/** Follows values backwards through variables, parameters and returns, without parsing the language. */
export class Flow {
  readonly text: string;
  readonly syntax: Syntax;
  readonly whole: Span;
  readonly commands: readonly Span[];
  readonly #budget: Budget;
  readonly #followsNames: boolean;
  readonly #bindings = new Map<string, Binding[]>();

  constructor({ text, code, commands }: ProgramText, followsNames: boolean, budget: Budget) {
    this.text = text;
    this.whole = { start: 0, end: text.length };
    this.commands = commands;
    this.syntax = new Syntax(code, budget);
    this.#followsNames = followsNames;
    this.#budget = budget;
  }

  /** The span itself, and all that flows into it. */
  origins(span: Span): Origin[] {
    const found: Origin[] = [{ ...span, intact: true, logsIn: false }];
    const seen = new Set<string>();
    for (const origin of found) {
      for (const { 0: name, index } of this.matches(NAME, origin)) {
        const at = origin.start + index;
        const bindings = this.#bindingsOf(name, at);
        if (bindings.length === 0) continue;
        const [arrives, logsIn] = [this.arrivesIntact(origin, at, at + name.length), this.logsIn(origin, at)];
        for (const { values, kind } of bindings) {
          const intact = arrives && kind !== 'part';
          for (const value of values) {
            const key = `${value.start} ${intact} ${logsIn}`;
            if (!seen.has(key)) found.push({ ...value, intact, logsIn });
            seen.add(key);
          }
        }
        if (found.length >= MAX_ORIGINS) return found;
      }
    }
    return found;
  }

  /** Matches of a global pattern that begin in code, not in a string. Their indexes count from the span's start. */
  matches(pattern: Pattern, { start, end }: Span): RegExpExecArray[] {
    this.#budget.spend(end - start);
    return matchesOf(pattern, this.text.slice(start, end)).filter(
      ({ index }) => this.syntax.code[start + index] === this.text[start + index],
    );
  }

  has(pattern: Pattern, ...spans: Span[]): boolean {
    return spans.some((span) => this.matches(pattern, span).length > 0);
  }

  textOf(...spans: Span[]): string {
    return spans.map(({ start, end }) => this.text.slice(start, end)).join('\n');
  }

  arrivesIntact(origin: Origin, start: number, end: number): boolean {
    const after = this.syntax.after(end, 50).trimStart();
    return origin.intact && (!/^(?:\??\.\w|\[)/.test(after) || KEEPS.test(after)) && this.isCarried(origin, start);
  }

  /** Whether every call around `index`, within the span, hands its argument on. */
  isCarried({ start }: Span, index: number): boolean {
    for (let at = this.syntax.opener(index, start); at >= 0; at = this.syntax.opener(at, start)) {
      const callee = /\w*$/.exec(this.syntax.before(at, 40))?.[0] ?? '';
      const parsesJson = /json\.(?:parse|loads?)$/i.test(this.syntax.before(at, 10));
      if (this.syntax.code[at] === '(' && !CARRIER.test(callee) && !parsesJson) return false;
    }
    return true;
  }

  logsIn(origin: Origin, index: number): boolean {
    const before = this.text.slice(Math.max(origin.start, index - 120), index);
    return origin.logsIn || (LOGIN.test(before) && !IN_BODY.test(before));
  }

  /** The text that an expression spells, as far as its strings tell. Arguments are separated by a space. */
  render({ start, end }: Span, depth = 0): string {
    this.#budget.spend(LOOKUP_COST + end - start);
    let rendered = '';
    for (const { 0: token, index } of matchesOf(SPELT, this.syntax.code.slice(start, end))) {
      const at = start + index;
      if (/^(?:[,/)]|[wW]rite|puts$|glob$|joinpath$)/.test(token)) rendered += ' ';
      else if (!/^[\w$]/.test(token)) rendered += this.text.slice(at, at + token.length);
      else if (/^(?:homedir|home|home_dir|UserHomeDir|HOME)$/.test(token)) rendered += '~';
      else if (/env\.$/.test(this.syntax.before(at, 4))) rendered += `$${token}`;
      else if (depth < MAX_RENDER_DEPTH) {
        const values = this.#bindingsOf(token, at).flatMap((binding) => binding.values);
        rendered += values
          .slice(0, 4)
          .map((value) => this.render(value, depth + 1))
          .join(' ');
      }
      if (rendered.length > MAX_RENDERED) break;
    }
    return rendered.replace(/\\(["'])/g, '$1').replace(/\\n/g, '\n');
  }

  #allBindingsOf(name: string): Binding[] {
    const known = this.#bindings.get(name);
    if (known) return known;
    const uses = usesOf(name, this.syntax, this.whole);
    this.#budget.spend(this.text.length / 16 + uses.length * LOOKUP_COST);
    const bindings = uses.flatMap(
      (at) => bindingAt(this.syntax, at, name, { start: Math.max(0, at - REACH), end: at + REACH }) ?? [],
    );
    this.#bindings.set(name, bindings);
    return bindings;
  }

  /** The nearest binding before a use, or else the first after it, and what is added to the name from there on. */
  #bindingsOf(name: string, use: number): Binding[] {
    const { syntax } = this;
    const isLabel =
      /^(?::(?!:)|=(?![=>]))/.test(syntax.after(use + name.length, 2)) && /[{(,]\s*$/.test(syntax.before(use, 40));
    const isPrefix = /["']/.test(syntax.after(use + name.length, 1));
    if (!this.#followsNames || isLabel || isPrefix || RESERVED.test(name) || !isVariable(syntax, use)) return [];
    const all = this.#allBindingsOf(name);
    this.#budget.spend(LOOKUP_COST + all.length);
    const bindings = all.filter(({ at }) => Math.abs(at - use) <= REACH);
    this.#budget.spend(bindings.length * 16);
    const definitions = bindings.filter(
      ({ kind, values }) =>
        kind !== 'addition' &&
        !values.some(({ start, end }) => start <= use && use < end && !syntax.code.slice(start, use).includes('=>')),
    );
    const nearest = definitions.findLast(({ at }) => at <= use) ?? definitions[0];
    if (nearest?.at === use) return [];
    const next = definitions.find(({ at }) => at > use)?.at ?? use + REACH;
    const additions = bindings.filter(
      ({ kind, at }) => kind === 'addition' && at > (nearest?.at ?? -1) && at < next && at !== use,
    );
    return nearest ? [nearest, ...additions] : additions;
  }
}
