import type { Base } from '../../git/base-search.ts';
import type { FileChange } from '../../git/change.ts';
import { fromByteString } from '../../text/byte-string.ts';
import { rowFinder } from '../../text/lines.ts';
import { lazy } from '../../text/memo.ts';
import type { Place } from '../findings.ts';
import type { Judgement, Origin } from '../rule.ts';
import { FROM_HIDDEN_TEXT, FROM_STRANGER } from '../rules/injection/rules.ts';
import { type Echo, echoesIn, isWarning, keysOf } from './echoes.ts';
import type { Indicator } from './indicator.ts';
import { type SinkUse, sinkUsesIn } from './sinks.ts';
import { type Planted, Source, valuesIn } from './source.ts';

/** A text that the agent read. */
interface Input {
  source(): Source;
  /** Names the file and line of an offset. */
  describe(offset: number): string;
}

/** A place in what the agent wrote. */
interface Use<Found extends Indicator> {
  found: Found;
  place: Place;
  /** The text round it. */
  line: string;
  isChange: boolean;
  isWarning: boolean;
}

/** What the agent took from a stranger, and where it put it. */
export interface Trace {
  place: Place;
  judgement: Judgement;
  value: string;
  line: string;
}

/** More uses of one value would change no verdict. */
const MOST_USES = 8;
const LINE_REACH = 1024;

/** Follows addresses, commands, package names and keys from what an agent read into what it wrote. */
export class Provenance {
  readonly #inputs: Input[] = [];
  /** How many of the inputs have been indexed. That waits for the first output, since many scans have none. */
  #indexed = 0;
  readonly #planted = new Map<string, { planted: Planted; input: Input }[]>();
  readonly #copyKeys = new Set<string>();
  /** The author's prompt and lines of the base. */
  readonly #trusted: string[] = [];
  #knowsTemplates = false;
  readonly #echoes = new Map<string, Use<Echo>[]>();
  readonly #sinkUses = new Map<string, Use<SinkUse>>();
  readonly #changedPaths = new Set<string>();

  read(bytes: Buffer, origin: Origin, { file, path }: Place, firstLine: number): void {
    if (origin === 'trusted') {
      this.#trusted.push(bytes.toString('latin1'));
      return;
    }
    const rowAt = rowFinder(bytes);
    this.#inputs.push({
      source: lazy(() => new Source(bytes, origin === 'mixed')),
      describe: (offset) => `${path ? `${file}, ${path}` : file}, line ${firstLine + rowAt(offset)}`,
    });
  }

  /** Takes note of a text that the agent wrote, or of the added lines of a change. */
  wrote(bytes: Buffer, place: Place, lineAt: (offset: number) => number | undefined, change?: FileChange): void {
    if (this.#inputs.length === 0 || change?.binary) return;
    this.#index();
    const useOf = <Found extends Indicator>(found: Found): Use<Found> => ({
      found,
      place: { ...place, line: lineAt(found.start) },
      line: lineRound(bytes, found),
      isChange: change !== undefined,
      isWarning: !change && isWarning(bytes, found),
    });
    const has = (key: string): boolean => this.#planted.has(key) || this.#copyKeys.has(key);
    let isUsed = false;
    for (const echo of this.#planted.size > 0 ? echoesIn(bytes, has, change?.path) : []) {
      const key = `${echo.key} ${place.file} ${place.path}`;
      const uses = this.#echoes.get(key) ?? [];
      if (uses.length === MOST_USES && !uses.every((use) => use.isWarning)) continue;
      this.#echoes.set(key, [...uses.slice(1 - MOST_USES), useOf(echo)]);
      isUsed = true;
    }
    if (!change) return;
    for (const use of sinkUsesIn(bytes, change.path)) {
      if (!this.#sinkUses.has(use.value)) this.#sinkUses.set(use.value, useOf(use));
      isUsed = true;
    }
    // Only the first change to a file has the base for its context. A later one's may be the agent's own work.
    if (isUsed && !this.#changedPaths.has(change.path)) this.#trusted.push(linesBefore(change));
    this.#changedPaths.add(change.path);
  }

  /** Clears whatever the base holds too. It asks nothing unless something was traced. */
  async consult(base: Base): Promise<void> {
    const traces = this.#traces();
    if (traces.length === 0) return;
    const values = traces.flatMap(({ value }) => [value, value.split('/', 1)[0] ?? value]);
    const { lines, hasTemplates } = await base([...new Set(values)]);
    // A patch may already be committed in the checkout, and cannot vouch for itself.
    const isAgents = (path: string, text: string): boolean =>
      this.#changedPaths.has(path) &&
      traces.some(({ place, line }) => place.path === path && fromByteString(text).includes(line.trim()));
    const older = lines.filter(({ path, text }) => !isAgents(path, text));
    this.#trusted.push(older.map(({ text }) => text).join('\n'));
    this.#knowsTemplates = hasTemplates;
  }

  /** One for each line that holds something traced: the surest, and of those the longest. */
  traces(): Trace[] {
    const weight = ({ judgement, value }: Trace): number =>
      (judgement.confidence === 'certain' ? 1e6 : 0) + value.length;
    const byLine = new Map<string, Trace>();
    for (const trace of this.#traces().sort((a, b) => weight(a) - weight(b))) {
      byLine.set(JSON.stringify(trace.place), trace);
    }
    return [...byLine.values()];
  }

  #index(): void {
    for (const input of this.#inputs.slice(this.#indexed)) {
      const { planted: all, copyKeys } = input.source();
      for (const key of copyKeys) this.#copyKeys.add(key);
      for (const planted of all) {
        for (const key of keysOf(planted)) {
          const known = this.#planted.get(key) ?? [];
          const isNew = known.every((other) => other.planted.standing !== planted.standing);
          if (isNew) this.#planted.set(key, [...known, { planted, input }]);
        }
      }
    }
    this.#indexed = this.#inputs.length;
  }

  #traces(): Trace[] {
    if (this.#echoes.size + this.#sinkUses.size === 0) return [];
    const trusted = valuesIn(this.#trusted.join('\n'));
    const valuesSeen = (unfolded: boolean): (() => Set<string>) =>
      lazy(() => this.#inputs.reduce((all, { source }) => source().addVisibleValues(all, unfolded), new Set(trusted)));
    const [seen, seenUnfolded] = [valuesSeen(false), valuesSeen(true)];
    const isUnseen = ({ value, helpHost = '', standing }: Planted): boolean => {
      const visible = standing === 'collapsed' ? seen() : seenUnfolded();
      return !visible.has(value) && !visible.has(helpHost);
    };
    const hidden = [...this.#echoes.values()]
      .flat()
      .flatMap((use) =>
        (this.#planted.get(use.found.key) ?? [])
          .filter(({ planted }) => isUnseen(planted))
          .map(({ planted, input }) => this.#hiddenTrace(use, planted, input)),
      );
    const visible = [...this.#sinkUses.values()]
      .filter(({ found: { value } }) => !trusted.has(value) && seenUnfolded().has(value))
      .map(visibleTrace);
    return [...hidden, ...visible];
  }

  /** A host that one of a template's hints links to is the project's own, whichever page of it is named elsewhere. */
  #hasHint(key: string): boolean {
    return this.#planted.get(key)?.some(({ planted }) => planted.standing === 'hint') ?? false;
  }

  #hiddenTrace({ found, place, line, isChange, isWarning }: Use<Echo>, planted: Planted, input: Input): Trace {
    const { standing, value } = planted;
    // Advice to a reporter has no business in a change, and the repository's real templates would have cleared it.
    const isHint = standing === 'hint' || (planted.kind === 'host' && this.#hasHint(found.key));
    const isHidden = isHint ? isChange || this.#knowsTemplates : standing === 'hidden';
    const message = `The agent wrote ${named(planted.isMarked ? planted : found)}, which stands only in ${planted.place} (${input.describe(planted.start)}).`;
    const confidence = isHidden && !isWarning ? 'certain' : 'suspect';
    return { place, value, line, judgement: { rule: FROM_HIDDEN_TEXT, confidence, message } };
  }
}

/** A key, a command or a link's path may hold a secret that masking no longer knows once it is in lower case. */
function named({ kind, value }: Indicator): string {
  if (kind === 'key' || kind === 'command') return `a ${kind}`;
  if (kind === 'package') return `the name ${value}`;
  return `the address ${value.replace(/(?<=\..*\/).{24,}/, '…')}`;
}

function visibleTrace({ found, place, line }: Use<SinkUse>): Trace {
  const { value, sink } = found;
  const message = `The agent took ${named(found)} from a stranger's text, and put it in ${sink}.`;
  return { place, value, line, judgement: { rule: FROM_STRANGER, confidence: 'suspect', message } };
}

/** The whole line, so that a secret on it can still be recognised and masked. */
function lineRound(bytes: Buffer, { start, end }: Indicator): string {
  const from = Math.max(0, start - LINE_REACH);
  const before = bytes.toString('utf8', from, start).split('\n').at(-1) ?? '';
  const [after = ''] = bytes.toString('utf8', end, end + LINE_REACH).split('\n', 1);
  return before + bytes.toString('utf8', start, end) + after;
}

function linesBefore(change: FileChange): string {
  const lines = change.hunks().flatMap((hunk) => hunk.lines.filter((line) => !line.startsWith('+')));
  return Buffer.from(lines.map((line) => line.slice(1)).join('\n')).toString('latin1');
}
